"""What the search index holds of one entry."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from learnsite.model.catalog import Catalog
from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.recall.files import bearing
from learnsite.recall.files.mentions import Finder, Mention
from learnsite.source.protocol import Source
from learnsite.text import search_terms
from learnsite.text.markdown.document import parse
from learnsite.text.strings import one_line

_OUR_SKILL = "learnsite"
_MATCHED_PREFIX_LENGTH = 24  # characters used to find a value's line, since the rest may be wrapped


class Row(NamedTuple):
    """An entry's row in the table `entries`."""

    id: str
    system: str
    kind: str
    layer: str
    status: str | None
    title: str
    source: str
    line: int
    body_line: int | None  # None if the body's lines do not correspond to lines of the file
    topic: str
    summary: str
    about: str  # the text outside the body, such as properties, a paragraph each
    about_lines: str  # the line of each such paragraph, as JSON
    called: str  # its title, ids and file name, a line each
    labels: str  # those, and its path and tags; empty if it is not searchable
    body: str
    stale: str  # its failed claims, as JSON
    gist: str  # this and the next two are as in `Bearing`
    is_whole: bool
    breadth: int | None


class Section(NamedTuple):
    """A part of a body. The one whose `start` is None stands for the `labels` and `about`."""

    heading: str | None = None
    level: int | None = None
    start: int | None = None  # an offset in the body
    end: int | None = None


class Rows(NamedTuple):
    """Everything that the index holds of an entry. While it is equal, the index needs no change."""

    row: Row
    tier: int
    original: str  # the id of the page that it repeats, or else its own id
    names: list[str]  # in their exact forms
    scopes: list[str]  # globs
    mentions: list[Mention]


def of(entry: Entry, catalog: Catalog, source: Source, finder: Finder) -> Rows:
    body = entry.body
    body_line = None if entry.is_on_one_line else entry.body_line
    if isinstance(entry.details, LedgerPeriod):
        body = "\n\n".join(event.reason for event in entry.details.events)
        body_line = None
    stated = [*_front_matter_texts(entry, source), *_texts_around(entry)]
    ids = (entry.shown_id, *entry.other_ids, *entry.names)
    own_file = entry.source if entry.whole_file else ""
    labels = (entry.title, entry.id, entry.source, entry.group, *ids, *entry.tags, entry.type or "")
    names = search_terms.exact_names([entry.title, entry.id, *ids], own_file)
    # The example in learnsite's own skill would look like a lesson from this repository.
    is_searchable = not (entry.kind == "skill" and entry.key.rpartition("/")[2] == _OUR_SKILL)
    on_code = bearing.of(entry, finder) if is_searchable else bearing.NONE
    row = Row(
        *(entry.id, entry.system, entry.kind, entry.layer, entry.status, entry.title),
        *(entry.source, entry.line, body_line, entry.group, entry.summary),
        about="\n\n".join(text for text, _ in stated),
        about_lines=json.dumps([line for _, line in stated]),
        called="\n".join([entry.title, *ids, search_terms.file_names(own_file)[0]]),
        labels="\n".join(labels) if is_searchable else "",
        body=body,
        stale=json.dumps([claim.public_fields for claim in catalog.stale(entry)]),
        gist=on_code.gist,
        is_whole=on_code.is_whole,
        breadth=on_code.breadth,
    )
    return Rows(
        row,
        tier=_tier(entry),
        original=catalog.original_of(entry).id,
        names=names if is_searchable else [],
        scopes=on_code.scopes,
        mentions=on_code.mentions,
    )


def _tier(entry: Entry) -> int:
    """Return the ranking tier: 0 for current truth, 1 for a plain document, 2 for history."""
    if entry.layer == "history":
        return 2
    return 1 if KINDS[entry.kind].is_secondary else 0


def _front_matter_texts(entry: Entry, source: Source) -> Iterator[tuple[str, int]]:
    """Yield the summary and each property from an entry's front matter, with its line number."""
    stated = [one for one in entry.properties if not one.is_header_line]
    head = []
    if stated and entry.whole_file:
        head = source.text(entry.source).split("\n", entry.body_line)[: entry.body_line]
    is_own_summary = entry.whole_file and entry.summary != parse(entry.body).summary
    if is_own_summary and entry.summary:
        yield entry.summary, _line_with(entry.summary, head) or entry.line
    for one in stated:
        key_line = _line_with(f"{one.name}:", head)
        for value in one.values:
            if value not in (entry.summary, entry.title):
                line = _line_with(value, head, key_line) or key_line or entry.line
                yield f"{one.name}: {one_line(value)}", line


def _texts_around(entry: Entry) -> Iterator[tuple[str, int]]:
    """Yield each line that a shared file has between an entry and its neighbours."""
    if entry.anchor:
        for text in f"{entry.preface}\n{entry.afterword}".split("\n"):
            if text.strip():
                yield text.strip(), entry.line


def _line_with(text: str, lines: list[str], first: int = 1) -> int:
    """Return the number of the first line, from `first` on, that has the text's start, or 0."""
    numbered = enumerate(lines, start=1)
    return next(
        (n for n, line in numbered if n >= first and text[:_MATCHED_PREFIX_LENGTH] in line), 0
    )


def sections(entry: Entry, body: str) -> Iterator[Section]:
    """Yield the section of the labels, and each part of a body from one heading to the next."""
    yield Section()
    headings = parse(body).headings if body is entry.body else []
    line_starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    starts = [0, *(line_starts[heading.line] for heading in headings), len(body)]
    # Of several H1s, the first is a section like the others.
    has_chapters = sum(heading.level == 1 for heading in headings) > 1
    title = (
        headings[0] if headings and headings[0].text == entry.title and not has_chapters else None
    )
    for heading, (start, end) in zip([None, *headings], pairwise(starts), strict=True):
        if heading and heading is not title:
            yield Section(heading.text, heading.level, start, end)
        elif body[start:end].strip():
            yield Section(None, None, start, end)
