"""Reading the ledger into entries, each cached by the versions of its source files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry, PendingItem, ReviewItem
from learnsite.model.problem import Refusal
from learnsite.source.file_cache import FileKey
from learnsite.source.privacy.masking import Masking
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.ledger import settled_audits, summaries
from learnsite.systems.ledger.days import Day, StatedCount, lines_of, read_days, read_snapshots
from learnsite.systems.ledger.entries import Period, entry_for
from learnsite.systems.ledger.files import Files
from learnsite.systems.ledger.listing import LedgerFile, Tier, list_files
from learnsite.systems.ledger.records import text_at
from learnsite.systems.ledger.tally import Tally
from learnsite.systems.ledger.times import day_of, is_ledger_day, week_end, week_start


class _VersionedFile(NamedTuple):
    listed: LedgerFile
    version: FileKey


class _DayFiles(NamedTuple):
    """The inputs for one day: its own files, and the snapshot that includes it."""

    date: str
    files: tuple[_VersionedFile, ...]


class _DayResult(NamedTuple):
    """The cached result of reading a day. It stays small however many events the day has."""

    date: str
    damaged: bool
    event_count: int
    entry: Entry | None  # None if it has no readable file of its own
    snapshot: str | None  # the snapshot's path, if that is the day's only remaining record


def read(tree: Tree) -> Iterator[Entry]:
    """Yield an entry for each day, each snapshot that has pruned days, and each aggregate."""
    # A summary may repeat a day's failed audit, which should be listed for review only once.
    seen = set(settled_audits.read(tree))
    for entry in _periods(tree):
        waiting = []
        for item in entry.waiting:
            if isinstance(item.subject, PendingItem) and item.subject.id not in seen:
                seen.add(item.subject.id)
                waiting.append(item)
        yield entry if len(waiting) == len(entry.waiting) else _with_waiting(entry, tuple(waiting))


@cached
def _with_waiting(entry: Entry, waiting: tuple[ReviewItem, ...]) -> Entry:
    return replace(entry, waiting=waiting)


def _periods(tree: Tree) -> Iterator[Entry]:
    files = [_with_version(tree, listed) for listed in list_files(tree)]
    by_date = {day.date: day for day in _group_by_day(tree, files)}
    days = [_read_day(tree, tree.masking, day) for day in by_date.values()]

    pruned = defaultdict(list)
    for day in days:
        if day.entry:
            yield day.entry
        elif day.snapshot:
            pruned[day.snapshot].append(by_date[day.date])
    for path, pruned_days in pruned.items():
        yield _snapshot_entry(tree, tree.masking, path, tuple(pruned_days))

    aggregates = [file for file in files if file.listed.tier is Tier.AGGREGATE]
    yield from _aggregate_entries(tree, aggregates, days, by_date)


def _with_version(tree: Tree, listed: LedgerFile) -> _VersionedFile:
    try:
        return _VersionedFile(listed, FileKey.of(tree.source, listed.path))
    except Refusal as refusal:  # raised again, and reported, when the file is read
        return _VersionedFile(listed, FileKey(listed.path, refusal.code, tree.source))


def _group_by_day(tree: Tree, files: list[_VersionedFile]) -> Iterator[_DayFiles]:
    """Yield the files of each day, oldest first."""
    by_date = defaultdict(list)
    snapshots = {}
    for file in sorted(files, key=lambda file: file.listed.day):
        if file.listed.tier is Tier.SNAPSHOT:
            snapshots.update(dict.fromkeys(_dates_in_snapshot(tree, file), file))
        elif file.listed.tier is not Tier.AGGREGATE:
            by_date[file.listed.day].append(file)
    for date, snapshot in snapshots.items():
        by_date[date].append(snapshot)
    for date in sorted(by_date):
        yield _DayFiles(date, tuple(by_date[date]))


def _aggregate_entries(
    tree: Tree,
    aggregates: list[_VersionedFile],
    days: list[_DayResult],
    by_date: dict[str, _DayFiles],
) -> Iterator[Entry]:
    """Yield an entry for each aggregate, newest first.

    An aggregate is `counted` only if it overlaps no known day and no newer counted aggregate.
    """
    covered = {day.date for day in days if day.entry or day.snapshot}
    weeks = [(week_start(file.listed.day), file.listed.day) for file in aggregates]
    aggregated = [day for day in days if any(start <= day.date <= end for start, end in weeks)]
    for file in sorted(aggregates, key=lambda file: file.listed.day, reverse=True):
        head = _aggregate_head(tree, file)
        if head is None:
            continue
        start, stated = head
        end = file.listed.day
        counted = not any(start <= date <= end for date in covered)
        if counted:
            covered.update((start, end))
        own_days = [day for day in aggregated if start <= day.date <= end]
        recount_from: tuple[_DayFiles, ...] = ()
        if stated.is_inflated(own_days):
            recount_from = tuple(by_date[day.date] for day in own_days)
        yield _aggregate_entry(tree, tree.masking, file, start, counted, recount_from)


# The functions below depend only on their arguments, so their results can be cached.


def _files(reporter: Reporter, files: Sequence[_VersionedFile]) -> Files:
    return Files([file.listed for file in files], files[0].version.source, reporter)


def _day(reporter: Reporter, day: _DayFiles) -> Day:
    files = _files(reporter, day.files)
    return next(read_days(files, read_snapshots(files), day.date, day.date))


@cached_reader
def _dates_in_snapshot(reporter: Reporter, file: _VersionedFile) -> tuple[str, ...]:
    snapshot = _files(reporter, [file]).summary(file.listed.path)
    return tuple(lines_of(snapshot or {}))


@cached_reader
def _read_day(reporter: Reporter, masking: Masking | None, files: _DayFiles) -> _DayResult:
    day = _day(reporter, files)
    entry = None
    snapshot = None
    if day.paths:
        entry = entry_for(reporter, masking, _period_of(day))
    elif day.summaries:
        snapshot = day.summaries[0].path
    return _DayResult(day.date, day.damaged, day.event_count, entry, snapshot)


def _period_of(day: Day) -> Period:
    if day.summaries:
        summary, path = day.summaries[-1]
    else:
        summary, path = {}, day.files.raw.get(day.date, "")
    return Period(
        key=day.date,
        type="compacted" if summary else "day",
        source=path if path in day.paths else day.paths[0],
        start=day.date,
        end=day.date,
        tally=day.tally,
        summary=summary,
    )


@cached_reader
def _snapshot_entry(
    reporter: Reporter, masking: Masking | None, path: str, days: tuple[_DayFiles, ...]
) -> Entry:
    period = Period(
        key=f"{week_end(days[0].date)}_snapshot",
        type="snapshot",
        source=path,
        start=days[0].date,
        end=days[-1].date,
        tally=summaries.combined(_day(reporter, day) for day in days),
    )
    return entry_for(reporter, masking, period)


@cached_reader
def _aggregate_head(reporter: Reporter, file: _VersionedFile) -> tuple[str, StatedCount] | None:
    """Return an aggregate's first day and stated count, or None if it is damaged or empty."""
    aggregate = _files(reporter, [file]).summary(file.listed.path)
    if not aggregate:
        return None
    start = day_of(text_at(aggregate, "period_start"))
    if not is_ledger_day(start):
        start = week_start(file.listed.day)
    return start, StatedCount.of(aggregate)


@cached_reader
def _aggregate_entry(
    reporter: Reporter,
    masking: Masking | None,
    file: _VersionedFile,
    start: str,
    counted: bool,
    recount_from: tuple[_DayFiles, ...],
) -> Entry:
    """Return an aggregate's entry. With `recount_from`, those days replace its own counts."""
    _, end, path = file.listed
    aggregate = _files(reporter, [file]).summary(path) or {}
    if recount_from:
        tally = summaries.combined(_day(reporter, day) for day in recount_from)
    else:
        tally = Tally().add_summary(aggregate, path, "context_dense_chains")
    period = Period(
        key=f"{end}_7d",
        type="aggregate",
        source=path,
        start=start,
        end=end,
        tally=tally,
        summary=aggregate,
        counted=counted,
    )
    return entry_for(reporter, masking, period)
