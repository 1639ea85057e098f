"""All history in one list, with a calendar of activity above it."""

from __future__ import annotations

import math
from calendar import monthrange
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output
from learnsite.site.parts import commit_changes, events, pagination
from learnsite.site.parts.commit_changes import News
from learnsite.site.parts.events import Event
from learnsite.site.parts.listings import Facets, Listing, Row, facets

_FILTERS = ("system", "kind", "agent", "tag")
_MAX_ROWS_OF_A_COMMIT = 10  # a commit that brings more events is one row
_MAX_MONTHS = 18
_TOP_LEVEL = 4
# The calendar ignores dates outside these years, which cannot be real.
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
    if not is_shown(site):
        return
    listing = Listing(
        section="timeline",
        make_rows=partial(_rows, site),
        layout="event",
        header="calendar",
        tools="range",
        make_extras=lambda: {"months": _calendar(site), "gap": _missing_history(site)},
    )
    yield from pagination.outputs(site, listing)


def is_shown(site: Context) -> bool:
    """Return whether there is anything on the timeline."""
    return is_dated(site) or any(_events(site))


def is_dated(site: Context) -> bool:
    """Return whether anything on the timeline has a date."""
    has_news = site.shows("timeline") and commit_changes.has_any(site.catalog)
    return has_news or any(event.date for event in _events(site))


def all_events(site: Context) -> list[Event | News]:
    """Return the timeline's events and commits, newest first. Within a day, commits come last."""
    if not site.shows("timeline"):
        return []
    found = events.newest_first(_events(site))
    sizes = Counter(event.commit for event in found if event.commit)
    crowded = {commit for commit, size in sizes.items() if size > _MAX_ROWS_OF_A_COMMIT}
    folded = (event for event in found if event.commit in crowded)
    both: list[Event | News] = [event for event in found if event.commit not in crowded]
    both += commit_changes.of(site.catalog, folded)
    return sorted(both, key=lambda item: item.date or "", reverse=True)


def _events(site: Context) -> Iterator[Event]:
    catalog = site.catalog
    for entry in catalog.entries if site.shows("timeline") else ():
        # Plain documents can count as history by the hundred, so their commits' rows list them.
        if KINDS[entry.kind].is_secondary and (entry in catalog.versions or not entry.date):
            continue
        yield from site.events_of(entry)


def _rows(site: Context) -> Iterator[Row]:
    for item in all_events(site):
        month = labels.month(item.date)
        if isinstance(item, News):
            yield Row(None, month, _facets_of(item), item=item, layout="commit")
        else:
            filters = facets(item.entry, *_FILTERS) | {"event": [item.verb] if item.verb else []}
            yield Row(item.entry, month, filters, item=item)


def _facets_of(commit_news: News) -> Facets:
    entries = [item.entry for item in commit_news.all_items if item.entry]
    return {
        "system": sorted({entry.system for entry in entries}),
        "kind": sorted({item.kind for item in commit_news.all_items}),
        "event": [verb for verb, _ in commit_news.by_verb],
    }


def _missing_history(site: Context) -> Problem | None:
    """Return the reason why git's history is missing, as in a shallow clone."""
    problems = () if site.catalog.history.commits else site.catalog.public_problems
    return next((problem for problem in problems if problem.code == "no-history"), None)


def _calendar(site: Context) -> list[Month]:
    """Return the calendar's months, which end with the newest month that has an event.

    They start with the earliest month that has an event, among the last `_MAX_MONTHS`.
    """
    dates = (event.date for event in all_events(site) if event.date)
    counts = Counter(day for day in dates if _FIRST_YEAR < day < _LAST_YEAR)
    if not counts:
        return []
    # Number the months from the year 0, so that `range` can step through them.
    numbers = {int(day[:4]) * 12 + int(day[5:7]) - 1 for day in counts}
    last = max(numbers)
    first = min(number for number in numbers if number > last - _MAX_MONTHS)
    busiest = max(_TOP_LEVEL, *counts.values())
    return [_month(number, counts, busiest) for number in range(first, last + 1)]


def _month(number: int, counts: Counter[str], busiest: int) -> Month:
    first = date(number // 12, number % 12 + 1, 1)
    weekday, length = monthrange(first.year, first.month)
    dates = (first.replace(day=day + 1).isoformat() for day in range(length))
    # Scale by the square root, or one busy day would leave all the others pale.
    days = [
        Day(day, counts[day], math.ceil(_TOP_LEVEL * math.sqrt(counts[day] / busiest)))
        for day in dates
    ]
    return Month(f"{first:%b %Y}", weekday, days)
