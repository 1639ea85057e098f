"""Counting any number of events, while keeping a bounded sample of the most important."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from learnsite.systems.ledger.records import (
    Located,
    Record,
    encoded,
    object_at,
    objects_at,
    text_at,
    without_storage,
)
from learnsite.systems.ledger.times import utc
from learnsite.text import numbers


class Rank(IntEnum):
    """How much an event matters. Events of a lower rank are kept first."""

    ESSENTIAL = 0  # decisions, feedback and failures
    NOTABLE = 1  # other events that can be part of a chain
    ROUTINE = 2


_ESSENTIAL_TYPES = ("decision", "feedback", "exception")
_NOTABLE_TYPES = ("checkpoint", "commit", "test")
_FAILURES = ("reworked", "reverted", "blocked")
_MAX_KEPT_EVENTS = {Rank.ESSENTIAL: 50_000, Rank.NOTABLE: 2_000, Rank.ROUTINE: 300}
_MAX_KEPT_BYTES = 16_000_000  # per rank
_MAX_TEXT_LENGTH = 2_000
_LABEL = re.compile(r"[\w.-]{1,40}")


def rank(event: Record) -> Rank:
    kind = event.get("event_type")
    outcome = event.get("outcome_tag")
    has_failed = outcome in _FAILURES or event.get("leakage_audit_result") == "fail"
    if kind in _ESSENTIAL_TYPES or has_failed:
        return Rank.ESSENTIAL
    if kind in _NOTABLE_TYPES or outcome or event.get("checkpoint_ref"):
        return Rank.NOTABLE
    return Rank.ROUTINE


def _label(text: str) -> str:
    """Return the name to count a value under. Counts go into snapshots, which hold no free text."""
    if not text:
        return "unknown"
    return text.lower() if _LABEL.fullmatch(text) else "other"


def _counts_at(totals: Record, key: str) -> dict[str, int]:
    return {_label(name): numbers.whole(count) for name, count in object_at(totals, key).items()}


@dataclass
class _Samples:
    """The kept events of one rank, with their paths and lines. They are encoded to save memory."""

    events: list[tuple[bytes, str, int]] = field(default_factory=list)
    size: int = 0


class Tally:
    """Counts of events by type, track and outcome, with a sample of the events."""

    def __init__(self) -> None:
        self.count = 0
        self.types: Counter[str] = Counter()
        self.tracks: Counter[str] = Counter()
        self.outcomes: Counter[str] = Counter()
        self.shortened = 0  # how many of the samples had a text cut
        self.has_sampled_outcomes = False  # True if some outcomes were counted from samples only
        self._samples = {level: _Samples() for level in Rank}

    def add(self, events: Iterable[Located]) -> Tally:
        """Count these events, and return this tally."""
        for located in events:
            event = located.event
            self.count += 1
            self.types[_label(text_at(event, "event_type"))] += 1
            self.tracks[_label(text_at(event, "context_track"))] += 1
            if outcome := text_at(event, "outcome_tag"):
                self.outcomes[_label(outcome)] += 1
            self.keep(located)
        return self

    def add_summary(self, record: Record, path: str, samples_key: str = "sample_events") -> Tally:
        """Add a summary's counts and samples, and return this tally."""
        totals = object_at(record, "high_level_summary") or record
        samples = [Located(event, path, 1) for event in objects_at(record, samples_key)]
        self.count += numbers.whole(record.get("event_count"), len(samples))
        self.types.update(_counts_at(totals, "counts_by_event_type"))
        self.tracks.update(_counts_at(totals, "counts_by_context_track"))
        self.outcomes.update(_counts_at(totals, "outcomes"))
        if "outcomes" not in totals:
            self.outcomes.update(Tally().add(samples).outcomes)
            self.has_sampled_outcomes |= len(samples) < numbers.whole(record.get("event_count"), 0)
        for located in samples:
            self.keep(located)
        return self

    def keep(self, located: Located) -> None:
        """Keep an event as a sample, without counting it, if its rank still has room."""
        level = rank(located.event)
        samples = self._samples[level]
        if len(samples.events) >= _MAX_KEPT_EVENTS[level] or samples.size >= _MAX_KEPT_BYTES:
            return
        cut_texts = {
            key: value[:_MAX_TEXT_LENGTH]
            for key, value in located.event.items()
            if isinstance(value, str) and len(value) > _MAX_TEXT_LENGTH
        }
        if cut_texts:
            self.shortened += 1
        data = encoded(without_storage(located.event | cut_texts))
        samples.events.append((data, located.path, located.line))
        samples.size += len(data)

    def kept(self, limit: int, down_to: Rank = Rank.ROUTINE) -> list[Located]:
        """Return up to `limit` of the most important samples, in time order."""
        by_rank = [
            sample for level in Rank if level <= down_to for sample in self._samples[level].events
        ]
        chosen = [Located(json.loads(data), path, line) for data, path, line in by_rank[:limit]]
        return sorted(chosen, key=lambda located: utc(text_at(located.event, "ts_utc")))

    def kept_events(self, limit: int, down_to: Rank = Rank.ROUTINE) -> list[Record]:
        """Return the same events as `kept`, without their paths and lines."""
        return [located.event for located in self.kept(limit, down_to)]

    def totals(self) -> Record:
        """Return the counts, under the keys that summary files use."""
        return {
            "counts_by_event_type": dict(self.types),
            "counts_by_context_track": dict(self.tracks),
            "outcomes": dict(self.outcomes),
        }


def count_in(summary: Record) -> int:
    """Return a summary's event count, or its number of samples if it gives no count."""
    return numbers.whole(summary.get("event_count"), len(objects_at(summary, "sample_events")))
