"""An Obsidian vault as session-learn keeps it: a wiki, its sources, maps, a log and a review queue."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.notes import Part
from learnsite.systems.vault import layout, log, pages

NAME = layout.NAME
PLACES = ("wiki/ with concepts/ or entities/, or beside sources/, maps/ or system/log.md",)


def read(tree: Tree) -> Iterator[Entry]:
    for part in parts(tree):
        yield from part(tree)


def parts(tree: Tree) -> Iterator[Part]:
    if vault := layout.find(tree):
        yield partial(log.read, vault=vault)
        yield from pages.parts(tree, vault)
