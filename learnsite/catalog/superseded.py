"""Updating the entries when one supersedes another."""

from __future__ import annotations

from dataclasses import replace

from learnsite.cache import cached
from learnsite.catalog.links.resolver import Resolver
from learnsite.catalog.reading import Reading
from learnsite.catalog.replace_entries import with_replacements
from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.notes.status import NOT_IN_FORCE, SUPERSEDED
from learnsite.text.markdown.document import Reference


def apply(reading: Reading, tree: Tree) -> list[Entry]:
    """Return the entries, with each decision that another supersedes marked as superseded.

    That overrides the decision's own status, unless it is retired already. An entry whose successor
    is unpublished loses its notice, which would name the successor.
    """
    entries = reading.entries
    stated = [
        (entry, relation)
        for entry in entries
        for relation in entry.relations
        if relation.type in ("supersedes", "superseded-by")
    ]
    if not stated:
        return entries
    resolver = Resolver(reading, tree)
    revised: dict[Entry, Entry] = {}
    for entry, relation in stated:
        target = resolver.resolve(entry, Reference("relation", relation.name, 0, ""))
        if relation.type == "superseded-by" and target.fault == "unpublished":
            revised[entry] = _without_notice(entry)
        elif relation.type == "supersedes" and target.entry and _retires(entry, target.entry):
            revised[target.entry] = _as_superseded(target.entry)
    return with_replacements(entries, revised)


def _retires(successor: Entry, other: Entry) -> bool:
    if successor is other or successor.status in NOT_IN_FORCE or other.retired:
        return False
    return successor.kind == other.kind == "decision"


@cached
def _as_superseded(entry: Entry) -> Entry:
    return replace(entry, status=SUPERSEDED)


@cached
def _without_notice(entry: Entry) -> Entry:
    return replace(entry, notice="")
