"""rota, and hv before it: tiered knowledge, a glossary, decisions and a backlog."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.notes import Part
from learnsite.systems.rota import backlog, decisions, indexes, knowledge, layout

NAME = layout.NAME
PLACES = (".rota/", ".hv/")


def read(tree: Tree) -> Iterator[Entry]:
    for part in parts(tree):
        yield from part(tree)


def parts(tree: Tree) -> Iterator[Part]:
    if project := layout.find(tree):
        yield from (
            partial(module.read, project=project) for module in (knowledge, decisions, backlog)
        )


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    if project := layout.find(tree):
        yield from indexes.edits(tree, project)
