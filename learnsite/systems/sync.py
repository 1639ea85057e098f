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

_CACHE_NAME = "sync"


def sync(
    options: Options,
    *,
    write: bool | Callable[[Plan], bool],
    reset: bool = False,
    new_index: tuple[str, str | None] | None = None,
    source: WorkTree | None = None,
) -> Plan:
    """Update the managed blocks of all systems, and return the plan.

    With `reset`, each block is regenerated in its standard form, dropping any edits made by hand.
    `new_index` adds an index: it is the folder to list, and the file to put it in, or None.
    """
    from learnsite.systems.recording import sync_blocks

    planner = partial(_edits, reset=reset, new_index=new_index)
    return sync_blocks(options, planner, write=write, source=source)


def unwritten_blocks(options: Options, source: Source) -> Plan:
    """Return sync's plan for the work tree or for a revision, without writing anything."""
    from learnsite.edits.planning import make_plan

    return make_plan(source, options, _edits, whole=False)


def _edits(
    tree: Tree, reset: bool = False, new_index: tuple[str, str | None] | None = None
) -> Iterator[Edit]:
    # Imported lazily, so that a cache hit in `sync_if_needed` does not pay for these imports.
    from learnsite.systems.indexes import folder as folder_index
    from learnsite.systems.table import SYSTEMS

    for system in SYSTEMS:
        if system.edits:
            yield from system.edits(tree, reset)
    if new_index:  # first, since a file takes one edit of each block
        yield folder_index.add_index_edit(tree, *new_index, reset)
    yield from folder_index.edits(tree, reset)


def sync_if_needed(options: Options, source: WorkTree, *, write: bool) -> Plan:
    """Sync, unless the last sync had nothing to do and none of its inputs has changed since."""
    store = Store(options.root)
    last_run = store.fetch(_CACHE_NAME, options.cache_key)
    if last_run and Observations.from_json(last_run.facts["observations"]).are_current():
        return Plan(problems=[Problem(*fields) for fields in last_run.facts["problems"]])
    plan = sync(options, write=write, source=source)
    if not plan.changes and not plan.refused:
        problems = list(map(astuple, plan.problems))
        facts = {"observations": source.observations.as_json(), "problems": problems}
        store.put(_CACHE_NAME, options.cache_key, facts)
    return plan
