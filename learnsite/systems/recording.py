"""The two ways that a system writes: syncing managed blocks, and recording new knowledge."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from learnsite.edits.apply import plan_and_write
from learnsite.edits.draft import Draft
from learnsite.edits.plan import Change, Plan
from learnsite.edits.planning import Planner
from learnsite.model.edit import ByteEdit, Edit
from learnsite.model.problem import Problem
from learnsite.source.config.options import Options
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import instruction_files
from learnsite.systems.indexes import sources

Result = TypeVar("Result")


def sync_blocks(
    options: Options,
    planner: Planner,
    *,
    write: bool | Callable[[Plan], bool],
    source: WorkTree | None = None,
) -> Plan:
    """Plan and apply edits of managed blocks, and warn about files that they make too long."""
    edits: list[Edit | ByteEdit] = []

    def plan_and_capture(tree: Tree) -> list[Edit | ByteEdit]:
        edits[:] = planner(tree)
        return edits

    source = source or WorkTree(options.root)
    plan = plan_and_write(options, plan_and_capture, write=write, source=source)
    outdated = {problem.path for problem in plan.problems if problem.severity == "error"}
    outdated.update(change.path for change in plan.changes if not plan.is_written)
    current = (edit for edit in edits if (source.real(edit.path) or edit.path) not in outdated)
    sources.save_written_wordings(
        options.root, [edit for edit in current if isinstance(edit, Edit)]
    )
    warnings = filter(None, (_over_budget(source, change) for change in plan.changes))
    plan.problems = options.without_ignored([*plan.problems, *warnings])
    return plan


def record(
    options: Options,
    name: str,
    change: Callable[[Draft], Result],
    *,
    write: bool,
    blocks: Callable[[Tree, bool], Iterable[Edit]] | None = None,
    locks: Sequence[str] = (),
    first: str = "",
) -> tuple[Plan, Result]:
    """Draft a change, write all of it or nothing, and then sync the system's `blocks`.

    Return the plan and the result of `change`. If a file that `change` read is modified meanwhile,
    `change` runs again under the locks, and the result is that of the last run.
    """
    results: list[Result] = []

    def planner(tree: Tree) -> Iterator[Edit]:
        draft = Draft(tree)
        results.append(change(draft))
        return draft.edits(name, first)

    plan = plan_and_write(options, planner, write=write, locks=locks, whole=True)
    if write and blocks and not plan.refused:
        synced = sync_blocks(options, lambda tree: blocks(tree, False), write=True)
        plan = Plan(plan.changes + synced.changes, plan.problems + synced.problems)
    return plan, results[-1]


def _over_budget(source: Source, change: Change) -> Problem | None:
    """Return a warning if the change lengthens a file that is then too long for an agent."""
    excess = instruction_files.describe_oversize(source, change.path, change.after)
    if excess is None or len(change.after) <= len(change.before or ""):
        return None
    message = f"With its {' and '.join(change.blocks)} block, the file has {excess}."
    remedy = "Shorten it, or take a block out of `blocks`."
    return Problem("warning", "over-budget", change.path, 1, message, remedy)
