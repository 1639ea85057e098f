"""The learning ledger: days of events, and seven-day aggregates."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.ledger import files, periods
from learnsite.systems.notes import Part

NAME = periods.NAME
PLACES = (f"{files.FOLDER}/",)


def read(tree: Tree) -> Iterator[Entry]:
    for part in parts(tree):
        yield from part(tree)


def parts(tree: Tree) -> list[Part]:
    return [periods.read]
