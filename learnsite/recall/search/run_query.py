"""Running a search: parse the query, rank the entries, and describe the best."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from learnsite.recall.search import fusion, hits, ranking, spelling
from learnsite.recall.search.full_text import KnownWords
from learnsite.recall.search.query import Query, parse_query
from learnsite.recall.search.scores import Scores, score

if TYPE_CHECKING:
    from learnsite.recall.meaning.vectors import Vectors

_VOCABULARY = "SELECT word, texts FROM vocabulary WHERE texts > 0"


class SearchResult(NamedTuple):
    hits: list[dict[str, Any]]
    corrected: str | None  # the query after spelling correction, or None if it was not corrected
    unknown: list[str]  # the query's words that no entry contains
    has_meaning: bool = False
    notice: str | None = None  # why it went by words alone, although the extra is installed

    @property
    def matched_by(self) -> str:
        return "words+meaning" if self.has_meaning else "words"


class Searched(NamedTuple):
    """One repository's index, as a search needs it."""

    repository: str | None  # its name in a hub
    database: sqlite3.Connection
    vectors: Vectors | None = None  # either all the indexes of a search have them, or none


def search(
    indexes: Sequence[Searched], typed: str, kinds: tuple[str, ...], limit: int
) -> SearchResult:
    """Return the entries that best match a query, ranked as if one index had them all.

    Empty `kinds` means every kind.
    """
    databases = [index.database for index in indexes]
    vocabulary = cache(partial(_vocabulary, databases))
    query = parse_query(
        typed, KnownWords(databases), lambda word: spelling.correct(word, vocabulary())
    )
    scored = list(zip(indexes, score(databases, query), strict=True))
    found = [one for index, scores in scored for one in _judged(index, query, scores, kinds)]
    chances = [index.vectors.chance for index in indexes if index.vectors]
    if chances:
        found = fusion.fuse(found, max(scores.coverage for _, scores in scored), max(chances))
    best = ranking.in_order(found)[:limit]
    described = {}
    for index, scores in scored:
        places = [place for place, one in enumerate(best) if one.database is index.database]
        own = hits.describe(index.database, [best[place] for place in places], query, scores)
        for place, hit in zip(places, own, strict=True):
            described[place] = hit | {"repository": index.repository}
    corrected = query.text if query.is_corrected else None
    in_order = [described[place] for place in sorted(described)]
    return SearchResult(in_order, corrected, query.unknown, has_meaning=bool(chances))


def _vocabulary(databases: Sequence[sqlite3.Connection]) -> list[str]:
    """Return the words of some indexes, the commonest first."""
    texts: dict[str, int] = {}
    for database in databases:
        for word, count in database.execute(_VOCABULARY):
            texts[word] = texts.get(word, 0) + count
    return sorted(sorted(texts), key=texts.__getitem__, reverse=True)


def _judged(
    index: Searched, query: Query, scores: Scores, kinds: tuple[str, ...]
) -> list[ranking.Candidate]:
    """Return the candidates of one index, each with its merits."""
    database = index.database
    near = index.vectors.near(query.text, database, kinds) if index.vectors else {}
    found = ranking.candidates(database, [*scores.of, *near], kinds)
    ranking.judge(database, found, query, scores, partial(hits.section_text, database))
    for one in found:
        one.near = near.get(one.entry)
    return found
