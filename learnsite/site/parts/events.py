"""What happened, each on its own day: a ticket is opened on one, and closed on another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from learnsite.model.details import LedgerPeriod, Ticket
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site.parts import tickets

OPENED = "opened"
CLOSED = "closed"
CHANGED = "last changed"
DECIDED = "decided"
PROPOSED = "proposed"

_UNDECIDED = ("draft", "proposed", "rejected", "withdrawn", "on hold")


class Event(NamedTuple):
    entry: Entry
    date: str | None
    verb: str = ""  # none, for an entry that is itself the record of its day
    is_estimate: bool = False  # it happened on that day at the latest

    @property
    def id(self) -> str:
        """An entry's first event has the entry's own id."""
        return f"{self.entry.id}:{self.verb}" if self.verb in (CLOSED, CHANGED) else self.entry.id


def of(entry: Entry) -> Iterator[Event]:
    """Yield an entry's events, the earliest first."""
    if isinstance(entry.details, Ticket):
        yield from _of_ticket(entry, entry.details)
    elif entry.kind == "decision":
        verb = PROPOSED if entry.status in _UNDECIDED else DECIDED
        yield Event(entry, entry.created or entry.date, verb)
    elif entry.layer == "history" and _stands_for_itself(entry):
        yield Event(entry, entry.date)


def _of_ticket(entry: Entry, ticket: Ticket) -> Iterator[Event]:
    """Some trackers do not record when a ticket was closed, and its last change is all there is."""
    has_ended = tickets.stage(entry) is tickets.Stage.ENDED
    opened = entry.created
    if opened is None and entry.date not in (ticket.closed, ticket.changed):
        opened = entry.date
    if opened or not entry.date:
        yield Event(entry, opened, OPENED)
    if has_ended and ticket.closed:
        yield Event(entry, ticket.closed, CLOSED)
    elif has_ended and ticket.changed:
        yield Event(entry, ticket.changed, CLOSED, is_estimate=True)
    elif entry.date and not opened:
        yield Event(entry, entry.date, CHANGED)


def _stands_for_itself(entry: Entry) -> bool:
    """A ticket stands for its documents, and a day for the summaries that cover it."""
    if isinstance(entry.details, LedgerPeriod):
        return entry.details.counted
    return not KINDS[entry.kind].is_attachment


def newest_first(events: Iterable[Event]) -> list[Event]:
    """Return the events by date, with the undated last."""

    def moment(event: Event) -> tuple[str, bool, str]:
        time = event.entry.time if event.date == event.entry.date else ""
        return event.date or "", event.verb in (CLOSED, CHANGED), time

    return sorted(events, key=moment, reverse=True)


def dated(ticket: Entry) -> str:
    """Return what happened on a ticket's own date, which beside its status would read as that's."""
    verbs = [one.verb for one in of(ticket) if one.date == ticket.date and not one.is_estimate]
    return verbs[-1] if verbs else CHANGED
