"""The public form of entries and problems. Fields may be added here, and never renamed or removed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem

VERSION = 1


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


def record(catalog: Catalog, entry: Entry) -> EntryRecord:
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
        links=[link.target.id for link in catalog.outgoing[entry]],
    )


def entries_json(catalog: Catalog, entries: Iterable[Entry]) -> dict[str, Any]:
    return {"version": VERSION, "entries": [vars(record(catalog, entry)) for entry in entries]}


def problems_json(problems: list[Problem]) -> dict[str, Any]:
    return {"version": VERSION, "problems": [asdict(problem) for problem in problems]}
