"""Which of Claude Code's transcripts are pending for a project."""

import json
import os
import re
import time

import pytest

from tests.harness import Repo


@pytest.fixture
def claude(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    return Repo(tmp_path / "claude/projects")


def session(claude, folder, body, name="s.jsonl", hours_ago=0):
    """Write the transcript of a session that was begun in this folder, and return its path."""
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(folder))
    slug = f"{slug[:200]}-1x2y3z" if len(slug) > 200 else slug
    record = {
        "cwd": str(folder),
        "message": {"role": "assistant", "content": f"<!-- learning: {body} -->"},
    }
    file = claude.write({f"{slug}/{name}": record}).root / slug / name
    os.utime(file, (time.time() - 3600 * hours_ago,) * 2)
    return file


def pending(repo, *flags):
    return sorted(
        item["body"] for item in json.loads(repo.run("capture", "--pending", *flags).stdout)
    )


def test_subagents_subfolders_and_worktrees_count_and_other_projects_do_not(repo, claude):
    linked = repo.write({"web/a.py": ""}).commit().worktree()
    session(claude, repo.root, "subagent", "s/subagents/agent-1.jsonl")
    session(claude, repo.root / "web", "subfolder")
    session(claude, linked.root, "worktree")
    session(claude, repo.root.with_name("repo-admin"), "another project")
    session(claude, Repo(repo.root / "vendor").commit().root, "a project inside")
    assert pending(repo) == ["subagent", "subfolder", "worktree"]


def test_a_project_whose_path_was_cut_short_is_found(tmp_path, claude):
    # On Windows, no program can start in a folder whose path is much longer.
    repo = Repo(tmp_path / ("d" * (210 - len(str(tmp_path)))) / "shop")
    session(claude, repo.root, "ours")
    session(claude, repo.root.with_name("blog"), "theirs", "other.jsonl")
    assert pending(repo) == ["ours"]


def test_capturing_a_newer_transcript_leaves_an_older_one_pending(repo, claude, tmp_path):
    state = ("--state", tmp_path / "state.json")
    session(claude, repo.root, "older", "old.jsonl", hours_ago=2)
    repo.run("capture", "--transcripts", session(claude, repo.root, "newer", "new.jsonl"), *state)
    assert pending(repo, *state) == ["older"]
    repo.run("capture", *state)
    assert pending(repo, *state) == []
