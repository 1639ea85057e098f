"""A ticket's stage of progress, and its relations to other tickets.

A status can be any word that a tracker chose, so stages are recognised by pattern.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from learnsite.model.catalog import Catalog
from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.text.strings import natural_sort_key

_ENDED = re.compile(
    r"done|closed|(.* )?completed?|cancell?ed|won'?t ?(do|fix)|resolved|fixed|implemented|merged"
    r"|shipped|released|dropped|duplicate|abandoned|obsolete"
)
_UNDER_WAY = re.compile(
    r".*in progress|active|doing|started|wip|hooked|implement(ation|ing)"
    r"|((in|needs) )?(review|testing)|qa"
)
_NOT_READY = ("draft", "deferred", "on hold", "pinned")  # open, but not ready to be worked on
_BLOCKED = "blocked"


class Stage(IntEnum):
    UNDER_WAY = 0
    OPEN = 1
    ENDED = 2


def stage(ticket: Entry) -> Stage:
    status = re.sub(r"[\s_-]+", " ", ticket.status or "").replace("’", "'")
    if ticket.retired or _ENDED.fullmatch(status):
        return Stage.ENDED
    if not status and isinstance(ticket.details, Ticket) and ticket.details.closed:
        return Stage.ENDED
    return Stage.UNDER_WAY if _UNDER_WAY.fullmatch(status) else Stage.OPEN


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
        if ticket.status == _BLOCKED or self.of(ticket).blockers:
            return _BLOCKED
        can_begin = stage(ticket) is Stage.OPEN and ticket.status not in _NOT_READY
        return "ready" if can_begin and not self._waits_for_unknown(ticket) else None

    def _waits_for_unknown(self, ticket: Entry) -> bool:
        """Return whether a dependency is missing or unpublished, and so might still be open."""
        names = (relation.name for relation in ticket.relations if relation.type == "depends-on")
        return any(self._catalog.target(ticket, "relation", name).entry is None for name in names)
