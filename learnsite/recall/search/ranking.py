"""The order of search results. The site's search-ranking.js has the same one."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from learnsite.recall.search import numbering
from learnsite.recall.search.full_text import FullTextTable
from learnsite.recall.search.query import Query
from learnsite.recall.search.scores import Scores
from learnsite.text.search_terms import exact_form, sought_name
from learnsite.text.search_weights import WEIGHTS

if TYPE_CHECKING:
    from learnsite.recall.meaning.vectors import Near

_CANDIDATES = """
    SELECT entry, tier, original, is_copy FROM ranks JOIN places USING (entry)
    WHERE entry IN (SELECT value FROM json_each(?))
    AND (? OR kind IN (SELECT value FROM json_each(?)))
    ORDER BY place
"""
_NAMED = "SELECT entry, count(*) FROM names WHERE name IN (?, ?) GROUP BY entry"
_MAX_PHRASE_CHECKS = 200  # how many entries are read to look for the exact phrase


@dataclass(slots=True)
class Candidate:
    """An entry that may be a result."""

    database: sqlite3.Connection  # the index that has it
    entry: int
    tier: int  # an index into `WEIGHTS.tiers`
    original: str  # the same for all copies and translations of one page
    is_copy: bool
    names: int = 0  # how many of its names the query is: its title, ids, file name and path
    phrase_section: int | None = None  # a section that has the query word for word
    is_titled: bool = False  # its title and names have every word of the query
    near: Near | None = None  # how near it is in meaning, if it is among the nearest
    precedence: float = 0
    score: float = 0
    share_of_best: float = 1  # its score by words, as a share of the best one

    @property
    def weight(self) -> float:
        return WEIGHTS.tiers[self.tier] * (WEIGHTS.copy if self.is_copy else 1)

    @property
    def is_exact(self) -> bool:
        return self.names > 0 or self.phrase_section is not None

    @property
    def merits(self) -> tuple[int, bool, bool, float, float]:
        """Its sort key. Higher is better."""
        has_phrase = self.phrase_section is not None
        return self.names, has_phrase, self.is_titled, self.precedence, self.score


def candidates(
    database: sqlite3.Connection, entries: Iterable[int], kinds: tuple[str, ...]
) -> list[Candidate]:
    """Return the entries that have one of the kinds. Empty `kinds` means every kind."""
    wanted = (json.dumps(list(entries)), not kinds, json.dumps(kinds))
    return [Candidate(database, *row) for row in database.execute(_CANDIDATES, wanted)]


def judge(
    database: sqlite3.Connection,
    found: list[Candidate],
    query: Query,
    scores: Scores,
    text_of: Callable[[int], str],
) -> None:
    """Give each candidate the merits of its words. `text_of` returns a section's text."""
    named = dict(database.execute(_NAMED, (sought_name(query.text), exact_form(query.text))))
    matching = [one for one in found if one.entry in scores.hits]
    for one in matching:
        hits = scores.hits[one.entry].values()
        in_title = sum(hit.is_in_title and hit.is_whole_word for hit in hits)
        one.names = named.get(one.entry, 0)
        one.is_titled = in_title == len(query.terms) and not query.unknown
        # For one word, no mention is far better than another, so the tier decides.
        one.precedence = WEIGHTS.tiers[one.tier] if query.is_one_word else 0
        one.score = scores.of[one.entry] * one.weight
    if query.whole:
        _find_phrase(matching, FullTextTable(database).rows(query.whole), query, text_of)


def _find_phrase(
    found: list[Candidate], with_stems: set[int], query: Query, text_of: Callable[[int], str]
) -> None:
    """Read the sections that have the query's stems in a row, to see which have its very words."""
    sections = defaultdict(list)
    for row in sorted(with_stems):
        if row != numbering.title_start(numbering.entry_at(row)):
            sections[numbering.entry_at(row)].append(row)
    likely = [one for one in found if one.entry in sections]
    for one in sorted(likely, key=lambda one: one.merits, reverse=True)[:_MAX_PHRASE_CHECKS]:
        with_phrase = (row for row in sections[one.entry] if query.occurs_in(text_of(row)))
        one.phrase_section = next(with_phrase, None)


def in_order(found: list[Candidate]) -> list[Candidate]:
    """Return the candidates, best first. Of the copies of one page, only the best is returned."""
    best: dict[tuple[sqlite3.Connection, str], Candidate] = {}
    for one in sorted(found, key=lambda one: one.merits, reverse=True):
        best.setdefault((one.database, one.original), one)
    return list(best.values())
