"""Combining a day's files from all tiers, so that each event is counted once.

A summary that learnsite writes has a `covers` field: the line count and hash of each file that it
summarises. Any other line in the day's files came later. So a late event is added to the count, and
a file left behind by a killed run is not counted twice.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from learnsite.systems.ledger.files import Files
from learnsite.systems.ledger.records import Located, Record, object_at, objects_at
from learnsite.systems.ledger.tally import Tally, count_in
from learnsite.systems.ledger.times import AFTER_ALL, BEFORE_ALL, day_of, is_ledger_day


class Summary(NamedTuple):
    """A compacted day, or one day's record in a snapshot."""

    record: Record
    path: str


@dataclass
class Day:
    """One day of the ledger: its summaries, and the event files that add to them."""

    date: str
    files: Files
    settled: Record | None = None  # its record in a snapshot, once its files have expired
    summaries: list[Summary] = field(default_factory=list)
    # For each event file, how many of its leading lines the summaries already count.
    skips: dict[str, int] = field(default_factory=dict)
    paths: list[str] = field(default_factory=list)  # its readable files
    covers: list[Record] = field(default_factory=list)  # their current line counts and hashes
    damaged: bool = False

    def events(self) -> Iterator[Located]:
        """Yield the events that no summary has counted."""
        return self.files.merged(self.skips)

    @cached_property
    def tally(self) -> Tally:
        tally = Tally()
        for record, path in self.summaries:
            tally.add_summary(record, path)
        return tally.add(self.events())

    @property
    def event_count(self) -> int:
        return self.tally.count


def read_snapshots(files: Files) -> dict[str, Record]:
    """Return the readable snapshots, keyed by their last day, oldest first."""
    return {
        end: record
        for end, path in sorted(files.snapshots.items())
        if (record := files.summary(path))
    }


def lines_of(snapshot: Record) -> dict[str, Record]:
    """Return a snapshot's record ("line") for each of its days, keyed by date."""
    return {
        date: line
        for date, line in object_at(snapshot, "days").items()
        if isinstance(line, dict) and is_ledger_day(date)
    }


def read_days(
    files: Files, snapshots: dict[str, Record], since: str = BEFORE_ALL, until: str = AFTER_ALL
) -> Iterator[Day]:
    """Yield the days from `since` to `until`, oldest first, including those only in a snapshot."""
    lines = {
        date: Summary(line, files.snapshots[end])
        for end, snapshot in snapshots.items()
        for date, line in lines_of(snapshot).items()
    }
    for date in sorted(files.dates | lines.keys()):
        if not since <= date <= until:
            continue
        line = lines.get(date)
        if line and date in files.dates and not line.record.get("settled"):
            line = None  # the day's own files still have all of its events
        yield _read_day(files, date, line)


def _read_day(files: Files, date: str, snapshot_line: Summary | None) -> Day:
    day = Day(date, files)
    if snapshot_line:
        day.settled = snapshot_line.record
        day.summaries.append(snapshot_line)

    covers = {}
    for tier in (files.daily, files.raw, files.compacted):
        if date not in tier:
            continue
        if cover := files.cover(tier[date]):
            covers[tier[date]] = cover
        else:
            day.damaged = True
    day.paths = list(covers)
    day.covers = list(covers.values())

    absorbed = objects_at(day.settled or {}, "covers")
    compacted = files.compacted.get(date, "")
    compacted_cover = covers.pop(compacted, None)  # only event files remain in `covers`
    if compacted_cover and compacted_cover not in absorbed:
        record = files.summary(compacted)
        if record is None:
            day.damaged = True
        elif record and not _is_redundant(files, record, covers):
            day.summaries.append(Summary(record, compacted))
            absorbed += objects_at(record, "covers")

    for path, cover in covers.items():
        day.skips[path] = _summarised_line_count(files, path, cover, absorbed)
    return day


def _is_redundant(files: Files, compacted: Record, paths: Collection[str]) -> bool:
    """Return whether the event files at `paths` contain every event of a compacted day.

    The original script writes no `covers`. Its summary is taken to be redundant if the files have
    at least as many events.
    """
    if "covers" in compacted:
        return False
    count = sum(1 for _ in files.merged(dict.fromkeys(paths, 0)))
    return count > 0 and count >= count_in(compacted)


def _summarised_line_count(files: Files, path: str, cover: Record, absorbed: list[Record]) -> int:
    """Return how many leading lines of a file a summary already counts."""
    lengths = {
        earlier["lines"]
        for earlier in absorbed
        if type(earlier.get("lines")) is int and 0 < earlier["lines"] <= cover["lines"]
    }
    for length in sorted(lengths, reverse=True):
        start = cover if length == cover["lines"] else files.cover(path, length)
        if start in absorbed:
            return int(length)
    return 0


class CountedDay(Protocol):
    """The attributes of a day that are needed to check an aggregate's count."""

    @property
    def date(self) -> str: ...

    @property
    def damaged(self) -> bool: ...

    @property
    def event_count(self) -> int: ...


class StatedCount(NamedTuple):
    """The event count that an aggregate states, and the dates of its source files."""

    event_count: int
    dates: frozenset[str]

    @classmethod
    def of(cls, aggregate: Record) -> StatedCount:
        named = aggregate.get("source_artifacts")
        paths = named if isinstance(named, list) else []
        dates = frozenset(day_of(str(path).rpartition("/")[2]) for path in paths)
        return cls(count_in(aggregate), dates)

    def is_made_from(self, dates: Collection[str]) -> bool:
        """Return whether the aggregate lists source files, and all of them are for these dates."""
        return bool(self.dates) and self.dates.issubset(dates)

    def is_inflated(self, days: Sequence[CountedDay]) -> bool:
        """Return whether the aggregate counts more events than its days have.

        The original script counts a day twice if it has both a raw file and a daily copy.
        """
        if not self.is_made_from([day.date for day in days if not day.damaged]):
            return False
        return sum(day.event_count for day in days) < self.event_count
