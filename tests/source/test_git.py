"""Submodules, linked worktrees, partial clones, and a git that will not answer."""

import os

import pytest

from tests.harness import Repo, Site
from tests.platforms import home_at

REFUSING = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}


@pytest.fixture
def with_submodule(repo, tmp_path):
    module = Repo(tmp_path / "module")
    module.write({".gitignore": "wiki/scratch.md\n", "wiki/a.md": "About a."}).commit()
    return repo.write({"CLAUDE.md": "# P\n"}).commit().add_submodule(module, ".atl")


def test_a_submodules_own_ignore_rules_count(with_submodule):
    repo = with_submodule.write({".atl/wiki/scratch.md": "canary"})
    site = repo.build()
    assert list(site.catalog) == ["wiki:a"]
    assert site.holding("canary") == []
    assert "About a." in repo.read("CLAUDE.md")
    assert "scratch" not in repo.read("CLAUDE.md")


def test_a_clone_without_the_submodule_keeps_its_entries_in_the_map(with_submodule):
    with_submodule.run("sync")
    clone = with_submodule.commit().clone()
    assert list((clone.root / ".atl").iterdir()) == []
    assert clone.json("sync", "--check")["changes"] == []


def test_an_ignored_note_in_a_folder_that_is_not_tracked_yet_is_withheld(repo):
    repo.write({".gitignore": "b.md\n"}).commit()
    repo.write({".atl/wiki/a.md": "A.", ".atl/wiki/b.md": "canary"})
    assert list(repo.build().catalog) == ["wiki:a"]


def test_when_git_refuses_the_repository_every_ignore_rule_withholds(repo, tmp_path):
    home = Repo(tmp_path / "home").write({".config/git/ignore": "global.md\n"})
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "A."}).configure().commit()
    repo.write(
        {
            ".git/info/exclude": "mine.md\n",
            ".atl/wiki/mine.md": "canary",
            ".atl/wiki/global.md": "canary",
        }
    )
    environment = os.environ | REFUSING | home_at(home.root)
    log = repo.run("build", "-d", tmp_path / "site", env=environment).stderr
    assert list(Site(tmp_path / "site").catalog) == ["wiki:a"]
    assert "canary" not in repo.read("CLAUDE.md")
    assert "dubious ownership" in log
    assert "git config --global --add safe.directory" in log
    assert "no commits" not in log


def test_a_git_hooks_environment_does_not_mislead_it(repo):
    repo.write(
        {".gitignore": "b.md\n", "sub/CLAUDE.md": "# P\n", "sub/.atl/wiki/a.md": "About a."}
    ).commit()
    linked = repo.worktree().write({"sub/.atl/wiki/b.md": "canary"})
    git_folder = linked.git("rev-parse", "--absolute-git-dir").strip()
    inherited = {"GIT_DIR": git_folder, "GIT_INDEX_FILE": f"{git_folder}/index"}
    Repo(linked.root / "sub").run("sync", env=os.environ | inherited)
    assert "About a." in linked.read("sub/CLAUDE.md")
    assert "canary" not in linked.read("sub/CLAUDE.md")


@pytest.fixture
def renamed(repo):
    """A note that was renamed and edited at once, so that git needs its old text to follow it."""
    repo.write({".atl/wiki/old.md": "Line.\n" * 20}).commit(date="2026-01-01")
    (repo.root / ".atl/wiki/old.md").unlink()
    repo.write({".atl/wiki/new.md": "Line.\n" * 21}).commit(date="2026-02-02")
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def test_reading_a_partial_clones_history_fetches_nothing(renamed):
    clone = renamed.clone("--filter=blob:none")
    packs = sorted((clone.root / ".git/objects/pack").iterdir())
    assert clone.entries()["wiki:new"].date == "2026-02-02"
    assert sorted((clone.root / ".git/objects/pack").iterdir()) == packs


def test_when_git_log_fails_its_own_message_is_given(renamed):
    clone = renamed.clone("--filter=tree:0")
    clone.git("remote", "remove", "origin")
    (problem,) = clone.problems("no-history")
    assert "fatal:" in problem.message
    assert "no commits" not in problem.message
