"""Running a search: parse the query, rank the entries, and describe the best."""

from __future__ import annotations

import sqlite3
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from learnsite.recall.search import fusion, hits, ranking, spelling
from learnsite.recall.search.full_text import FullTextTable
from learnsite.recall.search.query import parse_query
from learnsite.recall.search.scores import Scores

if TYPE_CHECKING:
    from learnsite.recall.meaning.vectors import Vectors

_VOCABULARY = "SELECT word FROM vocabulary WHERE texts > 0 ORDER BY texts DESC, word"


class SearchResult(NamedTuple):
    hits: list[dict[str, Any]]
    corrected: str | None  # the query after spelling correction, or None if it was not corrected
    unknown: list[str]  # the query's words that no entry contains
    has_meaning: bool = False
    notice: str | None = None  # why it went by words alone, although the extra is installed

    @property
    def matched_by(self) -> str:
        return "words+meaning" if self.has_meaning else "words"


def search(
    database: sqlite3.Connection,
    typed: str,
    kinds: tuple[str, ...],
    limit: int,
    vectors: Vectors | None = None,
) -> SearchResult:
    """Return the entries that best match a query. Empty `kinds` means every kind."""

    @cache
    def vocabulary() -> list[str]:
        return [word for (word,) in database.execute(_VOCABULARY)]

    def correct(word: str) -> str | None:
        return spelling.correct(word, vocabulary())

    query = parse_query(typed, FullTextTable(database), correct)
    scores = Scores(database, query)
    near = vectors.near(query.text, database, kinds) if vectors else {}
    found = ranking.candidates(database, [*scores.of, *near], kinds)
    ranking.judge(database, found, query, scores, partial(hits.section_text, database))
    if vectors:
        found = fusion.fuse(found, near, scores.coverage, vectors.chance)
    best = hits.describe(database, ranking.in_order(found)[:limit], query, scores, near)
    corrected = query.text if query.is_corrected else None
    return SearchResult(best, corrected, query.unknown, has_meaning=vectors is not None)
