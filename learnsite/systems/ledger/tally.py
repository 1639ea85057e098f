"""Counting any number of events while keeping only a bounded few, the most telling first."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from learnsite.systems.ledger.files import Placed, Record, encoded
from learnsite.text import numbers

_FIRST, _TELLING = ("decision", "feedback", "exception"), ("checkpoint", "commit", "test")
_FAILURES = ("reworked", "reverted", "blocked")
_MOST = (50_000, 2_000, 300)  # events kept of each rank
_MAX_KEPT_BYTES, _MAX_TEXT = 16_000_000, 2_000
_WORD = re.compile(r"[\w.-]{1,40}")


def word(record: Record, key: str) -> str:
    value = record.get(key)
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""


def part(record: Record, key: str) -> Record:
    return record[key] if isinstance(record.get(key), dict) else {}


def parts(record: Record, key: str) -> list[Record]:
    return (
        [item for item in record[key] if isinstance(item, dict)]
        if isinstance(record.get(key), list)
        else []
    )


def utc(typed: str) -> str:
    """`YYYY-MM-DDTHH:MM:SSZ`, or nothing. A time with no zone is UTC."""
    try:
        moment = datetime.fromisoformat(typed)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat(timespec="seconds")[
            :19
        ] + "Z"
    except (ValueError, OverflowError):
        return ""


def rank(event: Record) -> int:
    """0 for decisions, feedback and failures; 1 for what else can be part of a chain; 2 for the rest."""
    kind, outcome = event.get("event_type"), event.get("outcome_tag")
    if kind in _FIRST or outcome in _FAILURES or event.get("leakage_audit_result") == "fail":
        return 0
    return 1 if kind in _TELLING or outcome or event.get("checkpoint_ref") else 2


def _label(text: str) -> str:
    """Counts go into snapshots, which hold no free text."""
    return text.lower() if _WORD.fullmatch(text) else "other" if text else "unknown"


@dataclass
class Tally:
    count: int = 0
    types: Counter[str] = field(default_factory=Counter)
    tracks: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    shortened: int = 0
    _kept: tuple[list[tuple[bytes, str, int]], ...] = field(default_factory=lambda: ([], [], []))
    _bytes: list[int] = field(default_factory=lambda: [0, 0, 0])

    def add(self, events: Iterable[Placed]) -> Tally:
        for placed in events:
            event = placed[0]
            self.count += 1
            self.types[_label(word(event, "event_type"))] += 1
            self.tracks[_label(word(event, "context_track"))] += 1
            if outcome := word(event, "outcome_tag"):
                self.outcomes[_label(outcome)] += 1
            self.keep(placed)
        return self

    def keep(self, placed: Placed) -> None:
        event, level = placed[0], rank(placed[0])
        if len(self._kept[level]) < _MOST[level] and self._bytes[level] < _MAX_KEPT_BYTES:
            long = {
                key: value[:_MAX_TEXT]
                for key, value in event.items()
                if isinstance(value, str) and len(value) > _MAX_TEXT
            }
            self.shortened += bool(long)
            line = encoded(
                {
                    key: value
                    for key, value in (event | long).items()
                    if not key.startswith("storage_")
                }
            )
            self._kept[level].append((line, *placed[1:]))
            self._bytes[level] += len(line)

    def add_summary(self, record: Record, path: str, samples: str = "sample_events") -> Tally:
        totals, sampled = (
            part(record, "high_level_summary") or record,
            [(item, path, 1) for item in parts(record, samples)],
        )
        seen = Tally().add(sampled)
        self.count += numbers.whole(record.get("event_count"), seen.count)
        for counts, key in (
            (self.types, "counts_by_event_type"),
            (self.tracks, "counts_by_context_track"),
            (self.outcomes, "outcomes"),
        ):
            counts.update({_label(name): numbers.whole(n) for name, n in part(totals, key).items()})
        if "outcomes" not in totals:
            self.outcomes.update(seen.outcomes)
        for placed in sampled:
            self.keep(placed)
        return self

    def kept(self, limit: int | None = None, ranks: int = 3) -> list[Placed]:
        """The most telling, as many as `limit`, in order of time."""
        chosen = [item for level in self._kept[:ranks] for item in level][:limit]
        events = [(json.loads(line), path, number) for line, path, number in chosen]
        return sorted(events, key=lambda placed: utc(word(placed[0], "ts_utc")))

    def totals(self) -> Record:
        return {
            "counts_by_event_type": dict(self.types),
            "counts_by_context_track": dict(self.tracks),
            "outcomes": dict(self.outcomes),
        }
