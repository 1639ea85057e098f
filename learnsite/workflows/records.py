"""The public form of entries and problems. Fields may be added here, and never renamed or removed."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from learnsite.model import Entry, Problem

VERSION = 1
SCHEMAS = Path(__file__).parents[1] / "schemas"


@dataclass(frozen=True)
class EntryRecord:
    id: str
    system: str
    kind: str
    type: str | None
    layer: str
    title: str
    summary: str
    status: str | None
    date: str | None
    tags: list[str]
    source: str
    line: int
    url: str
    links: list[str]


@dataclass(frozen=True)
class Repository:
    entries: list[EntryRecord]
    problems: list[Problem]


def record(entry: Entry) -> EntryRecord:
    return EntryRecord(
        id=entry.id,
        system=entry.system,
        kind=entry.kind,
        type=entry.type,
        layer=entry.layer,
        title=entry.title,
        summary=entry.summary,
        status=entry.status,
        date=entry.date,
        tags=list(entry.tags),
        source=entry.source,
        line=entry.line,
        url=entry.url,
        links=list(entry.links),
    )


def entries_json(entries: list[Entry]) -> dict[str, Any]:
    return {"version": VERSION, "entries": [vars(record(entry)) for entry in entries]}


def problems_json(problems: list[Problem]) -> dict[str, Any]:
    return {"version": VERSION, "problems": [asdict(problem) for problem in problems]}
