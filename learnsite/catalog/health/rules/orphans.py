"""Current notes that nothing links to."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem

_INDEX_NAMES = ("index", "readme", "overview", "home")
_EXEMPT_TYPES = ("map", "moc", "index", "review-queue", "memory", "milestone", "project")


def find(catalog: Catalog) -> Iterator[Problem]:
    for entry in catalog.entries:
        if entry.layer == "current" and _is_orphan(entry, catalog):
            message = "No other note links to this one."
            remedy = "Link it from a related note, or remove it."
            yield Problem("info", "orphan", entry.source, entry.line, message, remedy)


def _is_orphan(entry: Entry, catalog: Catalog) -> bool:
    if not KINDS[entry.kind].expects_links or entry.type in _EXEMPT_TYPES:
        return False
    if entry.key.rpartition("/")[2].lower() in _INDEX_NAMES:
        return False
    if entry.source in catalog.linked_from_indexes:
        return False
    # Any other link from an instruction file is in an index block, which lists every note.
    return all(link.origin.system == "instructions" for link in catalog.incoming.get(entry, ()))
