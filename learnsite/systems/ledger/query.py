"""Events across all tiers, in order of time and in bounded memory."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from learnsite.errors import LearnsiteError
from learnsite.systems.ledger.days import read_days, snapshots
from learnsite.systems.ledger.files import Files, Record
from learnsite.systems.ledger.summaries import week_start
from learnsite.systems.ledger.tally import parts, utc, word


@dataclass
class Query:
    since: str = ""
    until: str = "9"
    tracks: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    commits: dict[str, str] | None = None  # by their first seven digits
    notes: list[str] = field(default_factory=list)  # where the answer comes from a summary

    def _wants(self, event: Record) -> bool:
        if (self.tracks and event.get("context_track") not in self.tracks) or (
            self.types and event.get("event_type") not in self.types
        ):
            return False
        if self.commits is None:
            return True
        names = [word(event, key) for key in ("checkpoint_ref", "commit_ref", "delta_link_id")]
        names.append(word(event, "checkpoint_range").rpartition("..")[2])
        return any(name and self.commits.get(name[:7], "").startswith(name) for name in names)

    def _candidates(self, files: Files) -> Iterator[tuple[Record, str]]:
        whole = set()
        for day in read_days(files, snapshots(files), self.since[:10], self.until[:10]):
            whole.update([day.date] if day.paths and not day.settled else [])
            for record, path in day.summaries:
                samples = parts(record, "sample_events")
                held = f"{len(samples)} of its {record.get('event_count')} events"
                self.notes.append(f"{day.date} comes from {path}, which holds {held}.")
                yield from ((event | {"from_summary": path}, day.date) for event in samples)
            yield from ((event, day.date) for event, *_ in day.events())
        for end, path in sorted(files.aggregates.items(), reverse=True):
            week = (
                files.summary(path)
                if week_start(end) <= self.until and end >= self.since[:10]
                else None
            )
            items = [
                item
                for item in parts(week or {}, "context_dense_chains")
                if word(item, "ts_utc")[:10] not in whole
            ]
            if items:
                self.notes.append(
                    f"Days up to {end} come from {path}, which keeps only telling events, without their text."
                )
            yield from ((item | {"from_summary": path}, end) for item in items)
            whole.update(word(item, "ts_utc")[:10] for item in items)  # windows may overlap

    def run(self, files: Files) -> Iterator[str]:
        """Each event as JSON. SQLite sorts them in a temporary file."""
        timed = (
            (utc(word(event, "ts_utc")) or f"{day}T00:00:00Z", event)
            for event, day in self._candidates(files)
        )
        rows = (
            (time, json.dumps(event))
            for time, event in timed
            if self.since <= time <= self.until and self._wants(event)
        )
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE events (time, event)")
            try:
                database.executemany("INSERT INTO events VALUES (?, ?)", rows)
                yield from (
                    event
                    for (event,) in database.execute(
                        "SELECT event FROM events ORDER BY time, rowid"
                    )
                )
            except sqlite3.OperationalError as error:
                raise LearnsiteError(
                    f"Cannot sort the events in the temporary folder: {error}."
                ) from None
