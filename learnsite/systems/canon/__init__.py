"""canon: tickets, the learnings they leave, and the project's decisions."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.canon import learnings, records, sweep, tickets
from learnsite.systems.notes import Part

NAME = tickets.NAME
PLACES = (".tickets/", "LEARNINGS.md", "LEARNINGS-archive.md", "PROMOTED.md", "DECISIONS.md")


def read(tree: Tree) -> Iterator[Entry]:
    for part in parts(tree):
        yield from part(tree)


def parts(tree: Tree) -> list[Part]:
    return [_read]  # as one, since a learning draws on its ticket


def _read(tree: Tree) -> Iterator[Entry]:
    found = list(tickets.read(tree))
    yield from found
    yield from learnings.read(
        tree, {entry.key.lower(): entry for entry in found if entry.kind == "ticket"}
    )
    yield from records.promoted(tree)
    yield from records.decisions(tree)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    return sweep.missing_rows(tree)  # a row may be the only copy, so not even a reset rewrites one
