import os
import shlex
from pathlib import Path

import pytest
import yaml

from tests.harness import child, killed_at_each_step
from tests.platforms import symlink
from tests.samples import BEGIN, END, candidate

AGENT = {"agents/a/agent.md": "# A\n", "agents/a/children/x.md": child("About x.")}


@pytest.fixture
def wiki(repo):
    return repo.write({".atl/wiki/m.md": "# M\n\nAbout m.\n"})


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"# P\n{BEGIN}\nKeep me\n", 2),
        (f"{END}\n{BEGIN}\n", 1),
        (f"{BEGIN}\n{BEGIN}\n{END}\n{END}\n", 2),
        (f"{BEGIN}\n{END}\n{BEGIN}\n{END}\n", 3),
        (f"{BEGIN}\n<!-- other:start -->\n<!-- other:end -->\n{END}\n", 2),
        (f"{BEGIN}\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n{END}\n", 2),
        ("# P\n\n```\nnever closed\n", 5),
    ],
    ids=["no end", "reversed", "nested", "doubled", "another inside", "conflict", "open fence"],
)
def test_a_broken_file_is_refused_and_the_others_are_synced(wiki, text, line):
    wiki.write({"CLAUDE.md": text} | AGENT)
    for _ in range(2):
        assert f"CLAUDE.md:{line}: " in wiki.run("sync", status=3).stderr
        assert wiki.read("CLAUDE.md") == text
    assert "About x." in wiki.read("agents/a/agent.md")


def test_a_read_only_file_is_refused_and_the_site_still_builds(wiki):
    wiki.write({"CLAUDE.md": "# P\n"} | AGENT)
    (wiki.root / "CLAUDE.md").chmod(0o444)
    site = wiki.build()
    assert "CLAUDE.md:1: The file is read-only" in site.log
    assert wiki.read("CLAUDE.md") == "# P\n"
    assert site.has("wiki/m/")
    assert "About x." in wiki.read("agents/a/agent.md")


def test_markers_in_code_are_not_markers(wiki):
    text = f"# P\n\nWe use `{BEGIN}` and `{END}`.\n\n```\n{BEGIN}\n```\n"
    wiki.write({"CLAUDE.md": text}).run("sync")
    assert wiki.read("CLAUDE.md").startswith(f"{text}\n{BEGIN}\n")


def test_a_symlink_survives_and_its_target_has_each_block_once(wiki):
    wiki.write({"AGENTS.md": "# P\n", ".rota/KNOWLEDGE.md": "## Topic\n"})
    symlink(wiki.root / "CLAUDE.md", "AGENTS.md")
    (wiki.root / "AGENTS.md").chmod(0o640)
    mode = (wiki.root / "AGENTS.md").stat().st_mode  # of which Windows keeps less
    for _ in range(2):
        wiki.run("sync")
    assert (wiki.root / "CLAUDE.md").is_symlink()
    assert wiki.read("AGENTS.md").count(BEGIN) == 1
    assert wiki.read("AGENTS.md").count("rota-knowledge-start") == 1
    assert (wiki.root / "AGENTS.md").stat().st_mode == mode


def test_a_link_out_of_the_root_is_not_written_through(wiki):
    wiki.write({"../outside.md": "# Mine\n"})
    symlink(wiki.root / "CLAUDE.md", "../outside.md")
    wiki.run("sync", status=3)
    assert wiki.read("../outside.md") == "# Mine\n"


@pytest.mark.parametrize("stub", ["@AGENTS.md\n", "@./AGENTS.md"])
def test_a_claude_md_that_only_imports_is_left_alone(wiki, stub):
    wiki.write({"CLAUDE.md": stub, "AGENTS.md": "# P\n"}).run("sync")
    assert wiki.read("CLAUDE.md") == stub
    assert BEGIN in wiki.read("AGENTS.md")


def test_crlf_and_the_byte_order_mark_survive_and_a_second_sync_writes_nothing(wiki):
    stale = f"\ufeff# P\r\n\r\n{BEGIN}\r\n- [old](.atl/wiki/old.md) — Gone.\r\n{END}\r\n"
    wiki.write({"CLAUDE.md": stale.encode()}).run("sync")
    assert wiki.read("CLAUDE.md") == stale.replace(
        "[old](.atl/wiki/old.md) — Gone.", "[m](.atl/wiki/m.md) — About m."
    )
    os.utime(wiki.root / "CLAUDE.md", (0, 0))
    wiki.run("sync")
    assert (wiki.root / "CLAUDE.md").stat().st_mtime == 0


def test_two_branches_that_each_add_a_page_merge_cleanly(wiki):
    wiki.write({"CLAUDE.md": "# P\n"}).run("sync")
    wiki.commit()
    for name in ("a", "z"):
        wiki.git("checkout", "-q", "-b", name, "main")
        wiki.write({f".atl/wiki/{name}.md": f"About {name}."}).run("sync")
        wiki.commit()
    wiki.git("merge", "-q", "--no-edit", "a")
    wiki.run("sync", "--check")


def test_ours_goes_outside_another_tools_block(wiki):
    other = "# P\n\n<!-- brainstorm:active:start -->\n## Active\n<!-- brainstorm:active:end -->\n"
    wiki.write({"CLAUDE.md": f"{other}\n## Rules\n"}).run("sync")
    assert wiki.read("CLAUDE.md").startswith(f"{other}\n{BEGIN}")
    assert wiki.read("CLAUDE.md").endswith(f"{END}\n\n## Rules\n")


