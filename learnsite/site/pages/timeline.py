"""All history in one list, with a calendar of activity above it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels, list_pages
from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row, facets, newest_first
from learnsite.site.page import Output

_CALENDAR_WEEKS = 53
_DAYS_IN_A_WEEK = 7
_TOP_LEVEL = 4
# A date beyond these years is no real one, and the year before it may not exist.
_FIRST_YEAR = "1900"
_LAST_YEAR = "9000"


@dataclass(frozen=True)
class Day:
    date: str
    count: int
    level: int  # its shade, from 0 to _TOP_LEVEL


def outputs(site: Context) -> Iterator[Output]:
    if not any(events(site)):
        return
    listing = Listing(
        section="timeline",
        make_rows=partial(_rows, site),
        layout="mixed",
        header="calendar",
        make_extras=lambda: {"weeks": _calendar(site)},
    )
    yield from list_pages.outputs(site, listing)


def events(site: Context) -> Iterator[Entry]:
    """Yield the entries on the timeline, in the catalog's order."""
    if site.shows("timeline"):
        yield from filter(_is_event, site.catalog.entries)


def _is_event(entry: Entry) -> bool:
    """A ticket stands for its documents, and a day for the summaries that cover it."""
    if entry.layer != "history" or KINDS[entry.kind].is_attachment:
        return False
    return not isinstance(entry.details, LedgerPeriod) or entry.details.counted


def _rows(site: Context) -> Iterator[Row]:
    for entry in newest_first(events(site)):
        yield Row(entry, labels.month(entry.date), facets(entry, "system", "kind", "agent", "tag"))


def _calendar(site: Context) -> list[list[Day]]:
    """Return the year up to the newest entry, as weeks from Monday."""
    dates = (entry.date for entry in events(site) if entry.date)
    counts = Counter(day for day in dates if _FIRST_YEAR < day < _LAST_YEAR)
    if not counts:
        return []
    last = date.fromisoformat(max(counts))
    first = last - timedelta(days=last.weekday(), weeks=_CALENDAR_WEEKS - 1)
    busiest = max(_TOP_LEVEL, *counts.values())
    days = []
    for offset in range((last - first).days + 1):
        day = (first + timedelta(days=offset)).isoformat()
        days.append(Day(day, counts[day], level=math.ceil(_TOP_LEVEL * counts[day] / busiest)))
    mondays = range(0, len(days), _DAYS_IN_A_WEEK)
    return [days[monday : monday + _DAYS_IN_A_WEEK] for monday in mondays]
