"""The learning ledger: days of events, and seven-day aggregates."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model import Edit, Entry
from learnsite.repo.tree import Tree
from learnsite.systems.ledger import files, periods

NAME = periods.NAME
PLACES = (f"{files.FOLDER}/",)


def notes(tree: Tree) -> list[str]:
    return []


def read(tree: Tree) -> Iterator[Entry]:
    return periods.read(tree)


def edits(tree: Tree, *, reset: bool) -> list[Edit]:
    return []
