"""An entry for each day and each aggregate. An event's `text` goes no further than this module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime

from learnsite.details import Event, LedgerPeriod
from learnsite.model import Entry, Refusal, Waiting
from learnsite.repo.tree import Tree
from learnsite.systems.ledger import files
from learnsite.systems.ledger.files import Placed, Record
from learnsite.text import dates
from learnsite.text.words import count, one_line, shorten

NAME = "ledger"
SHOWN_EVENTS = 300
_TELLING_TYPES = ("feedback", "decision", "checkpoint", "commit", "test")


def read(tree: Tree) -> Iterator[Entry]:
    found = files.inventory(tree)
    covered: set[str] = set()
    for day in sorted(found.events.keys() | found.compacted.keys()):
        paths = files.readable(tree, found.events.get(day, []))
        versions = [(paths[0], _from_events(day, files.merged(tree, paths)))] if paths else []
        if day in found.compacted and (record := _summary(tree, found.compacted[day])):
            versions.append((found.compacted[day], _from_compacted(day, record)))
        if versions:  # a summary stands in for a day only where it knows of more events
            source, period = max(versions, key=lambda version: version[1].count)
            covered.add(day)
            yield _entry(day, day, "compacted" if "compacted" in source else "day", source, period)
    for end in sorted(found.aggregates, reverse=True):
        if record := _summary(tree, found.aggregates[end]):
            period = _from_aggregate(end, record)
            period.counted = not any(period.start <= day <= period.end for day in covered)
            if period.counted:
                covered.update((period.start, period.end))
            yield _entry(f"{end}_7d", f"{period.start} to {period.end}", "aggregate", found.aggregates[end], period)


def _summary(tree: Tree, path: str) -> Record | None:
    try:
        return files.summary(tree, path)
    except Refusal as refusal:
        tree.problems.append(refusal.at(path))
        return None


def _entry(key: str, title: str, word: str, source: str, period: LedgerPeriod) -> Entry:
    telling = next((event.reason for event in period.events if event.type in _TELLING_TYPES and event.reason), "")
    summary = count(period.count, "event") + (f": {shorten(telling, 160)}" if telling else "")
    entry = Entry(NAME, "ledger", key, title, source, type=word, summary=summary, date=period.end, details=period)
    for event, path, line in period.failed_audits:
        entry.waiting.append(Waiting("Failed leakage audit", event.reason, line, source=path or None))
    return entry


def _word(record: Record, key: str) -> str:
    value = record.get(key)
    text = one_line(str(value)) if isinstance(value, str | int | float) else ""
    return text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair


def _event(record: Record) -> Event:
    return Event(
        time=_utc(_word(record, "ts_utc")),
        type=_word(record, "event_type").lower() or "unknown",
        track=_word(record, "context_track").lower() or "unknown",
        reason=shorten(_word(record, "reason_summary"), 1000),
        outcome=_word(record, "outcome_tag").lower(),
        checkpoint=_word(record, "checkpoint_ref") or _word(record, "checkpoint_range") or _word(record, "commit_ref"),
    )


def _utc(typed: str) -> str:
    try:
        moment = datetime.fromisoformat(typed)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).strftime("%Y-%m-%d %H:%M:%S")
    except (ValueError, OverflowError):
        return ""


def _from_events(day: str, records: Iterable[Placed]) -> LedgerPeriod:
    types, tracks, outcomes = Counter[str](), Counter[str](), Counter[str]()
    telling: list[Event] = []
    others: list[Event] = []
    failed: list[tuple[Event, str, int]] = []
    for record, path, line in records:
        event = _event(record)
        if _word(record, "leakage_audit_result").lower() == "fail" and len(failed) < SHOWN_EVENTS:
            failed.append((event, path, line))
        types[event.type] += 1
        tracks[event.track] += 1
        outcomes[event.outcome] += 1
        kept = telling if event.type in _TELLING_TYPES or event.outcome else others
        if len(kept) < SHOWN_EVENTS:
            kept.append(event)
    del outcomes[""]
    shown = sorted([*telling, *others][:SHOWN_EVENTS], key=lambda event: event.time)
    return LedgerPeriod(day, day, types.total(), dict(types), dict(tracks), dict(outcomes), shown, failed)


def _object(record: Record, key: str) -> Record:
    return record[key] if isinstance(record.get(key), dict) else {}


def _objects(record: Record, key: str) -> list[Placed]:
    return (
        [(item, "", 1) for item in record[key] if isinstance(item, dict)] if isinstance(record.get(key), list) else []
    )


def _counts(record: Record, key: str) -> dict[str, int]:
    return {name: number for name, number in _object(record, key).items() if type(number) is int}


def _with_totals(period: LedgerPeriod, record: Record, totals: Record) -> LedgerPeriod:
    period.count = record["event_count"] if type(record.get("event_count")) is int else period.count
    period.by_type = _counts(totals, "counts_by_event_type")
    period.by_track = _counts(totals, "counts_by_context_track")
    period.outcomes = _counts(totals, "outcomes") or period.outcomes
    period.loss = _word(_object(record, "loss_accounting"), "dropped_detail")
    return period


def _from_compacted(day: str, record: Record) -> LedgerPeriod:
    return _with_totals(_from_events(day, _objects(record, "sample_events")), record, record)


def _from_aggregate(end: str, record: Record) -> LedgerPeriod:
    period = _from_events(end, _objects(record, "context_dense_chains"))
    week_before = date.fromordinal(max(1, date.fromisoformat(end).toordinal() - 6))
    period.start = dates.leading_day(_word(record, "period_start")) or week_before.isoformat()
    return _with_totals(period, record, _object(record, "high_level_summary"))
