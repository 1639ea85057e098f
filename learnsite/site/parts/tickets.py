"""How far a ticket is, and how it stands to others. A status is any word that a tracker chose."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from learnsite.model.catalog import Catalog
from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.text.words import natural

_ENDED = re.compile(
    r"done|closed|(.* )?completed?|cancell?ed|won'?t ?(do|fix)|resolved|fixed|implemented|merged"
    r"|shipped|released|dropped|duplicate|abandoned|obsolete"
)
_UNDER_WAY = re.compile(
    r".*in progress|active|doing|started|wip|hooked|implement(ation|ing)"
    r"|((in|needs) )?(review|testing)|qa"
)
_NOT_YET = ("draft", "deferred", "on hold", "pinned")  # so no one is to take it up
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


def open_first(some: Iterable[Entry]) -> list[Entry]:
    """Return the tickets by id, with those that have ended last."""
    return sorted(some, key=lambda ticket: (stage(ticket) is Stage.ENDED, natural(ticket.shown_id)))


def assignees(ticket: Entry) -> list[str]:
    """Return the names in one spelling, so that `@Ada` and `ada` are one choice of a filter."""
    found = (one for one in ticket.properties if one.name.lower() in ("assignee", "assignees"))
    names = (name for one in found for value in one.values for name in value.split(","))
    return list(dict.fromkeys(filter(None, (name.strip(" @[]").lower() for name in names))))


class Standing(NamedTuple):
    """A ticket among the others."""

    waits_for: list[Entry]
    holds_up: list[Entry]
    parents: list[Entry]
    children: list[Entry]

    @property
    def blockers(self) -> list[Entry]:
        """The tickets that it waits for, and that have not ended."""
        tickets = (entry for entry in self.waits_for if entry.kind == "ticket")
        return [ticket for ticket in tickets if stage(ticket) is not Stage.ENDED]


class Standings:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._of: dict[Entry, Standing] = {}
        for entry, relations in catalog.relations.items():
            for relation, other in relations if entry.kind == "ticket" else ():
                if relation == "depends-on":
                    self.of(entry).waits_for.append(other)
                    self.of(other).holds_up.append(entry)
                elif relation == "parent":
                    self.of(entry).parents.append(other)
                    self.of(other).children.append(entry)

    def of(self, entry: Entry) -> Standing:
        if entry not in self._of:
            self._of[entry] = Standing([], [], [], [])
        return self._of[entry]

    def readiness(self, ticket: Entry) -> str | None:
        """Return `blocked` or `ready`; or None if it is neither, or that is not known."""
        if stage(ticket) is Stage.ENDED:
            return None
        if ticket.status == _BLOCKED or self.of(ticket).blockers:
            return _BLOCKED
        can_begin = stage(ticket) is Stage.OPEN and ticket.status not in _NOT_YET
        return "ready" if can_begin and not self._waits_for_unknown(ticket) else None

    def _waits_for_unknown(self, ticket: Entry) -> bool:
        """A dependency that is missing or unpublished may well be open."""
        names = (one.name for one in ticket.relations if one.type == "depends-on")
        return any(self._catalog.target(ticket, "relation", name).entry is None for name in names)
