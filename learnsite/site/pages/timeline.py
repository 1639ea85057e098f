"""All history in one list, with a calendar of activity above it."""

from __future__ import annotations

import math
from calendar import monthrange
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from learnsite.site import events, labels, list_pages
from learnsite.site.context import Context
from learnsite.site.events import Event
from learnsite.site.listings import Listing, Row, facets
from learnsite.site.page import Output

_MAX_MONTHS = 18
_TOP_LEVEL = 4
# A date beyond these years is no real one.
_FIRST_YEAR = "1900"
_LAST_YEAR = "9000"


class Day(NamedTuple):
    date: str
    events: int
    level: int  # its shade, from 0 to _TOP_LEVEL


class Month(NamedTuple):
    label: str
    weekday: int  # of its first day, from 0 for Monday
    days: list[Day]


def outputs(site: Context) -> Iterator[Output]:
    if not any(happened(site)):
        return
    listing = Listing(
        section="timeline",
        make_rows=partial(_rows, site),
        layout="event",
        header="calendar",
        tools="range",
        make_extras=lambda: {"months": _calendar(site)},
    )
    yield from list_pages.outputs(site, listing)


def happened(site: Context) -> Iterator[Event]:
    """Yield the events on the timeline, in the catalog's order."""
    for entry in site.catalog.entries if site.shows("timeline") else ():
        yield from events.of(entry)


def _rows(site: Context) -> Iterator[Row]:
    for event in events.newest_first(happened(site)):
        filters = facets(event.entry, "system", "kind", "agent", "tag")
        filters["event"] = [event.verb] if event.verb else []
        yield Row(event.entry, labels.month(event.date), filters, item=event)


def _calendar(site: Context) -> list[Month]:
    """Return the last months, from the first of them that has an event to the newest."""
    dates = (event.date for event in happened(site) if event.date)
    counts = Counter(day for day in dates if _FIRST_YEAR < day < _LAST_YEAR)
    if not counts:
        return []
    # Months are counted from the year 0, so that they are a range.
    numbers = {int(day[:4]) * 12 + int(day[5:7]) - 1 for day in counts}
    last = max(numbers)
    first = min(number for number in numbers if number > last - _MAX_MONTHS)
    busiest = max(_TOP_LEVEL, *counts.values())
    return [_month(number, counts, busiest) for number in range(first, last + 1)]


def _month(number: int, counts: Counter[str], busiest: int) -> Month:
    first = date(number // 12, number % 12 + 1, 1)
    weekday, length = monthrange(first.year, first.month)
    dates = (first.replace(day=day + 1).isoformat() for day in range(length))
    # By the square root, or one busy day would leave all the others pale.
    days = [
        Day(day, counts[day], math.ceil(_TOP_LEVEL * math.sqrt(counts[day] / busiest)))
        for day in dates
    ]
    return Month(f"{first:%b %Y}", weekday, days)
