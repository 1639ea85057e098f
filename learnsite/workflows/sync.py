"""Bringing the managed blocks up to date."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.model import Edit, Problem
from learnsite.repo.disk import Disk
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree
from learnsite.systems import instructions
from learnsite.systems.table import SYSTEMS
from learnsite.workflows.apply import carry_out
from learnsite.workflows.plan import Change, Plan


def edits(tree: Tree, *, reset: bool = False) -> Iterator[Edit]:
    for system in SYSTEMS:
        yield from system.edits(tree, reset=reset)


def sync(options: Options, *, write: bool, reset: bool = False, disk: Disk | None = None) -> Plan:
    plan = carry_out(options, partial(edits, reset=reset), write=write, disk=disk)
    plan.problems = options.audible([*plan.problems, *filter(None, map(_over_budget, plan.changes))])
    return plan


def _over_budget(change: Change) -> Problem | None:
    excess = instructions.excess(change.path, change.after)
    if excess is None or len(change.after) <= len(change.before or ""):
        return None
    message = f"With its {' and '.join(change.blocks)} block, the file has {excess}."
    return Problem("warning", "over-budget", change.path, 1, message, "Shorten it, or take a block out of `blocks`.")
