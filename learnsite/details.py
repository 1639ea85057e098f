"""What is particular to one kind of entry. Internal: none of it is in the public JSON."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(slots=True)
class Ticket:
    priority: str | None = None
    closed: str | None = None


@dataclass(slots=True)
class Learning:
    finding: str = ""
    targets: tuple[str, ...] = ()  # the repository paths it was promoted to


@dataclass(frozen=True, slots=True)
class Contradiction:
    text: str
    date: str | None


@dataclass(slots=True)
class Knowledge:
    hits: int | None = None  # None where the source keeps no count
    contradictions: tuple[Contradiction, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    """A ledger event as it may be shown: its `text` is never kept."""

    time: str
    type: str
    track: str
    reason: str
    outcome: str = ""
    checkpoint: str = ""
    session: str = ""  # only to tell chains apart


def chains(steps: list[tuple[str, str, str]]) -> list[list[int]]:
    """Runs from a feedback or a decision to an outcome, as places in a timed list of (session, type, outcome)."""
    found: list[list[int]] = []
    running: dict[str, list[int]] = {}
    for index, (session, kind, outcome) in enumerate(steps):
        chain = running.get(session)
        if (kind == "decision" and not chain) or (kind == "feedback" and not (chain and steps[chain[-1]][1] == kind)):
            chain = running[session] = []
            found.append(chain)
        if chain is not None and (outcome or kind in ("feedback", "decision", "checkpoint", "commit", "test")):
            chain.append(index)
            if outcome and len(chain) > 1:
                del running[session]
    return [chain for chain in found if len(chain) > 1]


@dataclass(slots=True)
class LedgerPeriod:
    """One day, or the days of one aggregate."""

    start: str
    end: str
    count: int
    by_type: dict[str, int] = field(default_factory=dict)
    by_track: dict[str, int] = field(default_factory=dict)
    outcomes: dict[str, int] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    loss: str = ""  # what the source says it dropped
    counted: bool = True  # False for an aggregate whose days are counted elsewhere


Details = Ticket | Learning | Knowledge | LedgerPeriod
