"""The ledger by week: trends above its list, and a page for each week's chains."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from learnsite.catalog.addresses import free_page
from learnsite.model.details import Event, LedgerPeriod, chains
from learnsite.model.entry import Entry
from learnsite.site.context import Context
from learnsite.site.listings import monday
from learnsite.site.page import Page, index_file

_SHOWN_REFLECTIONS = 200


@dataclass
class Week:
    start: str
    page: str
    count: int = 0
    tracks: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    events: list[tuple[Entry, Event]] = field(
        default_factory=list
    )  # those that are still known one by one
    entries: list[Entry] = field(default_factory=list)

    @property
    def rework(self) -> int | None:
        """The percentage of outcomes that were reworked or reverted."""
        total = self.outcomes.total()
        return (
            round(100 * (self.outcomes["reworked"] + self.outcomes["reverted"]) / total)
            if total
            else None
        )


def weeks(site: Context) -> list[Week]:
    """Oldest first. An aggregate adds only the counts and the events that no day supplies."""
    found: dict[str, Week] = {}
    periods = [
        (entry, entry.details)
        for entry in site.by_section["ledger"]
        if isinstance(entry.details, LedgerPeriod)
    ]
    listed = {period.start for entry, period in periods if entry.type in ("day", "compacted")}
    for entry, period in periods:
        start = monday(period.end)
        week = found.setdefault(
            start, Week(start, free_page(f"{site.pages['ledger']}/week-{start}", start, site.taken))
        )
        week.entries.append(entry)
        if period.counted:
            week.count += period.count
            week.tracks.update(period.by_track)
            week.outcomes.update(period.outcomes)
        events = [
            event
            for event in period.events
            if entry.type != "aggregate" or event.time[:10] not in listed
        ]
        listed.update(event.time[:10] for event in events)
        week.events += [(entry, event) for event in events]
    return [week for _, week in sorted(found.items()) if week.count]


def page(site: Context, week: Week) -> Page:
    def render() -> str:
        events = sorted(week.events, key=lambda pair: pair[1].time)
        done = [pair for pair in events if pair[1].track != "reflection"]
        linked = [
            [done[index] for index in chain]
            for chain in chains([(e.session, e.type, e.outcome) for _, e in done])
        ]
        concluded = [pair for pair in events if pair[1].track == "reflection"][:_SHOWN_REFLECTIONS]
        return site.render(
            "ledger-week", site.here(week.page), week=week, chains=linked, reflections=concluded
        )

    return Page(index_file(week.page), f"Week of {week.start}", render, "ledger")
