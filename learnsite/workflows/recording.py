"""What every command that records does: draft under the locks, write all or nothing, then sync what it affects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from learnsite.model import Edit
from learnsite.repo.draft import Draft
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree
from learnsite.workflows.apply import carry_out
from learnsite.workflows.plan import Plan
from learnsite.workflows.sync import sync

ATL_BLOCKS = ("knowledge-map", "knowledge-base", "accumulated-learnings")
ROTA_BLOCKS = ("rota-knowledge", "rota-decisions")

Result = TypeVar("Result")


def record(
    options: Options,
    name: str,
    change: Callable[[Draft], Result],
    *,
    write: bool,
    blocks: Sequence[str] = (),
    locks: Sequence[str] = (),
    first: str = "",
) -> tuple[Plan, Result]:
    """`change` may run more than once; the result is that of the run which was written."""
    results: list[Result] = []

    def planner(tree: Tree) -> Iterator[Edit]:
        draft = Draft(tree)
        results.append(change(draft))
        return draft.edits(name, first)

    plan = carry_out(options, planner, write=write, locks=locks, whole=True)
    affected = tuple(block for block in blocks if block in options.blocks)
    if write and affected and not plan.refused:
        synced = sync(replace(options, blocks=affected), write=True)
        plan = Plan(plan.changes + synced.changes, plan.problems + synced.problems)
    return plan, results[-1]
