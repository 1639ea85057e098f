"""What maintenance writes: compacted days and aggregates in the original's form, and our own snapshots."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta

from learnsite.model.details import chains
from learnsite.systems.ledger.days import Day
from learnsite.systems.ledger.files import Record, encoded, packed, stored
from learnsite.systems.ledger.tally import Tally, part, word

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
_FLAT, _REASONS, _CHAINED = 100, 50, 5_000  # the first two are the original's limits
_STABLE_ID = re.compile(r"[0-9a-f]{7,40}|[A-Za-z]{1,8}-?[0-9][0-9a-z]{0,12}")


def week_end(day: str) -> str:
    """Weeks run from Monday to Sunday, so that no two overlap."""
    found = date.fromisoformat(day)
    return (found + timedelta(days=6 - found.weekday())).isoformat()


def week_start(end: str) -> str:
    return date.fromordinal(max(1, date.fromisoformat(end).toordinal() - 6)).isoformat()


def _fitted(build: Callable[[int], Record], limit: int) -> bytes:
    while (data := packed([encoded(build(limit))])) is None and limit:
        limit = limit * 2 // 3
    assert data, "counts alone always fit"
    return data


def _loss(tally: Tally, kept: int) -> Record:
    cut = f" The long text of {tally.shortened} was shortened." if tally.shortened else ""
    return {
        "preserved_signal": f"All counts, and {kept} events: decisions, feedback and failures first.",
        "dropped_detail": f"{tally.count - kept} of {tally.count} events are only counted.{cut}",
        "rationale": "The file must stay within 1,000,000 compressed bytes, and short enough to read.",
        "events_kept": kept,
        "events_dropped": tally.count - kept,
    }


def compacted(day: Day, path: str) -> bytes:
    def build(limit: int) -> Record:
        samples = [event for event, *_ in day.tally.kept(limit)]
        head = {
            "artifact_type": "daily_compacted",
            "date": day.date,
            "source_artifact": f"raw/{day.date}.ndjson",
        }
        rest = {
            "event_count": day.tally.count,
            "sample_events": samples,
            "loss_accounting": _loss(day.tally, len(samples)),
        }
        return stored(head | day.tally.totals() | rest | {"version": 1, "covers": day.covers}, path)

    return _fitted(build, min(day.tally.count, 60_000))


def combined(days: list[Day]) -> Tally:
    week = Tally()
    for day in days:
        week.add_summary({"event_count": day.tally.count} | day.tally.totals(), "")
        for placed in day.tally.kept(_CHAINED):
            week.keep(placed)
    return week


def aggregate(
    end: str, week: Tally, sources: list[str], path: str, kept: Record | None = None
) -> bytes:
    """Of the aggregate `kept`, the keys that are not ours stay."""

    def item(event: Record) -> Record:
        return {key: event.get(key) for key in _ITEM_KEYS}

    def build(limit: int) -> Record:
        telling = [event for event, *_ in week.kept(limit, ranks=2)]
        flat = [event for event, *_ in week.kept(min(limit, _FLAT), ranks=2)]
        steps = [
            (word(e, "session_id"), word(e, "event_type"), word(e, "outcome_tag")) for e in telling
        ]
        linked = [[telling[index] for index in chain] for chain in chains(steps)]
        shown = len(
            {encoded(event) for event in (*flat, *(event for chain in linked for event in chain))}
        )
        reasons = [event for event, *_ in week.kept(limit)]
        tracks = {
            track: {
                "event_count": week.tracks[track],
                "reason_summaries": [
                    word(e, "reason_summary") for e in reasons if e.get("context_track") == track
                ][:_REASONS],
            }
            for track in ("execution", "reflection")
        }
        record = {
            "artifact_type": "learning_ledger_7_day_aggregate",
            "version": 1,
            "period_start": week_start(end),
            "period_end": end,
            "event_count": week.count,
            "source_artifacts": sources,
            "high_level_summary": week.totals(),
            "context_dense_chains": list(map(item, flat)),
            "chains": [
                {"steps": list(map(item, chain)), "outcome": chain[-1].get("outcome_tag")}
                for chain in linked
            ],
            "track_summaries": tracks,
            "loss_accounting": _loss(week, shown) if shown < week.count else None,
        }
        return stored((kept or {}) | record, path)

    return _fitted(build, _CHAINED)


def day_line(day: Day, *, settled: bool) -> Record:
    """A day in a snapshot."""
    names = (word(event, "checkpoint_ref") for event, *_ in day.tally.kept(_CHAINED, ranks=2))
    earlier = (day.settled or {}).get("checkpoints", [])
    checkpoints = sorted({*map(str, earlier), *filter(_STABLE_ID.fullmatch, names)})[:_REASONS]
    line = {"event_count": day.tally.count, "checkpoints": checkpoints} | day.tally.totals()
    return line | {"settled": True, "covers": day.covers} if settled else line


def snapshot(end: str, days: dict[str, Record], previous: Record | None, path: str) -> Record:
    week = Tally()
    for line in days.values():
        week.add_summary(line, path)
    outcomes = Counter(week.outcomes)
    outcomes.subtract(part(previous or {}, "outcomes"))
    changes = previous and {
        "event_count": week.count - previous.get("event_count", 0),
        "outcomes": dict(outcomes),
    }
    head = {
        "version": 1,
        "artifact_type": "longitudinal_snapshot",
        "period_start": week_start(end),
        "period_end": end,
    }
    return stored(
        head | week.totals() | {"event_count": week.count, "days": days, "changes": changes}, path
    )
