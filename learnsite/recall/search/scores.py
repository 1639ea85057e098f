"""Scoring how well each entry's words match a query. The site's search-scores.js does the same.

`text/search_weights.py` describes the parts of a score.
"""

from __future__ import annotations

import math
import sqlite3
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from learnsite.recall.search import numbering
from learnsite.recall.search.full_text import FullTextTable
from learnsite.recall.search.query import Query, Term
from learnsite.text.search_weights import WEIGHTS

_SIZES = "SELECT entry, words FROM ranks"
_SECTIONS = "SELECT rowid FROM sections WHERE rowid BETWEEN ? AND ? ORDER BY rowid"


class Hit(NamedTuple):
    """Where one entry has one term."""

    places: list[int]  # in its text, in order, as `numbering` counts them
    is_in_title: bool
    is_whole_word: bool
    worth: float


class _Occurrence(NamedTuple):
    """A `Hit` whose worth is not known yet."""

    places: list[int]
    is_in_title: bool
    is_whole_word: bool


class _Totals:
    """The sizes of all the indexes that are searched, so that their scores can be compared."""

    def __init__(self, sizes: list[int]) -> None:
        self.average_size = sum(sizes) / max(1, len(sizes))
        self._passages = sum(size // WEIGHTS.passage + 1 for size in sizes)

    def rarity(self, passages: int) -> float:
        """Return Lucene's inverse document frequency, which is above zero for any word."""
        return math.log((self._passages + 1) / (passages + 0.5))


def score(databases: Sequence[sqlite3.Connection], query: Query) -> list[Scores]:
    """Return the scores in each index. A word is as rare as it is in all of them together."""
    each = [Scores(database) for database in databases]
    totals = _Totals([size for scores in each for size in scores.sizes.values()])
    for term in query.terms:
        found = [_occurrences(database, term) for database in databases]
        passages = sum(_passages(entry, one) for some in found for entry, one in some.items())
        for scores, occurrences in zip(each, found, strict=True):
            scores.add(term, occurrences, term.weight * totals.rarity(passages))
    for scores in each:
        scores.sum_up(totals.average_size, len(query.unknown) * totals.rarity(0))
    return each


class Scores:
    """The score of each entry of one index that has any of a query's terms."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.sizes: dict[int, int] = dict(database.execute(_SIZES).fetchall())
        self.hits: dict[int, dict[Term, Hit]] = defaultdict(dict)
        self.rarity: dict[Term, float] = {}
        self.of: dict[int, float] = {}
        self.coverage = 0.0  # the share of the query that the best place in any entry has

    def add(self, term: Term, occurrences: Mapping[int, _Occurrence], rarity: float) -> None:
        """Record a term's rarity, and its hit in each entry that has it."""
        self.rarity[term] = rarity
        for entry, one in occurrences.items():
            worth = rarity * (1 if one.is_whole_word else WEIGHTS.prefix)
            self.hits[entry][term] = Hit(*one, worth)

    def sum_up(self, average_size: float, unknown_worth: float) -> None:
        """Work the scores out from the hits. `unknown_worth` is that of the words with no hit."""
        self.of = {entry: self._by_counts(entry, average_size) for entry in self.hits}
        best = sorted(self.of, key=self.of.__getitem__, reverse=True)[: WEIGHTS.measured]
        closeness = {entry: _closeness(self.hits[entry].values()) for entry in best}
        for entry, worth in closeness.items():
            self.of[entry] += WEIGHTS.closeness * worth
        if closeness:
            self.coverage = max(closeness.values()) / (sum(self.rarity.values()) + unknown_worth)

    def best_sections(self, entry: int) -> list[int]:
        """Return an entry's sections that have any term, the one with the rarest terms first."""
        bounds = (numbering.text_start(entry), numbering.end(entry))
        starts = [row for (row,) in self._database.execute(_SECTIONS, bounds)]
        worth: dict[int, float] = defaultdict(float)
        for start, end in pairwise([*starts, bounds[1]]):
            for hit in self.hits.get(entry, {}).values():
                if bisect_left(hit.places, start) < bisect_left(hit.places, end):
                    worth[start] += hit.worth
        return sorted(worth, key=worth.__getitem__, reverse=True)

    def _by_counts(self, entry: int, average_size: float) -> float:
        length = 1 - WEIGHTS.length + WEIGHTS.length * self.sizes[entry] / average_size
        end_of_opening = numbering.text_start(entry) + WEIGHTS.passage
        total = 0.0
        for hit in self.hits[entry].values():
            count = len(hit.places)
            often = count * (WEIGHTS.saturation + 1) / (count + WEIGHTS.saturation * length)
            is_early = not hit.places or hit.places[0] < end_of_opening
            prominence = WEIGHTS.title * hit.is_in_title + WEIGHTS.opening * is_early
            total += hit.worth * (often + prominence)
        return total


def _occurrences(database: sqlite3.Connection, term: Term) -> dict[int, _Occurrence]:
    """Return where each entry has a term."""
    words = FullTextTable(database)
    whole = set().union(*(words.places(form) for form in term.forms if not form.is_prefix))
    everywhere = whole.union(*(words.places(form) for form in term.forms if form.is_prefix))
    found = {}
    for entry, group in groupby(sorted(everywhere), numbering.entry_at):
        places, start = list(group), numbering.text_start(entry)
        in_text = places[bisect_left(places, start) :]
        found[entry] = _Occurrence(in_text, places[0] < start, not whole.isdisjoint(places))
    return found


def _passages(entry: int, occurrence: _Occurrence) -> int:
    """Return how many passages of an entry have a term."""
    start = numbering.text_start(entry)
    return len({(place - start) // WEIGHTS.passage for place in occurrence.places})


def _closeness(hits: Collection[Hit]) -> float:
    """Return the worth of the terms around the best place, each reduced by its distance."""
    in_text = sorted((hit for hit in hits if hit.places), key=lambda hit: -hit.worth)
    # For speed, only the places of the rarest terms are tried.
    tried = [place for hit in in_text for place in hit.places][: WEIGHTS.tried_places]
    worth_at = (sum(hit.worth * _nearness(place, hit.places) for hit in in_text) for place in tried)
    return max(worth_at, default=0)


def _nearness(place: int, others: list[int]) -> float:
    """Return 1 if one of some sorted places is at this place, down to 0 if none is in reach."""
    after = bisect_left(others, place, hi=len(others) - 1)
    distance = min(abs(others[after] - place), abs(others[after - 1] - place))
    return max(0, 1 - distance / WEIGHTS.reach)
