"""Bringing the managed blocks of all systems up to date."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from typing import TYPE_CHECKING

from learnsite.cache import Store
from learnsite.edits.plan import Plan
from learnsite.model.problem import Problem
from learnsite.source.config.options import Options
from learnsite.source.observations import Observations
from learnsite.source.worktree import WorkTree

if TYPE_CHECKING:
    from learnsite.model.edit import Edit
    from learnsite.source.protocol import Source
    from learnsite.source.tree import Tree

_KEPT_AS = "sync"


def sync(
    options: Options,
    *,
    write: bool | Callable[[Plan], bool],
    reset: bool = False,
    new_index: tuple[str, str | None] | None = None,
    source: WorkTree | None = None,
) -> Plan:
    """With `reset`, blocks get their specified form, whatever was curated.

    `new_index` is a folder that is to get an index, with the file for that if one was named.
    """
    from learnsite.systems.recording import sync_blocks

    planner = partial(_edits, reset=reset, new_index=new_index)
    return sync_blocks(options, planner, write=write, source=source)


def unwritten_blocks(options: Options, source: Source) -> Plan:
    """Return what sync would do to the work tree, or would have done to a revision."""
    from learnsite.edits.planning import make_plan

    return make_plan(source, options, _edits, whole=False)


def _edits(
    tree: Tree, reset: bool = False, new_index: tuple[str, str | None] | None = None
) -> Iterator[Edit]:
    # These are imported here so that an answer from the cache costs none of them.
    from learnsite.systems.indexes import folder as folder_index
    from learnsite.systems.table import SYSTEMS

    for system in SYSTEMS:
        if system.edits:
            yield from system.edits(tree, reset)
    if new_index:  # first, since a file takes one edit of each block
        yield folder_index.addition(tree, *new_index, reset)
    yield from folder_index.edits(tree, reset)


def sync_if_needed(options: Options, source: WorkTree, *, write: bool) -> Plan:
    """Sync, unless that had nothing to do last time, and nothing that it read has changed."""
    store = Store(options.root)
    kept = store.fetch(_KEPT_AS, options.typed)
    if kept and Observations.from_json(kept.facts["observations"]).are_current():
        return Plan(problems=[Problem(*fields) for fields in kept.facts["problems"]])
    plan = sync(options, write=write, source=source)
    if not plan.changes and not plan.refused:
        problems = list(map(astuple, plan.problems))
        facts = {"observations": source.observations.as_json(), "problems": problems}
        store.put(_KEPT_AS, options.typed, facts)
    return plan
