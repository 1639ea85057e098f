"""A list of rows, with its headings and what it can be filtered by."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from learnsite.model.entry import Entry
from learnsite.site import labels

PAGE_SIZE = 100
_MAX_CHOICES = 200  # in one filter

Facets = dict[str, list[str]]  # a row's values, by the name of the filter


@dataclass(frozen=True)
class Row:
    entry: Entry | None
    group: str = ""  # the heading that it stands under
    facets: Facets = field(default_factory=dict)
    item: object = None  # what the row shows, if that is not just the entry
    layout: str = ""  # its template, if that is not the listing's


@dataclass
class Listing:
    """Its rows are made on first use, so that its first page can be named without them."""

    section: str
    make_rows: Callable[[], Iterable[Row]]
    layout: str = "list"  # the name of its template in learnsite/rows/
    columns: tuple[str, ...] = ()  # with these, it is a table
    folder: str = ""  # by default, the section's
    titled: labels.Label | None = None  # likewise
    header: str = ""  # the template for above the rows
    footer: str = ""  # the template for below them
    tools: str = ""  # the template for further controls beside the filters
    make_extras: Callable[[], Mapping[str, object]] = dict  # what those two show

    @property
    def label(self) -> labels.Label:
        return self.titled or labels.SECTIONS[self.section]

    @cached_property
    def rows(self) -> list[Row]:
        return list(self.make_rows())

    @cached_property
    def extras(self) -> Mapping[str, object]:
        return self.make_extras()

    @cached_property
    def pages(self) -> list[list[Row]]:
        """The rows of each page. An empty list still has one page."""
        starts = range(0, len(self.rows), PAGE_SIZE)
        return [self.rows[start : start + PAGE_SIZE] for start in starts] or [[]]

    @cached_property
    def facets(self) -> dict[str, list[tuple[str, int]]]:
        """The choices of each filter that can tell rows apart, with their numbers of rows."""
        counts: dict[str, Counter[str]] = {}
        for row in self.rows:
            for name, values in row.facets.items():
                counts.setdefault(name, Counter()).update(values)
        return {
            name: sorted(choices.most_common(_MAX_CHOICES))
            for name, choices in sorted(counts.items())
            if choices and min(choices.values()) < len(self.rows)
        }


def facets(entry: Entry, *names: str) -> Facets:
    """Return the entry's values for those of the named filters for which it has any."""
    values: dict[str, Iterable[str | None]] = {
        "tag": entry.tags,
        "system": [entry.system],
        "kind": [entry.kind],
        "status": [entry.status],
        "type": [entry.type or labels.sort(entry)],
        "folder": labels.folders(entry),
        "agent": [entry.agent],
    }
    return {name: kept for name in names if (kept := list(filter(None, values[name])))}


def section_row(entry: Entry, group: str = "") -> Row:
    """Return an entry's row in the list of its own section."""
    return Row(entry, group, facets(entry, "folder", "status", "type", "agent", "tag"))


def newest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries by date and time, with the undated last."""
    return sorted(entries, key=lambda entry: (entry.date or "", entry.time), reverse=True)
