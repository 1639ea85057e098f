"""Bringing the managed blocks of all systems up to date."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from learnsite.edits.plan import Plan
from learnsite.edits.planning import make_plan
from learnsite.model.edit import Edit
from learnsite.source.config.options import Options
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.indexes import folder as folder_index
from learnsite.systems.recording import sync_blocks
from learnsite.systems.table import SYSTEMS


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
    planner = partial(_edits, reset=reset, new_index=new_index)
    return sync_blocks(options, planner, write=write, source=source)


def unwritten_blocks(options: Options, source: Source) -> Plan:
    """Return sync's plan for the work tree or for a revision, without writing anything."""
    return make_plan(source, options, _edits, whole=False)


def _edits(
    tree: Tree, reset: bool = False, new_index: tuple[str, str | None] | None = None
) -> Iterator[Edit]:
    for system in SYSTEMS:
        if system.edits:
            edits = system.edits(tree, reset)
            yield from (edit for edit in edits if not tree.options.is_of_a_member(edit.path))
    if new_index:  # first, since a file takes one edit of each block
        yield folder_index.add_index_edit(tree, *new_index, reset)
    yield from folder_index.edits(tree, reset)
