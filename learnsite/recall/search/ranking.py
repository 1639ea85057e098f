"""The order of results. An entry is as good as its best sections."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from learnsite.recall.search.full_text import Words
from learnsite.recall.search.query import Query, Term

# What a match counts in current truth, in history, and in a mere document.
_TIER_WEIGHTS = (1, 0.75, 0.7)
_PAIR_WEIGHT = 0.5  # of two words that stand side by side, as they do in the query
_MOST_READ = 200  # rows, to see whether they have the query as it was typed


class Place(NamedTuple):
    """Where a section lies."""

    entry: int
    tier: int  # an index into `_TIER_WEIGHTS`


class Ranked(NamedTuple):
    entry: int
    sections: list[int]  # those that match, the best first


class Matches:
    """How well each row of a table matches a query."""

    def __init__(self, query: Query, words: Words, text_of: Callable[[int], str]) -> None:
        self.scores: dict[int, float] = defaultdict(float)
        self.terms: dict[int, set[str]] = defaultdict(set)
        for term in query.terms:
            for row, score in _scores_of(term, words).items():
                self.scores[row] += score
                self.terms[row].add(term.word)
        for pair in query.pairs:
            for row, score in words.scores(pair, _PAIR_WEIGHT).items():
                self.scores[row] += score
        with_stems = words.scores(query.whole) if query.whole else {}
        likeliest = sorted(with_stems, key=with_stems.__getitem__, reverse=True)[:_MOST_READ]
        self.with_phrase = {row for row in likeliest if query.stands_in(text_of(row))}

    def merit(self, row: int) -> tuple[bool, float]:
        """Return what sorts a better row after a worse one."""
        return row in self.with_phrase, self.scores[row]


def _scores_of(term: Term, words: Words) -> dict[int, float]:
    """Return each row's score for the closest form of a term that it has."""
    scores: dict[int, float] = {}
    for form, weight in reversed(term.forms.items()):
        scores |= words.scores(form, weight)
    return scores


def ranked(
    query: Query, matches: Matches, places: Mapping[int, Place], named: Set[int]
) -> list[Ranked]:
    """Return the entries that have a section among `places`, the best first.

    Those that the query names come first, and then those that have it as a phrase.
    """
    sections: dict[Place, list[int]] = defaultdict(list)
    for section in sorted(places, key=matches.merit, reverse=True):
        sections[places[section]].append(section)

    def merit(place: Place) -> tuple[bool, bool, int, float]:
        has_phrase = sections[place][0] in matches.with_phrase
        # No match of a single word is far better than another, so there the tier decides.
        precedence = -place.tier if len(query.terms) == 1 else 0
        score = _score(sections[place], query, matches) * _TIER_WEIGHTS[place.tier]
        return place.entry in named, has_phrase, precedence, score

    best_first = sorted(sections, key=merit, reverse=True)
    return [Ranked(place.entry, sections[place]) for place in best_first]


def _score(sections: list[int], query: Query, matches: Matches) -> float:
    """Return the sum of an entry's two best sections, lessened for each term that they lack."""
    best = sections[:2]
    had = set().union(*(matches.terms[section] for section in best))
    coverage = len(had) / len(query.terms)
    return sum(matches.scores[section] for section in best) * math.sqrt(coverage)
