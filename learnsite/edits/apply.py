"""Carrying out a plan: taking the locks, planning again if a file has changed, and writing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from learnsite.edits import byte_writes, writes
from learnsite.edits.locks import file_lock, repository_lock
from learnsite.edits.plan import Change, Plan
from learnsite.edits.planning import BUSY, Planner, make_plan, text_on_disk
from learnsite.model.problem import Refusal
from learnsite.source.config.options import Options
from learnsite.source.worktree import WorkTree

_ATTEMPTS = 5


def plan_and_write(
    options: Options,
    planner: Planner,
    *,
    write: bool | Callable[[Plan], bool],
    source: WorkTree | None = None,
    locks: Sequence[str] = (),
    whole: bool = False,
    lock_first: bool = False,
) -> Plan:
    """Make a plan and, if asked, write it. After writing, return only the changes that were made.

    Files are written in the planner's order.
    `write` may be a function that decides from the plan.
    `locks` are other tools' lock files, to hold as well.
    With `whole`, nothing is written if planning refuses any file.
    With `lock_first` and `write=True`, planning happens under the locks too, so that it never sees
    another run's work half done.
    """
    source = source or WorkTree(options.root)
    plan_from = partial(make_plan, options=options, planner=planner, whole=whole)
    if lock_first and write is True:
        plan = _apply(source, plan_from, locks, None)
    else:
        plan = plan_from(source)
        is_wanted = write(plan) if callable(write) else write
        if is_wanted and (plan.changes or plan.byte_edits or _is_busy(plan)):
            plan = _apply(source, plan_from, locks, plan)
    plan.problems = options.without_ignored(plan.problems)
    return plan


def _apply(
    source: WorkTree,
    plan_from: Callable[[WorkTree], Plan],
    locks: Sequence[str],
    first_plan: Plan | None,
) -> Plan:
    """Write under the locks, and return what was done."""
    done = Plan(problems=first_plan.problems if first_plan else [], is_written=True)
    try:
        with ExitStack() as held:
            held.enter_context(repository_lock(source))
            for lock in locks:
                held.enter_context(file_lock(source.locate(lock)))
            plan = first_plan
            if plan and (_is_busy(plan) or source.observations.files_have_changed()):
                plan = None  # another run came first
            for _ in range(_ATTEMPTS):
                plan = plan or plan_from(WorkTree(source.root))
                done.problems = plan.problems
                if not _is_busy(plan) and _write_all(source, plan, done):
                    return done
                plan = None
        raise Refusal(BUSY, "The file keeps changing while it is being rewritten.", "Try again.")
    except Refusal as refusal:
        done.stop(refusal, _first_path(first_plan))
    return done


def _is_busy(plan: Plan) -> bool:
    return any(problem.code == BUSY for problem in plan.problems)


def _first_path(plan: Plan | None) -> str:
    """Return the file at which to report a refusal of the whole plan."""
    if plan is None:
        return "."
    return (plan.changes or plan.byte_edits or plan.problems)[0].path


def _write_all(source: WorkTree, plan: Plan, done: Plan) -> bool:
    """Write a plan. Return False if a writer without the lock, such as an editor, interfered."""
    if not all(_write_text(source, change, done) for change in plan.changes):
        return False
    return byte_writes.apply(source, plan.byte_edits, done)


def _write_text(source: WorkTree, change: Change, done: Plan) -> bool:
    """Write one file, or report why not. Return False if it changed since planning."""
    if change.is_blocked_by(done.problems):
        return True
    try:
        if text_on_disk(source, change.path) != change.before:
            return False
        writes.replace(source, source.locate(change.path), change.after.encode(errors="replace"))
        source.record_own_write(change.path)
        done.changes.append(change)
    except Refusal as refusal:
        done.problems.append(refusal.at(change.path))
    return True
