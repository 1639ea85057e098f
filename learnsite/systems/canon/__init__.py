"""The canon system: tickets, the learnings from them, and the project's decisions.

A ticket may have a "candidate" file, `.tickets/<id>/learnings.md`. The sweep copies its main
finding into a row of LEARNINGS.md. A person then "settles" the row by promoting or dismissing it. A
finding that is promoted to PROMOTED.md becomes a "lesson" there.
"""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry
from learnsite.model.found import (
    Found,
    SharedFile,
)
from learnsite.source.tree import Tree
from learnsite.systems.canon import decisions, layout, learnings, lessons, privacy, sync, tickets

NAME = layout.NAME
PRIVACY = privacy.PRIVACY
PLACES = (".tickets/", "LEARNINGS.md", "LEARNINGS-archive.md", "PROMOTED.md", "DECISIONS.md")


def read(tree: Tree) -> Iterator[Found]:
    """Yield the tickets with their documents, the learnings, the lessons and the decisions."""
    files = tickets.find(tree)
    ticket_notes = tickets.claim(tree, files)
    candidates = {name: found.candidate for name, found in files.items() if found.candidate}
    tables = learnings.claim_tables(tree)
    learning_sources = learnings.claim(tree, tables, candidates)
    yield from (SharedFile(table.path, "learnings") for table in tables)

    tickets_by_id: dict[str, Entry] = {}
    for entry in tickets.entries(tree, ticket_notes):
        if entry.kind == "ticket":
            tickets_by_id[entry.key.lower()] = entry
        yield entry
    yield from learnings.entries(tree, learning_sources, tickets_by_id)
    yield from lessons.read(tree)
    yield from decisions.read(tree)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edits that `sync` makes to canon's files.

    `reset` is ignored, because a row may be the only copy of its finding.
    """
    return sync.edits(tree)
