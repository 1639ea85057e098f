"""Planning the ledger's maintenance: rotating, summarising and pruning its files.

Each file is written before the one that it replaces is deleted, and the plan depends only on what
the files contain. So a run that was killed can simply be repeated.
"""

from __future__ import annotations

import gzip
import json
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from learnsite.edits.byte_draft import ByteDraft
from learnsite.model.edit import Delete, Write
from learnsite.source.tree import Tree
from learnsite.systems.ledger import summaries
from learnsite.systems.ledger.days import Day, StatedCount, read_days, read_snapshots
from learnsite.systems.ledger.files import Files
from learnsite.systems.ledger.listing import list_files
from learnsite.systems.ledger.records import (
    MAX_PACKED_BYTES,
    Record,
    encoded,
    object_at,
    packed,
    with_storage,
)
from learnsite.systems.ledger.tally import Tally, count_in
from learnsite.systems.ledger.times import week_end, week_start
from learnsite.text import numbers

RAW_DAYS = 7  # how long a raw day is kept
DAILY_DAYS = 35  # how long a compressed or compacted day is kept
AGGREGATES = 4  # how many aggregates are kept
EXTENSION_DAYS = 30  # how long an extended raw retention stays in effect


class Extension(NamedTuple):
    """A request to keep raw days for longer."""

    raw_days: int
    reason: str


def edits(
    tree: Tree, folder: str, today: date, extension: Extension | None
) -> list[Write | Delete]:
    """Return the writes and deletions that maintain a ledger, in an order that loses no data."""
    maintenance = _Maintenance(tree, folder, today)
    raw_days = maintenance.raw_retention(extension)
    maintenance.rotate()
    maintenance.summarise_and_prune(raw_days)
    return maintenance.draft.edits()


