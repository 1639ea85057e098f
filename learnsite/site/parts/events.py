"""The dated events of entries. For example, a ticket is opened on one day and closed on another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from learnsite.catalog import tickets
from learnsite.model.details import LedgerPeriod, Stage, Ticket
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import KINDS
from learnsite.model.past import Arrival

OPENED = "opened"
CLOSED = "closed"
CHANGED = "last changed"
DECIDED = "decided"
PROPOSED = "proposed"


class Event(NamedTuple):
    """Something that happened to an entry, as the timeline and the feed show it."""

    entry: Entry
    date: str | None
    verb: str = ""  # empty if the entry itself is the event, as a journal entry is
    is_estimate: bool = False  # the event happened on or before `date`
    commit: Commit | None = None  # the commit that brought it to the main line on `date`
    own_date: str | None = None  # the earlier date that the entry itself gives it

    @property
    def id(self) -> str:
        """The entry's id, with the verb appended for a "closed" or "last changed" event."""
        return f"{self.entry.id}:{self.verb}" if self.verb in (CLOSED, CHANGED) else self.entry.id


def on_main_line(entry: Entry, arrival: Arrival) -> Iterator[Event]:
    """Yield an entry's events, each on the day on which it reached the main line if git knows."""
    own = {event.verb: event for event in of(entry)}
    if arrival.closed:
        closing = own.pop(CLOSED, None)
        if closing is None or closing.is_estimate:
            closing = Event(entry, None, CLOSED, arrival.is_estimate)
        yield _moved(closing, arrival.closed)
        own.pop(CHANGED, None)
    if arrival.came_closed:  # "Opened" would look like work that is still to do
        own.pop(OPENED, None)
    for verb, event in own.items():
        is_first = verb not in (CLOSED, CHANGED)
        yield _moved(event, arrival.added) if is_first and arrival.added else event


def _moved(event: Event, commit: Commit) -> Event:
    own_date = None if event.date == commit.arrived else event.date
    return event._replace(date=commit.arrived, commit=commit, own_date=own_date)


def of(entry: Entry) -> Iterator[Event]:
    """Yield an entry's events by the dates that it gives, the earliest first."""
    if isinstance(entry.details, Ticket):
        yield from _of_ticket(entry, entry.details)
    elif entry.kind == "decision":
        verb = PROPOSED if entry.is_undecided else DECIDED
        yield Event(entry, entry.created or entry.date, verb)
    elif entry.layer == "history" and _has_own_event(entry):
        yield Event(entry, entry.date)


def _of_ticket(entry: Entry, ticket: Ticket) -> Iterator[Event]:
    """Yield a ticket's events.

    Some trackers do not record when a ticket was closed. Its last change is then the estimate.
    """
    has_ended = tickets.stage(entry) is Stage.ENDED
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


def _has_own_event(entry: Entry) -> bool:
    """Return whether a history entry gets an event of its own.

    A ticket's documents do not, and nor does a ledger summary whose days are counted elsewhere.
    """
    if isinstance(entry.details, LedgerPeriod):
        return entry.details.counted
    return not KINDS[entry.kind].is_attachment


def newest_first(events: Iterable[Event]) -> list[Event]:
    """Return the events by date, with the undated last."""

    def sort_key(event: Event) -> tuple[str, bool, str, str]:
        own_date = event.own_date or event.date or ""
        time = event.entry.time if own_date == event.entry.date else ""
        return event.date or "", event.verb in (CLOSED, CHANGED), own_date, time

    return sorted(events, key=sort_key, reverse=True)


def dated(ticket: Entry) -> str:
    """Return the verb that labels a ticket's date, such as "opened".

    Without a label, a date beside the ticket's status would look like the date of that status.
    """
    verbs = [
        event.verb for event in of(ticket) if event.date == ticket.date and not event.is_estimate
    ]
    return verbs[-1] if verbs else CHANGED
