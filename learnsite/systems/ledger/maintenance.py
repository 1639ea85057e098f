"""Rotating, summarising and pruning. Each step reads what is on disk, so a run that was killed can just be repeated."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby

from learnsite.edits import writes
from learnsite.model.problem import Refusal
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.ledger import summaries
from learnsite.systems.ledger.days import Day, inflates, made_from, read_days, snapshots
from learnsite.systems.ledger.files import MAX_PACKED_BYTES, Files, Record, encoded, packed, stored
from learnsite.systems.ledger.tally import Tally, part
from learnsite.text import numbers

RAW_DAYS, DAILY_DAYS, AGGREGATES = 7, 35, 4
EXTENSION_DAYS = 30  # how long a longer raw retention holds


@dataclass
class Maintenance:
    """The caller holds the lock."""

    tree: Tree
    folder: str
    today: date
    write: bool
    written: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)

    def run(self, extension: tuple[int, str] | None) -> None:
        raw_days = self._raw_days(extension)
        files = self._files()
        for day in read_days(files, snapshots(files)):
            if (
                0 < self._age(day.date) <= DAILY_DAYS
                and day.paths
                and not (day.damaged or day.settled)
            ):
                self._rotate(day)
        files = self._files()  # from here on, what was written is read back
        weeks, expired = snapshots(files), []
        past = read_days(files, weeks, until=(self.today - timedelta(days=1)).isoformat())
        ends = {summaries.week_end(day) for day in (*files.raw, *files.daily, *files.compacted)}
        newest = sorted({end for end in ends if self._age(end) > 0} | files.aggregates.keys())[
            -AGGREGATES:
        ]
        previous = None
        for end in files.aggregates.keys() & newest:
            self._correct(files, end, weeks)
        for end, group in groupby(past, key=lambda day: summaries.week_end(day.date)):
            days = list(group)
            if end in newest and self._age(end) > 0:
                self._aggregate(files, end, days)
            if end in weeks or end not in files.snapshots:
                previous = weeks[end] = self._snapshot(
                    files, end, days, weeks.get(end, {}), previous
                )
                expired += [
                    path for day in days if not day.damaged for path in self._expired(day, raw_days)
                ]
        for path in expired:
            self._prune(files, path)
        for end in sorted(files.aggregates.keys() - set(newest)):
            self._retire(files, end, weeks)

    def _files(self) -> Files:
        tree = Tree(WorkTree(self.tree.source.root), self.tree.options)
        tree.problems = self.tree.problems
        return Files(tree, self.folder)

    def _age(self, day: str) -> int:
        return (self.today - date.fromisoformat(day)).days

    def _raw_days(self, extension: tuple[int, str] | None) -> int:
        path = f"{self.folder}/retention.json"
        policy = self.tree.json(self.tree.find("", path))
        if extension:
            until = (self.today + timedelta(days=EXTENSION_DAYS)).isoformat()
            policy = {
                "version": 1,
                "raw_days": extension[0],
                "reason": extension[1],
                "until": until,
            }
            self._put(path, encoded(policy))
        in_force = str(policy.get("until")) >= self.today.isoformat()
        return (
            max(RAW_DAYS, min(numbers.whole(policy.get("raw_days")), DAILY_DAYS))
            if in_force
            else RAW_DAYS
        )

    def _put(self, path: str, data: bytes) -> None:
        file = WorkTree(self.tree.source.root).locate(path)
        if not file.is_file() or file.read_bytes() != data:
            if path not in self.written:
                self.written.append(path)
            if self.write:
                writes.replace(WorkTree(self.tree.source.root), file, data)
                if file.read_bytes() != data:
                    raise Refusal(
                        "unwritable",
                        f"{path} did not read back as it was written.",
                        "Check the disk.",
                    )

    def _prune(self, files: Files, path: str) -> None:
        if path not in files.flawed and path not in self.pruned:
            self.pruned.append(path)
            if self.write:
                (self.tree.source.root / path).unlink(missing_ok=True)

    def _rotate(self, day: Day) -> None:
        files, base = day.files, f"{self.folder}/daily/{day.date}"
        daily, summary = files.daily.get(day.date), files.compacted.get(day.date)
        if daily and day.paths == [daily] and self.tree.source.size(daily) <= MAX_PACKED_BYTES:
            return
        is_new = next(day.events(), None) is not None
        for _ in (
            files.events(daily) if daily else ()
        ):  # a torn line must be known before its file is replaced
            pass
        if daily in files.flawed:
            return
        path = daily or f"{base}.ndjson.gz"
        if not day.summaries and (
            data := packed(encoded(stored(event, path)) for event, *_ in day.events())
        ):
            self._put(path, data)
            replaced = summary
        else:
            if is_new:
                path = summary or f"{base}.compacted.json.gz"
                self._put(path, summaries.compacted(day, path))
            replaced = daily
        if replaced:
            self._prune(files, replaced)

    def _aggregate(self, files: Files, end: str, days: list[Day]) -> None:
        path = files.aggregates.get(end) or f"{self.folder}/aggregates/{end}_7d.json.gz"
        old = files.summary(files.aggregates.get(end))
        if path in files.flawed or (old and any(day.settled or day.damaged for day in days)):
            return
        week = summaries.combined(days)
        if (
            Tally().add_summary(old or {}, path).count <= week.count
        ):  # or it knows of days that are gone
            self._put(path, summaries.aggregate(end, week, _sources(days), path, kept=old))

    def _correct(self, files: Files, end: str, weeks: dict[str, Record]) -> None:
        """Make an aggregate anew if the original script has inflated it. Such a one may end on any day."""
        path = files.aggregates[end]
        old = files.summary(path) or {}
        days = list(read_days(files, weeks, summaries.week_start(end), end))
        if inflates(old, days):
            self._put(
                path,
                summaries.aggregate(end, summaries.combined(days), _sources(days), path, kept=old),
            )

    def _snapshot(
        self, files: Files, end: str, days: list[Day], old: Record, previous: Record | None
    ) -> Record:
        lines = dict(part(old, "days"))
        for day in days:
            unchanged = day.settled and day.tally.count == day.settled.get("event_count")
            if day.date not in lines or not (day.damaged or unchanged):
                settled = bool(day.settled) or (
                    self._age(day.date) > DAILY_DAYS and not day.damaged
                )
                lines[day.date] = summaries.day_line(day, settled=settled)
        path = files.snapshots.get(end) or f"{self.folder}/snapshots/{end}_7d.json"
        record = summaries.snapshot(end, lines, previous, path)
        self._put(path, (json.dumps(record, indent=1, sort_keys=True) + "\n").encode())
        return record

    def _expired(self, day: Day, raw_days: int) -> list[str]:
        files, age = day.files, self._age(day.date)
        raw = files.raw.get(day.date)
        rotated = len(day.paths) > 1 and files.daily.get(day.date) not in files.flawed
        paths = (
            day.paths
            if age > DAILY_DAYS
            else [raw]
            if raw and age > raw_days and (rotated or not self.write)
            else []
        )
        for path in paths:
            for _ in (
                files.events(path) if path == raw else ()
            ):  # a torn line may lie in what a summary covers
                pass
        return paths

    def _retire(self, files: Files, end: str, weeks: dict[str, Record]) -> None:
        """An aggregate of the original script's may be all that is left of its days."""
        path, start = files.aggregates[end], summaries.week_start(end)
        if (old := files.summary(path)) is None:
            return
        tally = Tally().add_summary(old, path)
        days = {
            day: line
            for week in weeks.values()
            for day, line in part(week, "days").items()
            if start <= day <= end
        }
        counted = sum(numbers.whole(line.get("event_count")) for line in days.values())
        if counted < tally.count and not made_from(old, days):
            kept = f"{self.folder}/snapshots/{end}_aggregate.json"
            head = {
                "version": 1,
                "period_start": start,
                "period_end": end,
                "event_count": tally.count,
            }
            self._put(kept, encoded(stored(head | tally.totals(), kept)))
        self._prune(files, path)


def _sources(days: list[Day]) -> list[str]:
    return [day.files.compacted.get(day.date) or day.paths[0] for day in days if day.paths]
