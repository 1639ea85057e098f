"""The data that only one kind of entry has. None of it is in the public JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

_CHAIN_STEPS = ("feedback", "decision", "checkpoint", "commit", "test")


Readiness = Literal["ready", "blocked", "neither"]


class Stage(IntEnum):
    """How far the work on a ticket has come."""

    UNDER_WAY = 0
    OPEN = 1
    ENDED = 2


@dataclass(frozen=True, slots=True)
class Progress:
    """How many of a feature's tasks are ticked."""

    done: int
    total: int

    @property
    def is_complete(self) -> bool:
        return self.done == self.total


@dataclass(frozen=True, slots=True)
class Ticket:
    priority: str | None = None
    closed: str | None = None  # the day
    progress: Progress | None = None
    changed: str | None = None  # the day of its last change, if the ticket records it
    stage: Stage | None = None  # by its tracker's settings, whose statuses may be in any language
    readiness: Readiness | None = None  # set if its tracker has rules of its own for that


@dataclass(frozen=True, slots=True)
class Learning:
    finding: str = ""
    targets: tuple[str, ...] = ()  # the repository paths that it was promoted to


@dataclass(frozen=True, slots=True)
class Contradiction:
    text: str
    date: str | None


@dataclass(frozen=True, slots=True)
class Knowledge:
    hits: int | None = None  # None where the source keeps no count
    contradictions: tuple[Contradiction, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    """A ledger event as it may be shown. Its `text` is never kept."""

    time: str
    type: str
    track: str
    reason: str
    outcome: str = ""
    checkpoint: str = ""
    session: str = ""  # used only to group events into chains


@dataclass(frozen=True, slots=True)
class LedgerPeriod:
    """One day of the ledger, or the days of one aggregate."""

    start: str
    end: str
    count: int
    by_type: Mapping[str, int]
    by_track: Mapping[str, int]
    outcomes: Mapping[str, int]
    events: Sequence[Event]
    loss: str = ""  # the source's description of the detail that it dropped
    has_sampled_outcomes: bool = False  # `outcomes` counts only the events that were kept
    counted: bool = True  # False for an aggregate whose days are counted elsewhere


Details = Ticket | Learning | Knowledge | LedgerPeriod


def chains(steps: Sequence[tuple[str, str, str]]) -> list[list[int]]:
    """Return the chains of events that lead from a feedback or a decision to an outcome.

    Each step is an event's session, type and outcome, in chronological order. Each chain is a list
    of indexes into `steps`.
    """
    found: list[list[int]] = []
    running: dict[str, list[int]] = {}
    for index, (session, kind, outcome) in enumerate(steps):
        chain = running.get(session)
        last_kind = steps[chain[-1]][1] if chain else None
        if (kind == "decision" and not chain) or (kind == "feedback" and last_kind != "feedback"):
            chain = running[session] = []
            found.append(chain)
        if chain is not None and (outcome or kind in _CHAIN_STEPS):
            chain.append(index)
            if outcome and len(chain) > 1:
                del running[session]
    return [chain for chain in found if len(chain) > 1]
