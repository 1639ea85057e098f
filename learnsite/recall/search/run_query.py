"""Running a search: parse the query, rank the entries, and choose an excerpt for each."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

from learnsite.recall.search import excerpts, ranking, spelling
from learnsite.recall.search.full_text import FullTextTable
from learnsite.recall.search.query import Query, parse_query
from learnsite.text.search_terms import exact_form

_SECTION_OWNERS = """
    SELECT sections.rowid, entry, tier, original FROM sections JOIN places USING (entry)
    WHERE sections.rowid IN (SELECT value FROM json_each(?))
    AND (? OR kind IN (SELECT value FROM json_each(?)))
    ORDER BY place, sections.rowid
"""
_VOCABULARY = "SELECT word FROM vocabulary WHERE texts > 0 ORDER BY texts DESC, word"
_SECTION = """
    SELECT entry, heading, start, title,
        CASE WHEN start IS NULL THEN about ELSE substr(body, start + 1, end - start) END
    FROM sections JOIN entries ON entries.rowid = entry WHERE sections.rowid = ?
"""
_ENTRY = "SELECT * FROM entries WHERE rowid = ?"
_RESULT_FIELDS = ("id", "kind", "layer", "status", "title", "source", "line")
_SECTIONS_COMPARED = 3  # how many sections of each result are searched for its excerpt


class SearchResult(NamedTuple):
    hits: list[dict[str, Any]]
    corrected: str | None  # the query after spelling correction, or None if it was not corrected
    unknown: list[str]  # the query's words that no entry contains


class _Section(NamedTuple):
    entry: int
    heading: str | None
    start: int | None  # an offset in the body; None for the title and the front matter
    title: str  # of the entry
    text: str

    @property
    def whole_text(self) -> str:
        return f"{self.title}\n{self.text}" if self.start is None else self.text


def search(
    database: sqlite3.Connection, typed: str, kinds: tuple[str, ...], limit: int
) -> SearchResult:
    """Return the entries that best match a query. Empty `kinds` means every kind."""
    (rows,) = database.execute("SELECT count(*) FROM sections").fetchone()
    words = FullTextTable(database, rows)

    @cache
    def vocabulary() -> list[str]:
        return [word for (word,) in database.execute(_VOCABULARY)]

    def correct(word: str) -> str | None:
        return spelling.correct(word, vocabulary())

    query = parse_query(typed, words, correct)
    if not query.terms:
        return SearchResult([], None, query.unknown)
    matches = ranking.Matches(query, words)
    wanted = (json.dumps(list(matches.scores)), not kinds, json.dumps(kinds))
    owners = {
        section: ranking.SectionOwner(*owner)
        for section, *owner in database.execute(_SECTION_OWNERS, wanted)
    }
    matches.find_phrase(owners, lambda row: _section(database, row).whole_text)
    named_rows = database.execute(
        "SELECT entry FROM names WHERE name = ?", (exact_form(query.text),)
    )
    best = ranking.ranked(query, matches, owners, {entry for (entry,) in named_rows})[:limit]
    return SearchResult(
        _hits(database, best, query), query.text if query.is_corrected else None, query.unknown
    )


def _section(database: sqlite3.Connection, row: int) -> _Section:
    return _Section(*database.execute(_SECTION, (row,)).fetchone())


def _hits(
    database: sqlite3.Connection, best: list[ranking.Ranked], query: Query
) -> list[dict[str, Any]]:
    rows = [row for ranked in best for row in ranked.sections[:_SECTIONS_COMPARED]]
    sections = [_section(database, row) for row in rows]
    sentences = excerpts.best([section.text for section in sections], query)
    choices = defaultdict(list)
    for section, excerpt in zip(sections, sentences, strict=True):
        if excerpt:
            choices[section.entry].append((section, excerpt))
    return [_hit(database, ranked.entry, choices[ranked.entry]) for ranked in best]


def _hit(
    database: sqlite3.Connection, row: int, choices: list[tuple[_Section, excerpts.Excerpt]]
) -> dict[str, Any]:
    """Return one result: an entry with the heading, line and excerpt of its best match."""
    entry = database.execute(_ENTRY, (row,)).fetchone()
    hit = {name: entry[name] for name in _RESULT_FIELDS}
    hit |= {"section": None, "stale": json.loads(entry["stale"])}
    if not choices:  # only its title or its id matches
        return hit | {"excerpt": excerpts.opening(entry["summary"] or entry["body"]).text}

    section, excerpt = max(choices, key=lambda choice: choice[1].terms)
    if section.start is None:
        paragraph = section.text.count("\n\n", 0, excerpt.offset)
        hit["line"] = json.loads(entry["about_lines"])[paragraph]
    elif entry["body_line"] is not None:
        lines_above = entry["body"].count("\n", 0, section.start + excerpt.offset)
        hit["line"] = entry["body_line"] + lines_above
    return hit | {"section": section.heading, "excerpt": excerpt.text}
