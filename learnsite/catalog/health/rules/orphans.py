"""Current notes that nothing links to."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem

_FRONT_DOORS = ("index", "readme", "overview", "home")
_UNLINKED_BY_NATURE = ("map", "moc", "index", "review-queue", "memory", "milestone")


def find(catalog: Catalog) -> Iterator[Problem]:
    for entry in catalog.entries:
        if entry.layer == "current" and _is_orphan(entry, catalog):
            message = "No other note links to this one."
            remedy = "Link it from a related note, or remove it."
            yield Problem("info", "orphan", entry.source, entry.line, message, remedy)


def _is_orphan(entry: Entry, catalog: Catalog) -> bool:
    if not KINDS[entry.kind].expects_links or entry.type in _UNLINKED_BY_NATURE:
        return False
    if entry.key.rpartition("/")[2].lower() in _FRONT_DOORS:
        return False
    if entry.source in catalog.signposted:
        return False
    # What else an instruction file links to stands in an index, which lists every note.
    return all(link.origin.system == "instructions" for link in catalog.incoming.get(entry, ()))
