"""Scoring how well each entry's words match a query. The site's search-scores.js does the same.

`text/search_weights.py` describes the parts of a score.
"""

from __future__ import annotations

import math
import sqlite3
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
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


class Scores:
    """The score of each entry that has any of a query's terms."""

    def __init__(self, database: sqlite3.Connection, query: Query) -> None:
        self._database = database
        self._sizes: dict[int, int] = dict(database.execute(_SIZES).fetchall())
        self._average_size = sum(self._sizes.values()) / max(1, len(self._sizes))
        self._passages = sum(size // WEIGHTS.passage + 1 for size in self._sizes.values())
        self.hits: dict[int, dict[Term, Hit]] = defaultdict(dict)
        self.rarity: dict[Term, float] = {}
        for term in query.terms:
            self._add(term)

        self.of = {entry: self._by_counts(entry) for entry in self.hits}
        best = sorted(self.of, key=self.of.__getitem__, reverse=True)[: WEIGHTS.measured]
        closeness = {entry: _closeness(self.hits[entry].values()) for entry in best}
        for entry, worth in closeness.items():
            self.of[entry] += WEIGHTS.closeness * worth
        # The share of the query that the best place in any entry has, from 0 to 1.
        whole_query = sum(self.rarity.values()) + len(query.unknown) * self._rarity(0)
        self.coverage = max(closeness.values()) / whole_query if closeness else 0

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

    def _add(self, term: Term) -> None:
        """Record a term's rarity, and its hit in each entry that has it."""
        words = FullTextTable(self._database)
        whole = set().union(*(words.places(form) for form in term.forms if not form.is_prefix))
        everywhere = whole.union(*(words.places(form) for form in term.forms if form.is_prefix))
        found = {}
        passages = 0
        for entry, group in groupby(sorted(everywhere), numbering.entry_at):
            places, start = list(group), numbering.text_start(entry)
            in_text = places[bisect_left(places, start) :]
            passages += len({(place - start) // WEIGHTS.passage for place in in_text})
            found[entry] = in_text, places[0] < start, not whole.isdisjoint(places)
        self.rarity[term] = term.weight * self._rarity(passages)
        for entry, (in_text, is_in_title, is_whole_word) in found.items():
            worth = self.rarity[term] * (1 if is_whole_word else WEIGHTS.prefix)
            self.hits[entry][term] = Hit(in_text, is_in_title, is_whole_word, worth)

    def _rarity(self, passages: int) -> float:
        """Return Lucene's inverse document frequency, which is above zero for any word."""
        return math.log((self._passages + 1) / (passages + 0.5))

    def _by_counts(self, entry: int) -> float:
        length = 1 - WEIGHTS.length + WEIGHTS.length * self._sizes[entry] / self._average_size
        end_of_opening = numbering.text_start(entry) + WEIGHTS.passage
        score = 0.0
        for hit in self.hits[entry].values():
            count = len(hit.places)
            often = count * (WEIGHTS.saturation + 1) / (count + WEIGHTS.saturation * length)
            is_early = not hit.places or hit.places[0] < end_of_opening
            prominence = WEIGHTS.title * hit.is_in_title + WEIGHTS.opening * is_early
            score += hit.worth * (often + prominence)
        return score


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
