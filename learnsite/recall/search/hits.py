"""Describing each search result, with the section, the line and the sentence of its best match."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from learnsite.recall.search import excerpts, numbering
from learnsite.recall.search.query import Query
from learnsite.recall.search.ranking import Candidate
from learnsite.recall.search.scores import Scores

if TYPE_CHECKING:
    from learnsite.recall.meaning.vectors import Near

_SECTION = """
    SELECT entry, heading, start, labels,
        CASE WHEN start IS NULL THEN about ELSE substr(body, start + 1, end - start) END
    FROM sections JOIN entries ON entries.rowid = entry WHERE sections.rowid = ?
"""
_SECTION_AT = "SELECT max(rowid) FROM sections WHERE rowid BETWEEN ? AND ? AND start <= ?"
_ENTRY = "SELECT * FROM entries WHERE rowid = ?"
_RESULT_FIELDS = ("id", "kind", "layer", "status", "title", "source", "line")
_SECTIONS_COMPARED = 3  # how many sections of each result are searched for its excerpt
_GOOD_BY_WORDS = 0.8  # below this share of the best score, a result shows what its meaning matched


class _Section(NamedTuple):
    entry: int
    heading: str | None
    start: int | None  # an offset in the body; None for the title and the front matter
    labels: str  # of the entry
    text: str


def section_text(database: sqlite3.Connection, row: int) -> str:
    """Return all the text that is indexed for a section."""
    section = _section(database, row)
    return f"{section.labels}\n{section.text}" if section.start is None else section.text


def describe(
    database: sqlite3.Connection, best: list[Candidate], query: Query, scores: Scores
) -> list[dict[str, Any]]:
    """Return the fields of each result. All must be from this index."""
    sections = []
    choices = defaultdict(list)
    for one in best:
        is_by_meaning = one.share_of_best < _GOOD_BY_WORDS and not one.is_exact
        piece = one.near if is_by_meaning else None
        if piece and piece.start >= 0:
            sections.append(_piece(database, one.entry, piece))
            choices[one.entry].append((sections[-1], excerpts.opening(sections[-1].text)))
        elif not piece:
            with_phrase = [one.phrase_section] if one.phrase_section else []
            rows = [*with_phrase, *scores.best_sections(one.entry)][:_SECTIONS_COMPARED]
            sections += (_section(database, row) for row in rows)
    sentences = excerpts.best([section.text for section in sections], query, scores.rarity)
    for section, excerpt in zip(sections, sentences, strict=True):
        if excerpt:
            choices[section.entry].append((section, excerpt))
    return [_hit(database, one.entry, choices[one.entry]) for one in best]


def _section(database: sqlite3.Connection, row: int) -> _Section:
    return _Section(*database.execute(_SECTION, (row,)).fetchone())


def _piece(database: sqlite3.Connection, entry: int, piece: Near) -> _Section:
    """Return the part of a section that is nearest in meaning."""
    place = (numbering.text_start(entry), numbering.end(entry), piece.start)
    section = _section(database, *database.execute(_SECTION_AT, place).fetchone())
    offset = section.start or 0
    text = section.text[piece.start - offset : piece.end - offset]
    return section._replace(start=piece.start, text=text)


def _hit(
    database: sqlite3.Connection, row: int, choices: list[tuple[_Section, excerpts.Excerpt]]
) -> dict[str, Any]:
    """Return one result: an entry with the heading, line and excerpt of its best match."""
    entry = database.execute(_ENTRY, (row,)).fetchone()
    hit = {name: entry[name] for name in _RESULT_FIELDS}
    hit |= {"section": None, "stale": json.loads(entry["stale"])}
    if not choices:  # only its title, its id or its summary matches
        return hit | {"excerpt": excerpts.opening(entry["summary"] or entry["body"]).text}

    section, excerpt = max(choices, key=lambda choice: choice[1].merit)
    if section.start is None:
        paragraph = section.text.count("\n\n", 0, excerpt.offset)
        hit["line"] = json.loads(entry["about_lines"])[paragraph]
    elif entry["body_line"] is not None:
        lines_above = entry["body"].count("\n", 0, section.start + excerpt.offset)
        hit["line"] = entry["body_line"] + lines_above
    if section.heading is None and section.text.startswith("#", excerpt.offset):
        # The match is in the title, and the line below that may be a mere date or badge.
        excerpt = excerpts.opening(entry["summary"] or excerpt.text)
    return hit | {"section": section.heading, "excerpt": excerpt.text}
