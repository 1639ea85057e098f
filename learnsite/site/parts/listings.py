"""The data of a list page: its rows, their group headings, and the filters (facets)."""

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
    group: str = ""  # the heading that the row is listed under
    facets: Facets = field(default_factory=dict)
    item: object = None  # what the row shows, if that is not just the entry
    layout: str = ""  # the row's template, if it differs from the listing's


@dataclass
class Listing:
    """A list or table of rows, which may span several pages.

    The rows are built on first use, so the first page's path and title are available without them.
    """

    section: str
    make_rows: Callable[[], Iterable[Row]]
    layout: str = "list"  # the name of the row template in learnsite/rows/
    columns: tuple[str, ...] = ()  # column headings; if given, the rows form a table
    folder: str = ""  # defaults to the section's folder
    custom_label: labels.Label | None = None  # defaults to the section's title and intro
    header: str = ""  # the template shown above the rows
    footer: str = ""  # the template shown below the rows
    tools: str = ""  # the template for further controls beside the filters
    make_extras: Callable[[], Mapping[str, object]] = dict  # data for the header and footer

    @property
    def label(self) -> labels.Label:
        return self.custom_label or labels.SECTIONS[self.section]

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
        """Each filter's choices with their row counts, omitting filters that exclude no row."""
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
    """Return the entry's values for the named filters, omitting filters with no value."""
    values: dict[str, Iterable[str | None]] = {
        "tag": entry.tags,
        "system": [entry.system],
        "kind": [entry.kind],
        "layer": [labels.layer(entry)],
        "status": [entry.status],
        "type": [entry.type or labels.sort(entry)],
        "folder": labels.folders(entry),
        "agent": [entry.agent],
    }
    return {name: kept for name in names if (kept := list(filter(None, values[name])))}


def section_row(entry: Entry, group: str = "") -> Row:
    """Return an entry's row in the list of its own section."""
    return Row(entry, group, facets(entry, "layer", "folder", "status", "type", "agent", "tag"))


def newest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries by date and time, with the undated last."""
    return sorted(entries, key=lambda entry: (entry.date or "", entry.time), reverse=True)
