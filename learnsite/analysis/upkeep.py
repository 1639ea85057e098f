"""Entries that need some care, though nothing about them is broken."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from datetime import date, timedelta

from learnsite.analysis.links import Connections
from learnsite.details import Knowledge
from learnsite.model import Entry, Problem

_FRONT_DOORS = ("index", "readme", "overview", "home")
_UNLINKED_BY_NATURE = ("map", "moc", "index", "review-queue")
_GRACE = timedelta(days=30)


def find(entries: list[Entry], connections: Connections, cited: Collection[str], today: date) -> Iterator[Problem]:
    """`cited` holds the sources that the instruction files point to by hand."""
    for entry in entries:
        if entry.layer != "current":
            continue
        found: list[tuple[str, str, str]] = []
        if _needs_links(entry) and not connections.incoming.get(entry) and entry.source not in cited:
            found.append(("orphan", "No other note links to this one.", "Link it from a related note, or remove it."))
        if entry.review and entry.review <= today.isoformat():
            found.append(("review-due", f"It was due for review on {entry.review}.", "Verify it, and move the date."))
        unused = isinstance(entry.details, Knowledge) and entry.details.hits == 0 and entry.status == "provisional"
        if unused and (entry.date or "") <= (today - _GRACE).isoformat():
            found.append(("never-hit", f"'{entry.title}' has never been used.", "Confirm it, or deprecate it."))
        yield from (Problem("info", code, entry.source, entry.line, *advice) for code, *advice in found)


def _needs_links(entry: Entry) -> bool:
    front_door = entry.key.rpartition("/")[2].lower() in _FRONT_DOORS
    return entry.kind in ("wiki", "note") and not front_door and entry.type not in _UNLINKED_BY_NATURE
