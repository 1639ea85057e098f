"""The public form of entries and problems. A field may be added, and never renamed or removed."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import quote

from learnsite.catalog import properties
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.problem import Finding
from learnsite.text.paths import join

VERSION = 1


@dataclass(frozen=True)
class EntryRecord:
    """An entry, as the JSON reports and the Python API give it."""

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
    properties: dict[str, str | list[str]] = field(default_factory=dict)
    relations: list[dict[str, str]] = field(default_factory=list)  # each has `type` and `id`
    history_reason: str | None = None
    copy_of: str | None = None
    stale: list[dict[str, str | int]] = field(default_factory=list)  # its failed claims
    checked: str | None = None
    repository: str | None = None  # in a hub, the member that it is from


@dataclass(frozen=True)
class Repository:
    """The entries and problems of a repository, as the Python API returns them."""

    entries: list[EntryRecord]
    problems: list[Finding]


def record(catalog: Catalog, entry: Entry, repository: str = "") -> EntryRecord:
    """Return the public form of an entry. `repository` is the name of its member in a hub."""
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
        url=join(quote(repository), entry.url),
        links=[link.target.id for link in catalog.outgoing[entry]],
        properties={
            prop.name: prop.value if isinstance(prop.value, str) else list(prop.value)
            for prop in properties.published(catalog, entry)
        },
        relations=[
            {"type": relation.type, "id": relation.entry.id}
            for relation in catalog.relations.get(entry, ())
        ],
        history_reason=entry.shown_history_reason or None,
        copy_of=catalog.copies[entry].original.id if entry in catalog.copies else None,
        stale=[claim.public_fields for claim in catalog.stale(entry)],
        checked=entry.checked.day if entry.checked else None,
        repository=repository or None,
    )


def entries_json(catalog: Catalog) -> dict[str, Any]:
    """Return the data of catalog.json."""
    entries = [vars(record(catalog, entry)) for entry in catalog.entries]
    return {"version": VERSION, "entries": entries}


def problems_json(problems: list[Finding]) -> dict[str, Any]:
    """Return the data of `check --json`."""
    return {"version": VERSION, "problems": [asdict(problem) for problem in problems]}
