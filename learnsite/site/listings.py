"""What each section lists, in which order, under which headings, and what it can be filtered by."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.text.words import count

PAGE_SIZE = 100
_MAX_CHOICES = 200
_LEARNING_ORDER = ("unpromoted", "promoted", "dismissed")


Facets = dict[str, list[str]]


@dataclass(frozen=True)
class Row:
    entry: Entry | None
    group: str = ""
    facets: Facets = field(default_factory=dict)
    item: object = None  # what the row shows, if that is not just the entry


def facets(entry: Entry, *names: str) -> Facets:
    values: dict[str, Iterable[str | None]] = {
        "tag": entry.tags,
        "system": [entry.system],
        "kind": [entry.kind],
        "status": [entry.status],
        "type": [entry.type],
        "agent": [entry.agent],
    }
    return {name: kept for name in names if (kept := list(filter(None, values[name])))}


def _row(entry: Entry, group: str = "") -> Row:
    return Row(entry, group, facets(entry, "status", "type", "agent", "tag"))


@dataclass
class Listing:
    section: str
    rows: list[Row]
    layout: str = "list"  # the name of its template in learnsite/rows/
    columns: tuple[str, ...] = ()  # a table's
    folder: str = ""  # by default, the section's
    titled: labels.Label | None = None  # likewise
    header: str = ""  # templates for above and below the rows
    footer: str = ""
    extras: Mapping[str, object] = field(default_factory=dict)  # what those show

    @property
    def label(self) -> labels.Label:
        return self.titled or labels.SECTIONS[self.section]

    @cached_property
    def facets(self) -> dict[str, list[tuple[str, int]]]:
        """The choices of each filter that can tell rows apart."""
        counts: dict[str, Counter[str]] = {}
        for row in self.rows:
            for name, values in row.facets.items():
                counts.setdefault(name, Counter()).update(values)
        useful = {
            name: found for name, found in counts.items() if min(found.values()) < len(self.rows)
        }
        return {
            name: sorted(found.most_common(_MAX_CHOICES)) for name, found in sorted(useful.items())
        }

    @property
    def pages(self) -> list[list[Row]]:
        return [
            self.rows[start : start + PAGE_SIZE]
            for start in range(0, max(1, len(self.rows)), PAGE_SIZE)
        ]


def month(entry: Entry) -> str:
    return f"{date.fromisoformat(entry.date):%B %Y}" if entry.date else "Undated"


def newest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.date or "", reverse=True)


def _by_group(section: str, entries: list[Entry]) -> Listing:
    top = (entry for entry in entries if entry.parent is None)
    ordered = sorted(
        top, key=lambda entry: (entry.group.casefold(), entry.layer, entry.title.casefold())
    )
    return Listing(
        section,
        [_row(e, e.group) for e in ordered],
        "card" if section in ("agents", "skills") else "list",
    )


def _knowledge(section: str, entries: list[Entry]) -> Listing:
    rows = [
        _row(entry, entry.group)
        for entry in sorted(entries, key=lambda entry: entry.group.casefold())
    ]
    return Listing(section, rows, "knowledge", ("Lesson", "Tier", "Hits", "Date"))


def _decisions(section: str, entries: list[Entry]) -> Listing:
    ordered = sorted(newest_first(entries), key=lambda entry: entry.retired)
    return Listing(
        section, [_row(entry, "No longer in force" if entry.retired else "") for entry in ordered]
    )


def _journal(section: str, entries: list[Entry]) -> Listing:
    return Listing(section, [_row(entry, month(entry)) for entry in newest_first(entries)])


def _tickets(section: str, entries: list[Entry]) -> Listing:
    rows = [_row(entry) for entry in newest_first(entries) if entry.kind == "ticket"]
    return Listing(section, rows, "ticket", ("Id", "Title", "Status", "Type", "Priority", "Date"))


def _learnings(section: str, entries: list[Entry]) -> Listing:
    def rank(entry: Entry) -> tuple[int, str]:
        status = entry.status or ""
        return _LEARNING_ORDER.index(status) if status in _LEARNING_ORDER else len(
            _LEARNING_ORDER
        ), status

    rows = [
        _row(entry, (entry.status or "").capitalize())
        for entry in sorted(newest_first(entries), key=rank)
    ]
    return Listing(section, rows, "learning", ("Ticket", "Finding", "Status", "Date"))


def monday(day: str) -> str:
    found = date.fromisoformat(day)
    return (found - timedelta(days=found.weekday())).isoformat()


def _ledger(section: str, entries: list[Entry]) -> Listing:
    days = [entry for entry in newest_first(entries) if entry.type in ("day", "compacted")]
    weeks = Counter[str]()
    for entry in days:
        if isinstance(entry.details, LedgerPeriod):
            weeks[monday(entry.key[:10])] += entry.details.count
    rows = [
        _row(e, f"Week of {(week := monday(e.key[:10]))} · {count(weeks[week], 'event')}")
        for e in days
    ]
    rows += [
        _row(entry, "Summaries")
        for entry in newest_first(entries)
        if entry.type in ("aggregate", "snapshot")
    ]
    return Listing(
        section, rows, "ledger", ("Period", "Events", "Execution", "Reflection", "Outcomes")
    )


_LISTERS: dict[str, Callable[[str, list[Entry]], Listing]] = {
    "knowledge": _knowledge,
    "decisions": _decisions,
    "journal": _journal,
    "tickets": _tickets,
    "learnings": _learnings,
    "ledger": _ledger,
}


def listing(section: str, entries: list[Entry]) -> Listing:
    return _LISTERS.get(section, _by_group)(section, entries)


def size(section: str, entries: list[Entry]) -> str:
    """How much a section holds, in words."""
    kinds = Counter(entry.kind for entry in entries)
    if section == "ledger":
        periods = (entry.details for entry in entries if isinstance(entry.details, LedgerPeriod))
        return count(sum(period.count for period in periods if period.counted), "event")
    return ", ".join(
        count(kinds[kind.name], *kind.nouns)
        for kind in KINDS.values()
        if kind.nouns and kinds[kind.name]
    )
