"""Entries that need some care, though nothing about them is broken."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta

from learnsite.model.catalog import Catalog
from learnsite.model.details import Knowledge
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem

_FRONT_DOORS = ("index", "readme", "overview", "home")
_UNLINKED_BY_NATURE = ("map", "moc", "index", "review-queue", "memory", "milestone")
_GRACE = timedelta(days=30)


def find(catalog: Catalog, today: date) -> Iterator[Problem]:
    for entry in catalog.entries:
        if entry.layer != "current":
            continue
        if _is_orphan(entry, catalog):
            remedy = "Link it from a related note, or remove it."
            yield _finding(entry, "orphan", "No other note links to this one.", remedy)
        if entry.review and entry.review <= today.isoformat():
            message = f"It was due for review on {entry.review}."
            yield _finding(entry, "review-due", message, "Verify it, and move the date.")
        if _is_unused(entry) and (entry.date or "") <= (today - _GRACE).isoformat():
            message = f"'{entry.title}' has never been used."
            yield _finding(entry, "never-hit", message, "Confirm it, or deprecate it.")


def _finding(entry: Entry, code: str, message: str, remedy: str) -> Problem:
    return Problem("info", code, entry.source, entry.line, message, remedy)


def _is_orphan(entry: Entry, catalog: Catalog) -> bool:
    if not KINDS[entry.kind].expects_links or entry.type in _UNLINKED_BY_NATURE:
        return False
    if entry.key.rpartition("/")[2].lower() in _FRONT_DOORS:
        return False
    if entry.source in catalog.signposted:
        return False
    # What else an instruction file links to stands in an index, which lists every note.
    return all(link.origin.system == "instructions" for link in catalog.incoming.get(entry, ()))


def _is_unused(entry: Entry) -> bool:
    has_no_hit = isinstance(entry.details, Knowledge) and entry.details.hits == 0
    return has_no_hit and entry.status == "provisional"