class _Maintenance:
    """The steps of one plan. Each step sees the files as the earlier steps will leave them."""

    def __init__(self, tree: Tree, folder: str, today: date) -> None:
        self.draft = ByteDraft(tree.source)
        self._tree = tree
        self._folder = folder
        self._today = today

    def _list_files(self) -> Files:
        listed = list_files(self._tree, self._folder, self.draft)
        return Files(listed, self.draft, self._tree)

    def _age(self, day: str) -> int:
        return (self._today - date.fromisoformat(day)).days

    def _prune(self, files: Files, path: str | None) -> None:
        if path and path not in files.flawed:
            self.draft.delete(path)

    def raw_retention(self, extension: Extension | None) -> int:
        """Save `extension`, if given, and return how many days raw files are kept."""
        path = f"{self._folder}/retention.json"
        policy = self._tree.json(self._tree.find("", path))
        if extension:
            policy = {
                "version": 1,
                "raw_days": extension.raw_days,
                "reason": extension.reason,
                "until": (self._today + timedelta(days=EXTENSION_DAYS)).isoformat(),
            }
            self.draft.write(path, encoded(policy))
        if str(policy.get("until")) < self._today.isoformat():
            return RAW_DAYS
        return max(RAW_DAYS, min(numbers.whole(policy.get("raw_days")), DAILY_DAYS))

    # Days

    def rotate(self) -> None:
        """Give each recent past day one file in `daily`: all of its events, or else a summary."""
        files = self._list_files()
        for day in read_days(files, read_snapshots(files)):
            is_due = 0 < self._age(day.date) <= DAILY_DAYS
            if is_due and day.paths and not day.damaged and not day.settled:
                self._rotate_day(files, day)

    def _rotate_day(self, files: Files, day: Day) -> None:
        daily = files.daily.get(day.date)
        compacted = files.compacted.get(day.date)
        if daily and day.paths == [daily] and self._tree.source.size(daily) <= MAX_PACKED_BYTES:
            return
        has_new_events = next(day.events(), None) is not None
        if daily:
            files.find_flaws(daily)  # a torn line must be known before its file is replaced
            if daily in files.flawed:
                return

        stem = f"{self._folder}/daily/{day.date}"
        if not day.summaries:
            path = daily or f"{stem}.ndjson.gz"
            data = packed(encoded(with_storage(located.event, path)) for located in day.events())
            if data:
                self.draft.write(path, data)
                self._prune(files, compacted)
                return
        if has_new_events:
            path = compacted or f"{stem}.compacted.json.gz"
            self.draft.write(path, summaries.compacted(day, path))
        self._prune(files, daily)

    def _expired_files(self, files: Files, day: Day, raw_days: int) -> list[str]:
        """Return the day's files that are past their retention."""
        if day.damaged:
            return []
        age = self._age(day.date)
        raw = files.raw.get(day.date)
        is_rotated = len(day.paths) > 1 and files.daily.get(day.date) not in files.flawed
        if age > DAILY_DAYS:
            expired = day.paths
        elif raw and age > raw_days and is_rotated:
            expired = [raw]
        else:
            return []
        if raw:
            files.find_flaws(raw)  # the lines that a summary covers have not been parsed yet
        return expired

    # Weeks

    def summarise_and_prune(self, raw_days: int) -> None:
        """Write the aggregates and snapshots, and then delete what has expired."""
        files = self._list_files()
        snapshots = read_snapshots(files)
        kept_ends = self._ends_of_kept_aggregates(files)
        for end in sorted(files.aggregates.keys() & kept_ends):
            self._correct_aggregate(files, end, snapshots)

        yesterday = (self._today - timedelta(days=1)).isoformat()
        past_days = read_days(files, snapshots, until=yesterday)
        previous = None
        expired = []
        for end, group in groupby(past_days, key=lambda day: week_end(day.date)):
            days = list(group)
            if end in kept_ends and self._age(end) > 0:
                self._write_aggregate(files, end, days)
            if end in files.snapshots and end not in snapshots:
                continue  # the week's snapshot is unreadable, so its days' files must stay
            snapshots[end] = self._write_snapshot(files, end, days, snapshots.get(end), previous)
            previous = snapshots[end]
            for day in days:
                expired += self._expired_files(files, day, raw_days)

        for path in expired:
            self._prune(files, path)
        for end in sorted(files.aggregates.keys() - kept_ends):
            self._retire_aggregate(files, end, snapshots)

    def _ends_of_kept_aggregates(self, files: Files) -> set[str]:
        ends = {week_end(day) for day in files.dates}
        finished = {end for end in ends if self._age(end) > 0}
        return set(sorted(finished | files.aggregates.keys())[-AGGREGATES:])

    def _write_aggregate(self, files: Files, end: str, days: list[Day]) -> None:
        path = files.aggregates.get(end) or f"{self._folder}/aggregates/{end}_7d.json.gz"
        existing = files.summary(files.aggregates.get(end))
        if path in files.flawed:
            return
        if existing and any(day.settled or day.damaged for day in days):
            return
        if count_in(existing or {}) > sum(day.event_count for day in days):
            return  # the existing aggregate counts days whose files are gone
        data = summaries.aggregate(end, days, path, existing)
        # Compare the content: gzip's bytes differ between Python versions and platforms.
        if json.loads(gzip.decompress(data)) != existing:
            self.draft.write(path, data)

    def _correct_aggregate(self, files: Files, end: str, snapshots: dict[str, Record]) -> None:
        """Rebuild an aggregate that the original script overcounted. It may end on any weekday."""
        path = files.aggregates[end]
        existing = files.summary(path) or {}
        days = list(read_days(files, snapshots, week_start(end), end))
        if StatedCount.of(existing).is_inflated(days):
            self.draft.write(path, summaries.aggregate(end, days, path, existing))

    def _retire_aggregate(self, files: Files, end: str, snapshots: dict[str, Record]) -> None:
        """Delete an aggregate, first saving its counts if the snapshots lack them.

        An aggregate from the original script may be the only remaining record of its days.
        """
        path = files.aggregates[end]
        aggregate = files.summary(path)
        if aggregate is None:
            return
        start = week_start(end)
        lines = {
            day: line
            for snapshot in snapshots.values()
            for day, line in object_at(snapshot, "days").items()
            if start <= day <= end
        }
        in_snapshots = sum(numbers.whole(line.get("event_count")) for line in lines.values())
        stated = StatedCount.of(aggregate)
        if in_snapshots < stated.event_count and not stated.is_made_from(lines):
            successor = f"{self._folder}/snapshots/{end}_aggregate.json"
            tally = Tally().add_summary(aggregate, path)
            self.draft.write(successor, summaries.retired_aggregate(end, tally, successor))
        self._prune(files, path)

    def _write_snapshot(
        self,
        files: Files,
        end: str,
        days: list[Day],
        existing: Record | None,
        previous: Record | None,
    ) -> Record:
        """Write and return a week's snapshot.

        `existing` is this week's snapshot so far, and `previous` is the preceding week's.
        """
        lines = dict(object_at(existing or {}, "days"))
        for day in days:
            is_unchanged = day.settled and day.event_count == day.settled.get("event_count")
            if day.date in lines and (day.damaged or is_unchanged):
                continue
            expires = self._age(day.date) > DAILY_DAYS and not day.damaged
            lines[day.date] = summaries.day_line(day, settled=bool(day.settled) or expires)
        path = files.snapshots.get(end) or f"{self._folder}/snapshots/{end}_7d.json"
        snapshot = summaries.snapshot(end, lines, previous, path)
        self.draft.write(path, (json.dumps(snapshot, indent=1, sort_keys=True) + "\n").encode())
        return snapshot
