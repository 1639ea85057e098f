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
    last_seen: str | None = None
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
    failed_audits: list[tuple[Event, str, int]] = field(default_factory=list)  # each with its file and line
    loss: str = ""  # what the source says it dropped
    counted: bool = True  # False for an aggregate whose days are counted elsewhere


Details = Ticket | Learning | Knowledge | LedgerPeriod
