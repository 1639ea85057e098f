"""The learning ledger: days of events, and seven-day aggregates."""

from __future__ import annotations

from learnsite.model import Edit
from learnsite.repo.tree import Tree
from learnsite.systems.ledger import files, periods
from learnsite.systems.notes import Part

NAME = periods.NAME
PLACES = (f"{files.FOLDER}/",)


def notes(tree: Tree) -> list[str]:
    return []


def parts(tree: Tree) -> list[Part]:
    return [periods.read]


def edits(tree: Tree, *, reset: bool) -> list[Edit]:
    return []
