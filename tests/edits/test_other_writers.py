"""Writing while someone else writes too."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from learnsite.edits import locks
from learnsite.edits.apply import plan_and_write
from learnsite.model.edit import Edit
from learnsite.source.config.options import Options
from learnsite.source.worktree import WorkTree
from learnsite.systems.recording import record
from learnsite.systems.sync import sync

FILE = "notes.md"


def editor(repo, saves):
    """Return a planner that adds our line.

    During the plans whose numbers are in `saves`, an editor that takes no lock saves the file.
    """
    plans = count(1)

    def planner(tree):
        number = next(plans)
        is_saving = number in saves

        def rewrite(text):
            nonlocal is_saving
            if is_saving:
                repo.write({FILE: f"{repo.read(FILE)}theirs {number}\n"})
                is_saving = False
            return text if "ours" in text else f"{text}ours\n"

        yield Edit(FILE, "test", rewrite)

    return planner


def test_after_an_outside_write_the_edit_is_planned_again(repo):
    plan = plan_and_write(
        Options(repo.write({FILE: ""}).root), editor(repo, saves=(1, 2, 3)), write=True
    )
    assert plan.problems == []
    assert repo.read(FILE) == "theirs 1\ntheirs 2\ntheirs 3\nours\n"


def test_a_file_that_never_rests_is_refused_and_loses_nothing(repo):
    plan = plan_and_write(
        Options(repo.write({FILE: ""}).root), editor(repo, saves=range(100)), write=True
    )
    assert [problem.code for problem in plan.problems] == ["busy"]
    assert repo.read(FILE) == "".join(f"theirs {number}\n" for number in range(1, 7))


def test_a_recording_command_drafts_again_after_an_outside_write(repo):
    drafts = count(1)

    def change(draft):
        draft.set(FILE, f"{draft.text(FILE)}ours\n")
        if next(drafts) == 1:
            repo.write({FILE: "theirs\n"})

    plan, _ = record(Options(repo.write({FILE: ""}).root), "test", change, write=True)
    assert plan.problems == []
    assert repo.read(FILE) == "theirs\nours\n"


@pytest.mark.parametrize("has_git", [True, False])
def test_a_lock_that_is_never_released_times_out_and_nothing_is_written(repo, monkeypatch, has_git):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "About a."})
    holder = repo.commit().worktree() if has_git else repo
    monkeypatch.setattr(locks, "LOCK_SECONDS", 0.1)
    with locks.repository_lock(WorkTree(holder.root)):
        (problem,) = sync(Options(repo.root), write=True).problems
    assert problem.severity == "error"
    assert problem.code == "locked"
    assert repo.read("CLAUDE.md") == "# P\n"
    assert sync(Options(repo.root), write=True).problems == []
    assert "About a." in repo.read("CLAUDE.md")


def test_eight_writers_in_a_linked_worktree_need_no_common_cache(repo, tmp_path):
    linked = repo.write({"CLAUDE.md": "# P\n"}).commit().worktree()

    def write(number):
        cache = tmp_path / f"cache-{number}" if number % 2 else repo.root / "CLAUDE.md/unwritable"
        learning = json.dumps([{"topic": "queue", "kind": "decision", "body": f"Fact {number}."}])
        flags = ("--from", "-", "--state", tmp_path / f"state-{number}.json")
        linked.run(
            "capture", *flags, input=learning, env=os.environ | {"XDG_CACHE_HOME": str(cache)}
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    page = linked.read(".atl/wiki/queue.md")
    assert [number for number in range(8) if f"- Fact {number}." not in page] == []
    assert "lock" not in linked.git("status", "--porcelain", "--untracked-files=all")


def test_writers_outside_git_exclude_each_other_and_leave_no_file(repo, tmp_path):
    script = """if True:
        from pathlib import Path
        from learnsite.edits.locks import repository_lock
        from learnsite.source.worktree import WorkTree
        count = Path("count")
        for _ in range(200):
            with repository_lock(WorkTree(Path.cwd())):
                count.write_bytes(count.read_bytes() + b".")
    """

    def write(number):
        own = tmp_path / f"own-{number}"
        own.mkdir()
        environment = os.environ | {"XDG_CACHE_HOME": str(own), "TMPDIR": str(own)}
        repo.call(sys.executable, "-c", script, env=environment)

    repo.write({"count": ""})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert len(repo.read("count")) == 800
    assert [file.name for file in repo.root.iterdir()] == ["count"]


def test_a_lock_file_that_a_killed_writer_left_is_removed(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "About a.", ".learnsite.lock": ""})
    assert sync(Options(repo.root), write=True).problems == []
    assert not (repo.root / ".learnsite.lock").exists()
