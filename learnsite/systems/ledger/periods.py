"""An entry for each day, each aggregate, and each week that only a snapshot still tells of.

An event's `text` goes no further than this module.
"""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.details import Event, LedgerPeriod
from learnsite.model.entry import Entry, Waiting
from learnsite.source.tree import Tree
from learnsite.systems.ledger import summaries
from learnsite.systems.ledger.days import Day, inflates, read_days, snapshots
from learnsite.systems.ledger.files import Files, Placed, is_ledger_day
from learnsite.systems.ledger.tally import Tally, part, rank, utc, word
from learnsite.text.words import count, shorten

NAME = "ledger"
SHOWN_EVENTS = 300


def read(tree: Tree) -> Iterator[Entry]:
    files, covered = Files(tree), set()
    known: list[Day] = []
    pruned: dict[str, list[Day]] = {}
    for day in read_days(files, snapshots(files)):
        if any(summaries.week_start(end) <= day.date <= end for end in files.aggregates):
            known.append(day)
        if day.paths:
            summary, path = (
                day.summaries[-1] if day.summaries else ({}, files.raw.get(day.date, ""))
            )
            source, kind = (
                path if path in day.paths else day.paths[0],
                "compacted" if summary else "day",
            )
            yield _entry(tree, day.date, kind, source, (day.date, day.date), day.tally, summary)
        elif day.summaries:
            pruned.setdefault(day.summaries[0][1], []).append(day)
        covered.update([day.date] if day.paths or day.summaries else [])
    for path, days in pruned.items():
        key, span = f"{summaries.week_end(days[0].date)}_snapshot", (days[0].date, days[-1].date)
        yield _entry(tree, key, "snapshot", path, span, summaries.combined(days), {})
    for end, path in sorted(files.aggregates.items(), reverse=True):
        if record := files.summary(path):
            start = word(record, "period_start")[:10]
            start = start if is_ledger_day(start) else summaries.week_start(end)
            counted = not any(start <= day <= end for day in covered)
            covered.update((start, end) if counted else ())
            tally = Tally().add_summary(record, path, "context_dense_chains")
            days = [day for day in known if start <= day.date <= end]
            if inflates(record, days):
                tally = summaries.combined(days)
            yield _entry(
                tree, f"{end}_7d", "aggregate", path, (start, end), tally, record, counted=counted
            )


def _entry(
    tree: Tree,
    key: str,
    kind: str,
    source: str,
    span: tuple[str, str],
    tally: Tally,
    summary: dict[str, object],
    *,
    counted: bool = True,
) -> Entry:
    kept = tally.kept(SHOWN_EVENTS)
    events = [_event(tree, placed) for placed in kept]
    loss = _shown(tree, (part(summary, "loss_accounting"), source, 1), "dropped_detail")
    period = LedgerPeriod(
        *span,
        tally.count,
        dict(tally.types),
        dict(tally.tracks),
        dict(tally.outcomes),
        events,
        loss,
        counted,
    )
    telling = next(
        (event.reason for event, placed in zip(events, kept, strict=True) if rank(placed[0]) < 2),
        "",
    )
    title = span[0] if key == span[0] else " to ".join(span)
    told = count(tally.count, "event") + (f": {shorten(telling, 160)}" if telling else "")
    entry = Entry(
        NAME, "ledger", key, title, source, type=kind, summary=told, date=span[1], details=period
    )
    for event, (record, path, line) in zip(events, kept, strict=True):
        if word(record, "leakage_audit_result").lower() == "fail":
            entry.waiting += (Waiting("Failed leakage audit", event.reason, line, source=path),)
    return entry


def _shown(tree: Tree, placed: Placed, *keys: str) -> str:
    text = next(filter(None, (word(placed[0], key) for key in keys)), "")
    text = text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair
    return shorten(tree.mask(text, *placed[1:]), 1000) if len(text) > 12 else text


def _event(tree: Tree, placed: Placed) -> Event:
    return Event(
        time=utc(word(placed[0], "ts_utc")).replace("T", " ").rstrip("Z"),
        type=_shown(tree, placed, "event_type").lower() or "unknown",
        track=_shown(tree, placed, "context_track").lower() or "unknown",
        reason=_shown(tree, placed, "reason_summary"),
        outcome=_shown(tree, placed, "outcome_tag").lower(),
        checkpoint=_shown(tree, placed, "checkpoint_ref", "checkpoint_range", "commit_ref"),
        session=word(placed[0], "session_id"),
    )