def test_a_summary_neither_imports_nor_ends_the_block(repo):
    summary = f"Ask @docs/keys.md first --> then \\{END} mail a@b.example"
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": summary}).run("sync")
    escaped = "Ask `@docs/keys.md` first --&gt; then &lt;!-- wiki:index:end --&gt; mail a@b.example"
    assert f"{escaped}\n" in repo.read("CLAUDE.md")
    repo.run("sync", "--check")


def test_check_and_diff_name_what_is_stale_and_write_nothing(wiki):
    before = wiki.write({"CLAUDE.md": "# P\n"} | AGENT).snapshot()
    named = wiki.run("sync", "--check", status=1).stdout
    assert "CLAUDE.md (knowledge-map)" in named
    assert "agents/a/agent.md (knowledge-base)" in named
    assert "+### X\n+About x.\n" in wiki.run("sync", "--diff").stdout
    assert wiki.changed_since(before) == []


def test_reset_drops_curation(wiki):
    curated = (
        "# A\n\n## Knowledge Base\n\nMine.\n\n"
        "### Star ⭐\nOld.\n-> [Details](children/x.md)\n\n## After\n"
    )
    wiki.write(AGENT)
    wiki.write(
        {
            "agents/a/agent.md": curated,
            "CLAUDE.md": f"{BEGIN}\n### Mine\n- [m](.atl/wiki/m.md) — Mine.\n{END}\n",
        }
    )
    wiki.run("sync", "--reset")
    plain = "# A\n\n## Knowledge Base\n\n### X\nAbout x.\n→ [Details](children/x.md)\n\n## After\n"
    assert wiki.read("agents/a/agent.md") == plain
    assert wiki.read("CLAUDE.md").startswith(f"{BEGIN}\n## 📚 Knowledge map\n")
    assert "Mine" not in wiki.read("CLAUDE.md")


def test_the_plugins_sync_and_blocks_options(wiki):
    wiki.write({"CLAUDE.md": "# P\n"} | AGENT)
    assert "CLAUDE.md (knowledge-map)" in wiki.configure(sync="check").build(status=1).log
    wiki.run("build", "-d", "../out", status=1)
    wiki.configure(sync="never").build("--strict")
    before = wiki.configure(blocks=["knowledge-base"]).snapshot()
    wiki.build("--strict")
    assert wiki.changed_since(before) == ["agents/a/agent.md"]
    assert wiki.read("CLAUDE.md") == "# P\n"


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [("CLAUDE.md", "line\n" * 195, "200"), ("AGENTS.md", "x" * 32_700, "32 KiB")],
    ids=["lines", "bytes"],
)
def test_a_block_that_takes_a_file_past_its_budget_warns(wiki, name, text, limit):
    (problem,) = wiki.write({name: text}).json("sync")["problems"]
    assert problem["severity"] == "warning"
    assert problem["path"] == name
    assert limit in problem["message"]


def test_a_fresh_clone_derives_the_same_blocks(wiki):
    wiki.write(AGENT | candidate("t-0001"))
    wiki.write(
        {
            "CLAUDE.md": f"# P\n{BEGIN}\n- [secret](.atl/wiki/secret.md) — Listed by hand.\n{END}\n",
            ".gitignore": ".tickets/\nsecret.md\n*.local.md\n.rota/\n",
            ".rota/KNOWLEDGE.md": "## canary\n",
        }
    )
    hidden = (
        ".atl/wiki/secret.md",
        ".atl/wiki/a.local.md",
        "agents/a/children/secret.md",
        "agents/a/children/b.local.md",
    )
    wiki.write(dict.fromkeys(hidden, child("canary", "canary")))
    wiki.commit().run("sync")
    status = wiki.git("status", "--porcelain").splitlines()
    assert sorted(status) == [" M CLAUDE.md", " M agents/a/agent.md", "?? LEARNINGS.md"]

    clone = wiki.commit().clone()
    clone.run("sync", "--check")
    assert not any(b"canary" in data for data in clone.snapshot().values())
    assert "Listed by hand." in clone.read("CLAUDE.md")


def test_a_sync_killed_at_any_step_leaves_every_file_whole(wiki):
    before = wiki.write({"CLAUDE.md": "# P\n"} | AGENT).commit().snapshot()
    finished = wiki.clone()
    finished.run("sync")
    after = finished.snapshot()
    for killed in killed_at_each_step(wiki, "sync"):
        for name, data in killed.snapshot().items():
            assert data in (before[name], after[name]), name
        killed.run("sync")
        assert killed.snapshot() == after


def test_the_pre_commit_hooks_run(wiki):
    declared = yaml.safe_load(
        (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8")
    )
    hooks = {hook["id"]: hook for hook in declared}
    wiki.write({"CLAUDE.md": "# P\n"})
    for name, status in (
        ("learnsite-sync-check", 1),
        ("learnsite-sync", 0),
        ("learnsite-sync-check", 0),
    ):
        assert hooks[name]["pass_filenames"] is False
        arguments = shlex.split(hooks[name]["entry"])[1:]
        wiki.run(*arguments, status=status)
