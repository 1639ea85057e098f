"""Building the entry for a period of the ledger. An event's `text` is never included."""

from __future__ import annotations

from dataclasses import dataclass

from learnsite.model.details import Event, LedgerPeriod
from learnsite.model.entry import Entry, PendingItem, ReviewItem
from learnsite.source.privacy.masking import Masking
from learnsite.source.reporter import Reporter
from learnsite.systems.ledger import settled_audits
from learnsite.systems.ledger.records import Located, Record, object_at, text_at
from learnsite.systems.ledger.tally import Rank, Tally, rank
from learnsite.systems.ledger.times import utc
from learnsite.text.strings import count, shorten

NAME = "ledger"

_SHOWN_EVENTS = 300
_MAX_REASON_IN_SUMMARY = 160
_MAX_SHOWN_LENGTH = 1000
_MAX_UNMASKED_LENGTH = 12  # too short for a credential


@dataclass(frozen=True)
class Period:
    """The days that one entry shows: one day, an aggregate's, or a snapshot's pruned days."""

    key: str
    type: str
    source: str
    start: str
    end: str
    tally: Tally
    summary: Record | None = None  # the compacted day or the aggregate that it is read from
    counted: bool = True  # False for an aggregate whose days are counted elsewhere


def entry_for(reporter: Reporter, masking: Masking | None, period: Period) -> Entry:
    """Return a period's entry, with its most important events."""
    display = _Display(reporter, masking)
    tally = period.tally
    events = []
    notable_reasons = []
    waiting = []
    for located in tally.kept(_SHOWN_EVENTS):
        event = display.event(located)
        events.append(event)
        if rank(located.event) <= Rank.NOTABLE:
            notable_reasons.append(event.reason)
        if text_at(located.event, "leakage_audit_result").lower() == "fail":
            subject = PendingItem(settled_audits.id_of(located.event))
            reason = "Failed leakage audit"
            waiting.append(
                ReviewItem(reason, event.reason, located.line, source=located.path, subject=subject)
            )

    summary = count(tally.count, "event")
    if notable_reasons and notable_reasons[0]:
        summary += f": {shorten(notable_reasons[0], _MAX_REASON_IN_SUMMARY)}"
    loss = Located(object_at(period.summary or {}, "loss_accounting"), period.source, 1)
    is_one_day = period.key == period.start
    return Entry(
        system=NAME,
        kind="ledger",
        key=period.key,
        title=period.start if is_one_day else f"{period.start} to {period.end}",
        source=period.source,
        type=period.type,
        summary=summary,
        date=period.end,
        waiting=tuple(waiting),
        details=LedgerPeriod(
            start=period.start,
            end=period.end,
            count=tally.count,
            by_type=dict(tally.types),
            by_track=dict(tally.tracks),
            outcomes=dict(tally.outcomes),
            events=events,
            loss=display.text(loss, "dropped_detail"),
            has_sampled_outcomes=tally.has_sampled_outcomes,
            counted=period.counted,
        ),
    )


@dataclass(frozen=True)
class _Display:
    """Prepares the fields of events for display, by masking and shortening them."""

    reporter: Reporter
    masking: Masking | None

    def event(self, located: Located) -> Event:
        return Event(
            time=utc(text_at(located.event, "ts_utc")).replace("T", " ").rstrip("Z"),
            type=self.text(located, "event_type").lower() or "unknown",
            track=self.text(located, "context_track").lower() or "unknown",
            reason=self.text(located, "reason_summary"),
            outcome=self.text(located, "outcome_tag").lower(),
            checkpoint=self.text(located, "checkpoint_ref", "checkpoint_range", "commit_ref"),
            session=text_at(located.event, "session_id"),
        )

    def text(self, located: Located, *keys: str) -> str:
        """Return the first of these fields that has a value, masked and shortened."""
        values = (text_at(located.event, key) for key in keys)
        text = next(filter(None, values), "")
        text = text.encode(errors="replace").decode()  # JSON can contain a lone surrogate
        if len(text) <= _MAX_UNMASKED_LENGTH:
            return text
        if self.masking:
            text = self.masking.value(self.reporter, text, located.path, located.line)
        return shorten(text, _MAX_SHOWN_LENGTH)
