"""Huge, broken and half-finished inputs end in a clear answer, and never in a wrong one."""

import json
import re
import shlex
import sys
import time

import pytest
import yaml

from tests.harness import Repo, Site, killed_at_each_step
from tests.samples import MARK

CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n"


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces such limits")
def test_output_cannot_grow_far_past_its_input(repo, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (120,) * 2)

    repo.write(
        {
            ".atl/wiki/a.svg": f"<svg>{'<g/>' * 500_000}</svg>",
            ".atl/wiki/pictures.md": "![](a.svg)\n\n" * 500,
            ".atl/wiki/links.md": "[r] " * 40_000 + f"\n\n[r]: https://a.invalid/{'x' * 40_000}",
            ".atl/wiki/marks.md": "Shown.\n\n" + f"- canary {MARK}\n" * 5_000,
            ".atl/wiki/big.md": f"```\n{'x' * 500_000}\n```",
            **{f".atl/wiki/embeds-{number}.md": "![[big]]" for number in range(100)},
        }
    )
    site = Site(tmp_path / "site")
    log = repo.run("build", "-d", site.folder, preexec_fn=limit).stderr
    assert size_of(site.folder) < 30_000_000
    assert len(site.note("wiki/pictures/").select("img")) == 500
    assert re.search(r"links\.md:1: .* over 10 MB.*\[too-large\]", log)
    assert re.search(r"big\.md:1: .* over 10 MB.*\[too-large\]", log)
    assert "Left out 5,000 passages: marked private" in log
    assert site.holding("canary") == []


def test_neither_side_of_a_merge_conflict_is_shown_as_true(repo):
    issues = (json.dumps({"id": "b-1", "title": title}) for title in ("canary", "canary too"))
    files = {
        "adr/0001-a.md": "# Use\n\n" + CONFLICT.format("canary", "canary too"),
        ".rota/KNOWLEDGE.md": "## T\n" + CONFLICT.format("- **A** — canary", "- **B** — canary"),
        ".beads/issues.jsonl": CONFLICT.format(*issues),
    }
    repo.write(files | {"adr/0002-b.md": f"# Git\n\n```\n{CONFLICT}```"}).configure(layouts="auto")
    assert {problem.path for problem in repo.problems("merge-conflict")} == files.keys()
    site = repo.build()
    assert site.holding("canary") == []
    assert list(site.catalog) == ["decision:0002-b"]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_is_refused_with_what_to_fetch(repo, lacking):
    repo.write({".atl/wiki/a.md": "One."}).commit().write({".atl/wiki/a.md": "Two."}).commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(f"--filter={lacking}")
    for command in ("diff HEAD~1", "check --since HEAD~1", "list --at HEAD~1"):
        said = clone.run(*command.split(), status=3).stderr
        assert "partial clone" in said
    clone.call(*shlex.split(re.search("`(git .*?)`", said)[1]))
    assert [entry["id"] for entry in clone.json("diff", "HEAD~1")["changed"]] == ["wiki:a"]


def test_the_pull_request_workflow_reports_only_the_branchs_own_changes(repo):
    repo.commit().run("init", "--pull-request", "--source", ".")
    workflow = yaml.safe_load(repo.commit().read(".github/workflows/knowledge.yml"))
    repo.git("checkout", "-qb", "topic")
    repo.write({".atl/wiki/ours.md": "Ours."}).commit().git("checkout", "-q", "main")
    repo.write({".atl/wiki/theirs.md": "[Dead](gone.md)"}).commit()
    repo.git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    base = workflow["jobs"]["knowledge"]["env"]["BASE"]
    assert [entry["id"] for entry in repo.json("diff", base)["added"]] == ["wiki:ours"]
    repo.run("check", "--since", base)


# This runs learnsite on a file system whose stamps are all of one second.
WITH_COARSE_STAMPS = """
import os, runpy, sys

second, stat = int(sys.argv.pop(1)), os.stat

def coarse(*arguments, **options):
    times = {f"st_{name}time": second for name in "mc"}
    times |= {f"{name}_ns": second * 10**9 for name in list(times)}
    return os.stat_result(stat(*arguments, **options), times)

os.stat = coarse
runpy.run_module("learnsite", run_name="__main__")
"""


def test_a_same_size_edit_within_one_stamp_is_noticed(repo):
    command = (sys.executable, "-c", WITH_COARSE_STAMPS, int(time.time()) + 3600, "search")
    for word in ("gannet", "puffin"):
        assert word in repo.write({".atl/wiki/a.md": f"A {word}."}).call(*command, word).stdout


def test_another_folder_of_rotas_settings_is_noticed(repo, tmp_path, monkeypatch):
    repo.write({".rota/BACKLOG.md": "# Backlog"})
    Repo(tmp_path / "rota").write({"config.json": {"issues": {"source": "github"}}})
    assert "stale-backlog" not in repo.build().log
    monkeypatch.setenv("ROTA_CONFIG_DIR", str(tmp_path / "rota"))
    assert "stale-backlog" in repo.build().log


def test_a_document_that_git_stops_tracking_is_noticed(repo):
    repo.write({"guide.md": "A gannet."}).commit().write({".gitignore": "guide.md"})
    assert repo.json("search", "gannet")["results"]
    repo.git("rm", "-q", "--cached", "guide.md")
    assert repo.json("search", "gannet")["results"] == []


def test_an_init_that_is_killed_can_be_run_again(repo):
    arguments = ("init", "--pages", "--source", ".")
    clean = repo.write({"CLAUDE.md": "# P\n"}).commit().clone()
    clean.git("remote", "remove", "origin")
    clean.run(*arguments)
    expected = clean.snapshot()
    for killed in killed_at_each_step(repo, *arguments):
        killed.run(*arguments)
        named = killed.snapshot()["mkdocs.yml"].replace(killed.root.name.encode(), b"repo-clone")
        assert killed.snapshot() | {"mkdocs.yml": named} == expected


def test_a_build_that_is_killed_can_be_run_again(repo, tmp_path):
    repo.write({".atl/wiki/a.md": "Text."}).run("build", "-d", tmp_path / "clean")
    expected = Repo(tmp_path / "clean").snapshot().keys()
    cut_off = 0
    for killed in killed_at_each_step(repo, "build", "-d", tmp_path / "site", every=40):
        cut_off += any((tmp_path / "site").glob("*"))
        killed.run("build", "-d", tmp_path / "site")
        assert Repo(tmp_path / "site").snapshot().keys() == expected
        (tmp_path / "site").rename(killed.root / "site")
    assert cut_off


def test_knowledge_add_leaves_no_lock_file_for_git_to_see(repo):
    repo.commit().run("knowledge", "add", "--topic", "T", "--title", "A", "--body", "B.")
    assert ".lock" not in repo.git("status", "--porcelain", "--untracked-files")


def test_the_hook_finds_the_root_from_a_file_outside_the_working_folders_site(repo):
    repo.write({".rota/KNOWLEDGE.md": '## T\n- **Belt** — It slips. <!-- paths: ["src/**"] -->'})
    repo.write({"web/mkdocs.yml": "site_name: W"}).commit()
    event = {
        "session_id": "s",
        "cwd": str(repo.root / "web"),
        "tool_name": "Edit",
        "tool_input": {"file_path": str(repo.root / "src/a.py")},
    }
    done = repo.call(sys.executable, "-m", "learnsite", "hook", "run", input=json.dumps(event))
    assert "It slips." in done.stdout
