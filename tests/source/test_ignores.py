"""Which files count as git-ignored where git has no repository to answer from."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from learnsite.source.worktree import WorkTree
from tests.harness import Repo, Site
from tests.platforms import link_folder

RULES = {".gitignore": "*.md\n!keep*.md\nout/\n", "sub/.gitignore": "!b.md\nkeep2.md\n"}
IGNORED = {"a.md", "sub/a.md", "sub/keep2.md", "out/keep.md"}
FILES = IGNORED | {"keep.md", "sub/b.md", "sub/keep.md"}


def covered(repo, paths):
    return set(filter(WorkTree(repo.root).ignores.is_ignored, paths))


@pytest.fixture
def refuse(monkeypatch):
    """Return a function after which git takes every repository for another user's."""
    return lambda: monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")


@pytest.fixture
def git_runs(monkeypatch):
    """Return a list that gets each command that is run from now on."""
    commands = []
    run = subprocess.run

    def record(command, **options):
        commands.append(command)
        return run(command, **options)

    monkeypatch.setattr(subprocess, "run", record)
    return commands


@pytest.mark.parametrize("state", ["no repository", "repository", "refused"])
def test_the_rules_mean_the_same_with_and_without_a_repository(repo, refuse, state):
    repo.write(RULES | dict.fromkeys(FILES, ""))
    if state != "no repository":
        repo.commit()
    if state == "refused":
        refuse()
    assert covered(repo, FILES) == IGNORED
    absent = {"gone.md", ":(gone.md"}
    assert WorkTree(repo.root).ignores.ignored_among(FILES | absent) == IGNORED | absent


def test_a_plain_folder_needs_one_git_process_and_none_without_rules(repo, git_runs):
    notes = [f"f{number}/a.md" for number in range(20)]
    assert covered(repo.write(dict.fromkeys(notes, "")), notes) == set()
    assert git_runs == []
    assert covered(repo.write({".gitignore": "f3\n"}), notes) == {"f3/a.md"}
    assert len(git_runs) == 1


def test_in_the_home_folder_git_lists_only_the_folder_in_question(repo, monkeypatch, git_runs):
    monkeypatch.setattr(Path, "home", lambda: repo.root)
    assert covered(repo.write(RULES | dict.fromkeys(FILES, "")), ["sub/a.md"]) == {"sub/a.md"}
    assert [command[-1] for command in git_runs] == [":(literal)sub"]


def test_the_outer_rules_reach_into_a_nested_repository(repo):
    notes = ["in/a.md", "in/b.md", "in/deeper/b.md"]
    repo.write({".gitignore": "b.md\n"}).commit().write(dict.fromkeys(notes, ""))
    Repo(repo.root / "in/deeper").commit()
    Repo(repo.root / "in").commit()
    assert covered(repo, notes) == {"in/b.md", "in/deeper/b.md"}


def test_a_path_that_git_refuses_does_not_spoil_the_batch(repo):
    repo.write({".gitignore": "real/b.md\n", "real/a.md": ""}).commit()
    link_folder(repo.root / "link", repo.root / "real")
    paths = {"link/a.md", "link/b.md", "real/b.md", "../c.md"}
    assert WorkTree(repo.root).ignores.ignored_among(paths) == {"link/b.md", "real/b.md"}


def test_a_refused_repository_that_names_its_own_rules_withholds_everything(repo, refuse):
    repo.write({"a.md": ""}).commit().git("config", "core.excludesFile", "elsewhere")
    refuse()
    ignores = WorkTree(repo.root).ignores
    assert ignores.is_ignored("a.md")
    assert [problem.code for problem in ignores.problems()] == ["git-failed"]


@pytest.mark.parametrize("rules", [".gitignore", ".atl/.gitignore", ".git/info/exclude"])
def test_the_site_cache_notices_a_new_rule(repo, refuse, rules):
    repo.write({".atl/wiki/a.md": "A.", ".atl/wiki/b.md": "B.", ".gitignore": "other\n"})
    if rules.startswith(".git/"):
        repo.commit()
        refuse()
    assert list(repo.build().catalog) == ["wiki:a", "wiki:b"]
    assert list(repo.write({rules: "b.md\n"}).build().catalog) == ["wiki:a"]


def test_without_git_a_plain_folder_keeps_its_ignored_notes_off(repo, tmp_path):
    def build():
        no_git = os.environ | {"PATH": sys.prefix}
        log = repo.run("build", "-d", tmp_path / "site", env=no_git).stderr
        return list(Site(tmp_path / "site").catalog), "git cannot be run" in log

    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "About a."}).configure()
    assert build() == (["wiki:a"], False)
    repo.write({".atl/.gitignore": "b.md\n", ".atl/wiki/b.md": "canary"})
    assert build() == (["wiki:a"], True)
    assert "canary" not in repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("rules", "published"),
    [
        ({".git/info/exclude": "b.md\n"}, ["wiki:a"]),
        ({".gitignore": "*.md\n!a.md\n"}, ["wiki:a"]),
        ({".gitignore": "wiki/\n!a.md\n"}, []),
        ({".git/config": "[core]\nexcludesFile = elsewhere\n"}, []),
    ],
)
def test_without_git_a_repository_publishes_what_no_rule_matches(repo, tmp_path, rules, published):
    repo.write({".atl/wiki/a.md": "A.", ".atl/wiki/b.md": "B."}).commit().write(rules)
    repo.run("build", "-d", tmp_path / "site", env=os.environ | {"PATH": sys.prefix})
    assert list(Site(tmp_path / "site").catalog) == published
