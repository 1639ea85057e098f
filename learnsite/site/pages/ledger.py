"""The ledger's pages: a list by week with trends above it, and a page for each week."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial

from learnsite.catalog.addresses import free_page
from learnsite.model.details import Event, LedgerPeriod, chains
from learnsite.model.entry import Entry
from learnsite.site.context import Context
from learnsite.site.page import Output, Page, index_file, top_folder
from learnsite.site.parts import pagination
from learnsite.site.parts.listings import Listing, Row, newest_first, section_row
from learnsite.text.strings import count

_DAY_TYPES = ("day", "compacted")
_SUMMARY_TYPES = ("aggregate", "snapshot")
_DAY_LENGTH = len("2026-01-31")
_DAYS_IN_A_WEEK = 7
_SHOWN_REFLECTIONS = 200


@dataclass
class Week:
    """The ledger's totals and events for one week, which starts on a Monday."""

    start: str
    page: str
    count: int = 0
    tracks: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    # The events that the ledger still records individually, and not only as counts.
    events: list[tuple[Entry, Event]] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    days: set[str] = field(default_factory=set)  # the days that the counts cover
    missing_days: list[str] = field(default_factory=list)
    has_sampled_outcomes: bool = False

    @property
    def rework(self) -> int | None:
        """The percentage of outcomes that were reworked or reverted."""
        total = self.outcomes.total()
        if not total:
            return None
        return round(100 * (self.outcomes["reworked"] + self.outcomes["reverted"]) / total)


def outputs(site: Context) -> Iterator[Output]:
    entries = site.by_section.get("ledger")
    if not entries:
        return
    weeks = _weeks(site, entries)
    listing = Listing(
        section="ledger",
        make_rows=partial(_rows, entries),
        layout="ledger",
        columns=("Period", "Events", "Execution", "Reflection", "Outcomes"),
        header="ledger-trends" if weeks else "",
        make_extras=lambda: {"weeks": weeks},
    )
    yield from pagination.outputs(site, listing)
    for week in weeks:
        render = partial(_week_html, site, week)
        yield Page(index_file(week.page), f"Week of {week.start}", render, "ledger")


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if top_folder(folder) == site.pages["ledger"]:
        yield from outputs(site)


def _day(text: str) -> str:
    """Return the date at the start of a timestamp or of an entry's key."""
    return text[:_DAY_LENGTH]


def _monday(day: str) -> str:
    found = date.fromisoformat(day)
    return (found - timedelta(days=found.weekday())).isoformat()


def _rows(entries: list[Entry]) -> Iterator[Row]:
    """Yield the days under their weeks, and then the summaries."""
    entries = newest_first(entries)
    days = {entry: _monday(_day(entry.key)) for entry in entries if entry.type in _DAY_TYPES}
    events_by_week = Counter[str]()
    for entry, monday in days.items():
        if isinstance(entry.details, LedgerPeriod):
            events_by_week[monday] += entry.details.count
    for entry, monday in days.items():
        yield section_row(entry, f"Week of {monday} · {count(events_by_week[monday], 'event')}")
    for entry in entries:
        if entry.type in _SUMMARY_TYPES:
            yield section_row(entry, "Summaries")


def _weeks(site: Context, entries: list[Entry]) -> list[Week]:
    """Return the weeks that have events, oldest first.

    An aggregate adds only the counts and events that the daily entries do not already supply.
    """
    periods = {entry: entry.details for entry in entries if isinstance(entry.details, LedgerPeriod)}
    listed_days = {period.start for entry, period in periods.items() if entry.type in _DAY_TYPES}
    weeks: dict[str, Week] = {}
    for entry, period in periods.items():
        start = _monday(period.end)
        page = free_page(f"{site.pages['ledger']}/week-{start}", start, site.taken)
        week = weeks.setdefault(start, Week(start, page))
        week.entries.append(entry)
        if period.counted:
            week.count += period.count
            week.tracks.update(period.by_track)
            week.outcomes.update(period.outcomes)
            week.days.update(_days(period.start, period.end))
            week.has_sampled_outcomes |= period.has_sampled_outcomes
        events = period.events
        if entry.type == "aggregate":
            events = [event for event in events if _day(event.time) not in listed_days]
        listed_days.update(_day(event.time) for event in events)
        week.events += [(entry, event) for event in events]
    _set_missing_days(list(weeks.values()))
    return [week for _, week in sorted(weeks.items()) if week.count]


def _days(first: str, last: str) -> list[str]:
    """Return the dates from `first` to `last` inclusive, but at most seven."""
    start = date.fromisoformat(first)
    length = min((date.fromisoformat(last) - start).days + 1, _DAYS_IN_A_WEEK)
    return [(start + timedelta(days=offset)).isoformat() for offset in range(length)]


def _set_missing_days(weeks: list[Week]) -> None:
    """Set each week's `missing_days`. Days after the ledger's last day do not count as missing."""
    known = {day for week in weeks for day in week.days}
    for week in weeks if known else ():
        week.missing_days = [day for day in _days(week.start, max(known)) if day not in known]


def _week_html(site: Context, week: Week) -> str:
    events = sorted(week.events, key=lambda pair: pair[1].time)
    done = [(entry, event) for entry, event in events if event.track != "reflection"]
    reflections = [(entry, event) for entry, event in events if event.track == "reflection"]
    steps = [(event.session, event.type, event.outcome) for _, event in done]
    return site.render(
        "ledger-week",
        site.here(week.page),
        week=week,
        chains=[[done[index] for index in chain] for chain in chains(steps)],
        reflections=reflections[:_SHOWN_REFLECTIONS],
    )
