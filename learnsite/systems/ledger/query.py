"""Querying events across all tiers, in time order and with bounded memory."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from learnsite.errors import LearnsiteError
from learnsite.systems.ledger.days import Day, read_days, read_snapshots
from learnsite.systems.ledger.files import Files
from learnsite.systems.ledger.records import Record, objects_at, text_at
from learnsite.systems.ledger.times import AFTER_ALL, BEFORE_ALL, day_of, utc, week_start

_SHORT_HASH_LENGTH = 7


class Commits:
    """A set of commits, which events may refer to by abbreviated hashes."""

    def __init__(self, hashes: Iterable[str]) -> None:
        self._by_short_hash = {full[:_SHORT_HASH_LENGTH]: full for full in hashes}

    def are_named_by(self, event: Record) -> bool:
        names = [text_at(event, key) for key in ("checkpoint_ref", "commit_ref", "delta_link_id")]
        names.append(text_at(event, "checkpoint_range").rpartition("..")[2])
        return any(self._includes(name) for name in names if name)

    def _includes(self, name: str) -> bool:
        return self._by_short_hash.get(name[:_SHORT_HASH_LENGTH], "").startswith(name)


@dataclass
class Query:
    """The filters that select events. A filter left at its default matches every event."""

    since: str = BEFORE_ALL
    until: str = AFTER_ALL
    tracks: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    commits: Commits | None = None
    notes: list[str] = field(default_factory=list)  # remarks on results that come from summaries

    def run(self, files: Files) -> Iterator[str]:
        """Yield each wanted event as JSON, oldest first. SQLite sorts them in a temporary file."""
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE events (time, event)")
            try:
                database.executemany("INSERT INTO events VALUES (?, ?)", self._rows(files))
                for (event,) in database.execute("SELECT event FROM events ORDER BY time, rowid"):
                    yield event
            except sqlite3.OperationalError as error:
                message = f"Cannot sort the events in the temporary folder: {error}."
                raise LearnsiteError(message) from None

    def _rows(self, files: Files) -> Iterator[tuple[str, str]]:
        for event, date in self._candidates(files):
            time = utc(text_at(event, "ts_utc")) or f"{date}T00:00:00Z"
            if self.since <= time <= self.until and self._wants(event):
                yield time, json.dumps(event)

    def _wants(self, event: Record) -> bool:
        if self.tracks and event.get("context_track") not in self.tracks:
            return False
        if self.types and event.get("event_type") not in self.types:
            return False
        return self.commits is None or self.commits.are_named_by(event)

    def _candidates(self, files: Files) -> Iterator[tuple[Record, str]]:
        """Yield the events of the wanted days, each with the day of its file."""
        answered: set[str] = set()  # the days for which no aggregate is needed
        for day in read_days(files, read_snapshots(files), day_of(self.since), day_of(self.until)):
            if day.paths and not day.settled:
                answered.add(day.date)
            for event in self._events_of_day(day):
                yield event, day.date
        for end, path in sorted(files.aggregates.items(), reverse=True):
            if week_start(end) <= self.until and end >= day_of(self.since):
                for event in self._events_of_aggregate(files, end, path, answered):
                    yield event, end

    def _events_of_day(self, day: Day) -> Iterator[Record]:
        for record, path in day.summaries:
            samples = objects_at(record, "sample_events")
            held = f"{len(samples)} of its {record.get('event_count')} events"
            self.notes.append(f"{day.date} comes from {path}, which holds {held}.")
            for event in samples:
                yield event | {"from_summary": path}
        for located in day.events():
            yield located.event

    def _events_of_aggregate(
        self, files: Files, end: str, path: str, answered: set[str]
    ) -> list[Record]:
        """Return an aggregate's events on days not yet in `answered`, and add those days to it."""
        listed = objects_at(files.summary(path) or {}, "context_dense_chains")
        events = [event for event in listed if _date_of(event) not in answered]
        if events:
            self.notes.append(
                f"Days up to {end} come from {path}, "
                "which keeps only telling events, without their text."
            )
        answered.update(map(_date_of, events))  # aggregates may overlap
        return [event | {"from_summary": path} for event in events]


def _date_of(event: Record) -> str:
    return day_of(text_at(event, "ts_utc"))
