"""A day across the tiers, with each event counted once.

A summary of ours lists, in `covers`, the lines it has absorbed. Whatever else the day's files hold came later. So a
late event adds up, and a file that a killed run left behind does not count twice.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from learnsite.systems.ledger.files import Files, Placed, Record, is_ledger_day
from learnsite.systems.ledger.tally import Tally, part, parts


@dataclass
class Day:
    date: str
    files: Files
    settled: Record | None = None  # its line in a snapshot, once its files have expired
    summaries: list[tuple[Record, str]] = field(default_factory=list)
    skips: dict[str, int] = field(
        default_factory=dict
    )  # each file of events, and how many lines are summarised
    covers: list[Record] = field(default_factory=list)  # of its readable files, as they are now
    paths: list[str] = field(default_factory=list)
    damaged: bool = False

    def events(self) -> Iterator[Placed]:
        """Those that no summary holds."""
        return self.files.merged(self.skips)

    @cached_property
    def tally(self) -> Tally:
        tally = Tally()
        for record, path in self.summaries:
            tally.add_summary(record, path)
        return tally.add(self.events())


def read_day(files: Files, date: str, settled: tuple[Record, str] | None) -> Day:
    day = Day(date, files, settled and settled[0], [settled] if settled else [])
    covers = {}
    for path in filter(
        None, (files.daily.get(date), files.raw.get(date), files.compacted.get(date))
    ):
        cover = files.cover(path)
        day.damaged |= cover is None
        if cover:
            covers[path] = cover
    day.paths, day.covers = list(covers), list(covers.values())
    absorbed = parts(day.settled or {}, "covers")
    path = files.compacted.get(date, "")
    if path in covers and covers.pop(path) not in absorbed:
        record = files.summary(path)
        day.damaged |= record is None
        # The original script's summary lists nothing; files that know of as many events are the whole day.
        whole = (
            record
            and "covers" not in record
            and Tally().add(files.merged(dict.fromkeys(covers, 0))).count
        )
        if record and not (whole and whole >= Tally().add_summary(record, path).count):
            day.summaries.append((record, path))
            absorbed += parts(record, "covers")
    for path, cover in covers.items():
        counts = {
            old["lines"]
            for old in absorbed
            if type(old.get("lines")) is int and 0 < old["lines"] <= cover["lines"]
        }
        day.skips[path] = max(
            (
                n
                for n in counts
                if (cover if n == cover["lines"] else files.cover(path, n)) in absorbed
            ),
            default=0,
        )
    return day


def snapshots(files: Files) -> dict[str, Record]:
    return {
        end: record
        for end, path in sorted(files.snapshots.items())
        if (record := files.summary(path))
    }


def read_days(
    files: Files, weeks: dict[str, Record], since: str = "", until: str = "9"
) -> Iterator[Day]:
    """Oldest first, those known only from a snapshot included."""
    noted = {
        date: (record, files.snapshots[end])
        for end, week in weeks.items()
        for date, record in part(week, "days").items()
        if isinstance(record, dict) and is_ledger_day(date)
    }
    for date in sorted({*files.raw, *files.daily, *files.compacted, *noted}):
        has_files = date in files.raw or date in files.daily or date in files.compacted
        if since <= date <= until:
            stands = date in noted and (noted[date][0].get("settled") or not has_files)
            yield read_day(files, date, noted[date] if stands else None)


def made_from(aggregate: Record, dates: Collection[str]) -> bool:
    """Return whether an aggregate names its files, and each is of one of these days."""
    named = aggregate.get("source_artifacts")
    sources = (
        [str(path).rpartition("/")[2][:10] for path in named] if isinstance(named, list) else []
    )
    return bool(sources) and all(date in dates for date in sources)


def inflates(aggregate: Record, days: list[Day]) -> bool:
    """Return whether it counts more than its days hold. The original script counts a raw day's daily copy too."""
    if not made_from(aggregate, [day.date for day in days if not day.damaged]):
        return False
    return sum(day.tally.count for day in days) < Tally().add_summary(aggregate, "").count
