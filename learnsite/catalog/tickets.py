"""A ticket's stage of progress, and its relations to other tickets.

A status can be any word that a tracker chose, so stages are recognised by pattern.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from learnsite.model.catalog import Catalog
from learnsite.model.details import Stage, Ticket
from learnsite.model.entry import Entry
from learnsite.text.strings import natural_sort_key

_ENDED = re.compile(
    r"done|closed|(.* )?completed?|cancell?ed|won'?t ?(do|fix)|resolved|fixed|implemented|merged"
    r"|finished|shipped|released|deployed|dropped|duplicate|abandoned|obsolete"
)
_UNDER_WAY = re.compile(
    r".*in ?progress|active|doing|started|wip|hooked|implement(ation|ing)|in dev(elopment)?"
    r"|(.* )?(review|testing|qa)"
)
# Only these statuses say that work can start. An unknown one may mean anything.
_CAN_START = re.compile(
    r"|open|reopened|new|to ?do|pending|backlog|planned|not started|next|approved|accepted"
    r"|ready( (for|to) (dev(elopment)?|implement(ation)?|start))?"
)
_HELD = re.compile(r"draft|deferred|on hold|paused|pinned|blocked|waiting|icebox")
_BLOCKED = "blocked"
_NO_DETAILS = Ticket()


def stage(ticket: Entry) -> Stage:
    """Return a ticket's stage, by its status or else by its tracker's settings."""
    status, details = _status(ticket), _details(ticket)
    if ticket.retired or details.stage is Stage.ENDED or _ENDED.fullmatch(status):
        return Stage.ENDED
    if not status and details.closed:
        return Stage.ENDED
    if _UNDER_WAY.fullmatch(status):
        return Stage.UNDER_WAY
    if details.stage is None or _CAN_START.fullmatch(status) or _HELD.fullmatch(status):
        return Stage.OPEN
    return details.stage


def _can_start(ticket: Entry) -> bool:
    status = _status(ticket)
    if _details(ticket).stage is Stage.OPEN:
        return stage(ticket) is Stage.OPEN and not _HELD.fullmatch(status)
    return bool(_CAN_START.fullmatch(status))


def _status(ticket: Entry) -> str:
    """Return a ticket's status as plain words, without signs such as emoji around them."""
    return re.sub(r"[^\w']+|_", " ", (ticket.status or "").replace("’", "'")).strip()


def _details(ticket: Entry) -> Ticket:
    return ticket.details if isinstance(ticket.details, Ticket) else _NO_DETAILS


def open_first(tickets: Iterable[Entry]) -> list[Entry]:
    """Return the tickets by id, with those that have ended last."""
    return sorted(
        tickets,
        key=lambda ticket: (stage(ticket) is Stage.ENDED, natural_sort_key(ticket.shown_id)),
    )


def assignees(ticket: Entry) -> list[str]:
    """Return a ticket's assignees, normalised so that `@Ada` and `ada` are one filter choice."""
    found = (prop for prop in ticket.properties if prop.name.lower() in ("assignee", "assignees"))
    names = (name for prop in found for value in prop.values for name in value.split(","))
    return list(dict.fromkeys(filter(None, (name.strip(" @[]").lower() for name in names))))


class TicketRelations(NamedTuple):
    """A ticket's relations: its dependencies, its dependants, its parents and its children."""

    waits_for: list[Entry]
    holds_up: list[Entry]
    parents: list[Entry]
    children: list[Entry]

    @property
    def blockers(self) -> list[Entry]:
        """The tickets that this ticket depends on and that have not ended."""
        tickets = (entry for entry in self.waits_for if entry.kind == "ticket")
        return [ticket for ticket in tickets if stage(ticket) is not Stage.ENDED]


class TicketGraph:
    """The `TicketRelations` of every ticket in a catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._by_entry: dict[Entry, TicketRelations] = {}
        for entry, relations in catalog.relations.items():
            for relation, other in relations if entry.kind == "ticket" else ():
                if relation == "depends-on":
                    self.of(entry).waits_for.append(other)
                    self.of(other).holds_up.append(entry)
                elif relation == "parent":
                    self.of(entry).parents.append(other)
                    self.of(other).children.append(entry)

    def of(self, entry: Entry) -> TicketRelations:
        if entry not in self._by_entry:
            self._by_entry[entry] = TicketRelations([], [], [], [])
        return self._by_entry[entry]

    def readiness(self, ticket: Entry) -> str | None:
        """Return `blocked` or `ready`, or None if the ticket is neither or that is unknown."""
        if stage(ticket) is Stage.ENDED:
            return None
        if ticket.status == _BLOCKED:
            return _BLOCKED
        if by_tracker := _details(ticket).readiness:
            return None if by_tracker == "neither" else by_tracker
        if self.of(ticket).blockers:
            return _BLOCKED
        return "ready" if _can_start(ticket) and not self._waits_for_unknown(ticket) else None

    def _waits_for_unknown(self, ticket: Entry) -> bool:
        """Return whether a dependency is missing or unpublished, and so might still be open."""
        names = (relation.name for relation in ticket.relations if relation.type == "depends-on")
        return any(self._catalog.target(ticket, "relation", name).entry is None for name in names)
