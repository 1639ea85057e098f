"""Building the summaries that maintenance writes: compacted days, aggregates and snapshots.

Compacted days and aggregates follow the original script's format.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from learnsite.model.details import chains
from learnsite.systems.ledger.days import Day
from learnsite.systems.ledger.records import (
    Record,
    encoded,
    object_at,
    packed,
    text_at,
    with_storage,
)
from learnsite.systems.ledger.tally import Rank, Tally
from learnsite.systems.ledger.times import week_start

# The fields of an event that an aggregate keeps.
_ITEM_KEYS = (
    "ts_utc",
    "event_type",
    "context_track",
    "reason_summary",
    "checkpoint_ref",
    "checkpoint_range",
    "outcome_tag",
    "delta_link_id",
)
_MAX_LISTED_EVENTS = 100  # the original script's limit
_MAX_REASONS = 50  # the original script's limit
_MAX_CHAINED_EVENTS = 5_000
_MAX_SAMPLES = 60_000
_MAX_CHECKPOINTS = 50
# A commit's hash or a ticket's id, as opposed to free text.
_STABLE_ID = re.compile(r"[0-9a-f]{7,40}|[A-Za-z]{1,8}-?[0-9][0-9a-z]{0,12}")


def combined(days: Iterable[Day]) -> Tally:
    """Return one tally for several days."""
    week = Tally()
    for day in days:
        week.add_summary({"event_count": day.tally.count} | day.tally.totals(), "")
        week.has_sampled_outcomes |= day.tally.has_sampled_outcomes
        for located in day.tally.kept(_MAX_CHAINED_EVENTS):
            week.keep(located)
    return week


def compacted(day: Day, path: str) -> bytes:
    """Return the gzipped summary that replaces a day too large to keep in full."""

    def build(limit: int) -> Record:
        samples = day.tally.kept_events(limit)
        record = {
            "artifact_type": "daily_compacted",
            "version": 1,
            "date": day.date,
            "source_artifact": f"raw/{day.date}.ndjson",
            "event_count": day.tally.count,
            **day.tally.totals(),
            "sample_events": samples,
            "loss_accounting": _loss(day.tally, len(samples)),
            "covers": day.covers,
        }
        return with_storage(record, path)

    return _packed_to_fit(build, min(day.tally.count, _MAX_SAMPLES))


def aggregate(end: str, days: list[Day], path: str, existing: Record | None) -> bytes:
    """Return a week's gzipped aggregate, keeping any unknown keys of the `existing` one."""
    sources = [day.files.compacted.get(day.date) or day.paths[0] for day in days if day.paths]
    week = combined(days)
    head = (existing or {}) | {
        "artifact_type": "learning_ledger_7_day_aggregate",
        "version": 1,
        "period_start": week_start(end),
        "period_end": end,
        "event_count": week.count,
        "source_artifacts": sources,
        "high_level_summary": week.totals(),
    }
    build = partial(_with_events, with_storage(head, path), week)
    return _packed_to_fit(build, _MAX_CHAINED_EVENTS)


def _with_events(head: Record, week: Tally, limit: int) -> Record:
    """Return the complete aggregate: `head`, plus up to `limit` of the week's events."""
    listed = week.kept_events(min(limit, _MAX_LISTED_EVENTS), Rank.NOTABLE)
    linked = _chains(week.kept_events(limit, Rank.NOTABLE))
    shown = {encoded(event) for events in (listed, *linked) for event in events}
    return head | {
        "context_dense_chains": _items(listed),
        "chains": [
            {"steps": _items(chain), "outcome": chain[-1].get("outcome_tag")} for chain in linked
        ],
        "track_summaries": _track_summaries(week, week.kept_events(limit)),
        "loss_accounting": _loss(week, len(shown)) if len(shown) < week.count else None,
    }


def _items(events: list[Record]) -> list[Record]:
    return [{key: event.get(key) for key in _ITEM_KEYS} for event in events]


def _chains(events: list[Record]) -> list[list[Record]]:
    steps = [
        (text_at(event, "session_id"), text_at(event, "event_type"), text_at(event, "outcome_tag"))
        for event in events
    ]
    return [[events[index] for index in chain] for chain in chains(steps)]


def _track_summaries(week: Tally, events: list[Record]) -> Record:
    tracks = {}
    for track in ("execution", "reflection"):
        of_track = [event for event in events if event.get("context_track") == track]
        reasons = [text_at(event, "reason_summary") for event in of_track[:_MAX_REASONS]]
        tracks[track] = {"event_count": week.tracks[track], "reason_summaries": reasons}
    return tracks


def _packed_to_fit(build: Callable[[int], Record], limit: int) -> bytes:
    """Gzip `build(limit)`, cutting `limit` by a third until the result is small enough."""
    while (data := packed([encoded(build(limit))])) is None and limit:
        limit = limit * 2 // 3
    assert data, "counts alone always fit"
    return data


def _loss(tally: Tally, kept: int) -> Record:
    """Return a summary's `loss_accounting` field, which says what the summary leaves out."""
    dropped = tally.count - kept
    detail = f"{dropped} of {tally.count} events are only counted."
    if tally.shortened:
        detail += f" The long text of {tally.shortened} was shortened."
    return {
        "preserved_signal": (
            f"All counts, and {kept} events: decisions, feedback and failures first."
        ),
        "dropped_detail": detail,
        "rationale": (
            "The file must stay within 1,000,000 compressed bytes, and short enough to read."
        ),
        "events_kept": kept,
        "events_dropped": dropped,
    }


def day_line(day: Day, *, settled: bool) -> Record:
    """Return a day's record for a snapshot. A `settled` record replaces the day's files."""
    events = day.tally.kept_events(_MAX_CHAINED_EVENTS, Rank.NOTABLE)
    names = (text_at(event, "checkpoint_ref") for event in events)
    checkpoints = {name for name in names if _STABLE_ID.fullmatch(name)}
    checkpoints.update(map(str, (day.settled or {}).get("checkpoints", [])))
    line = {
        "event_count": day.tally.count,
        "checkpoints": sorted(checkpoints)[:_MAX_CHECKPOINTS],
        **day.tally.totals(),
    }
    if settled:
        line |= {"settled": True, "covers": day.covers}
    return line


def snapshot(end: str, lines: dict[str, Record], previous: Record | None, path: str) -> Record:
    """Return a week's snapshot: its days' records, their totals, and the change from `previous`."""
    week = Tally()
    for line in lines.values():
        week.add_summary(line, path)
    record = {
        "version": 1,
        "artifact_type": "longitudinal_snapshot",
        "period_start": week_start(end),
        "period_end": end,
        "event_count": week.count,
        **week.totals(),
        "days": lines,
        "changes": _changes(week, previous) if previous else None,
    }
    return with_storage(record, path)


def _changes(week: Tally, previous: Record) -> Record:
    outcomes = Counter(week.outcomes)
    outcomes.subtract(object_at(previous, "outcomes"))
    return {"event_count": week.count - previous.get("event_count", 0), "outcomes": dict(outcomes)}


def retired_aggregate(end: str, tally: Tally, path: str) -> bytes:
    """Return the file that preserves an aggregate's counts after the aggregate is deleted."""
    record = {
        "version": 1,
        "period_start": week_start(end),
        "period_end": end,
        "event_count": tally.count,
        **tally.totals(),
    }
    return encoded(with_storage(record, path))
