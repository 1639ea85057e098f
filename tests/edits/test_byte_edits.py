"""Writing, appending to and deleting files through a plan."""

from itertools import count

from learnsite.edits.apply import plan_and_write
from learnsite.edits.byte_draft import ByteDraft
from learnsite.model.edit import Append
from learnsite.source.config.options import Options
from tests.platforms import needs_read_only_folders


def move(tree):
    """Plan to move what `old` holds into `archive/new`."""
    draft = ByteDraft(tree.source)
    draft.write("archive/new", tree.source.read("old"))
    draft.delete("old")
    return draft.edits()


def test_a_plan_that_is_not_written_names_its_edits_and_changes_nothing(repo):
    plan = plan_and_write(Options(repo.write({"old": b"a\n"}).root), move, write=False)
    assert [edit.path for edit in plan.byte_edits] == ["archive/new", "old"]
    assert repo.snapshot() == {"old": b"a\n"}


def test_a_file_that_has_grown_is_planned_again_before_it_is_deleted(repo):
    plans = count(1)

    def planner(tree):
        edits = move(tree)
        if next(plans) == 1:
            repo.write({"old": b"a\nlate\n"})  # someone who takes no lock
        return [Append("log", b"moved\n"), *edits]

    options = Options(repo.write({"old": b"a\n"}).root)
    plan = plan_and_write(options, planner, write=True, lock_first=True)
    assert plan.problems == []
    assert repo.snapshot() == {"archive/new": b"a\nlate\n", "log": b"moved\n"}


@needs_read_only_folders
def test_a_refused_write_stops_the_deletion_after_it(repo):
    (repo.write({"old": b"a\n"}).root / "archive").mkdir(mode=0o555)
    plan = plan_and_write(Options(repo.root), move, write=True)
    assert plan.stopped_by.code == "unwritable"
    assert [problem.path for problem in plan.problems] == ["archive/new"]
    assert plan.byte_edits == []
    assert repo.snapshot() == {"old": b"a\n"}


def test_appended_lines_are_not_joined_to_a_torn_one(repo):
    appends = [Append("torn", b"b\n"), Append("whole", b"b\n"), Append("new", b"b\n")]
    repo.write({"torn": b"a", "whole": b"a\n"})
    plan_and_write(Options(repo.root), lambda tree: appends, write=True)
    assert repo.snapshot() == {"torn": b"a\nb\n", "whole": b"a\nb\n", "new": b"b\n"}
