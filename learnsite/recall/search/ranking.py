"""Ranking search results. An entry is scored by its two best sections."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from typing import NamedTuple

from learnsite.recall.search.full_text import FullTextTable
from learnsite.recall.search.query import Query, Term

# The weight of a match in current truth, in a current plain document, and in history.
_TIER_WEIGHTS = (1, 0.9, 0.7)
_PAIR_WEIGHT = 0.5  # for two words that are adjacent in both the text and the query
_MAX_PHRASE_CHECKS = 200  # how many rows are read to look for the exact phrase


class SectionOwner(NamedTuple):
    """The entry that a section belongs to, and that entry's tier."""

    entry: int
    tier: int  # an index into `_TIER_WEIGHTS`
    original: str  # the same for all copies and translations of one page


class Ranked(NamedTuple):
    entry: int
    sections: list[int]  # the matching sections, best first


class Matches:
    """How well each row of a table matches a query."""

    def __init__(self, query: Query, words: FullTextTable) -> None:
        self._query = query
        self._words = words
        self.with_phrase: set[int] = set()
        self.scores: dict[int, float] = defaultdict(float)
        self.terms: dict[int, set[str]] = defaultdict(set)
        for term in query.terms:
            for row, score in _scores_of(term, words).items():
                self.scores[row] += score
                self.terms[row].add(term.word)
        for pair in query.pairs:
            for row, score in words.scores(pair, _PAIR_WEIGHT).items():
                self.scores[row] += score

    def find_phrase(self, rows: Iterable[int], text_of: Callable[[int], str]) -> None:
        """Find the query's exact phrase in the likeliest of some rows. Their order breaks ties."""
        with_stems = self._words.scores(self._query.whole) if self._query.whole else {}
        likely = sorted(filter(with_stems.__contains__, rows), key=lambda row: -with_stems[row])
        candidates = likely[:_MAX_PHRASE_CHECKS]
        self.with_phrase = {row for row in candidates if self._query.occurs_in(text_of(row))}

    def sort_key(self, row: int) -> tuple[bool, float]:
        """Return a row's sort key. Higher is better, and an exact phrase beats any score."""
        return row in self.with_phrase, self.scores[row]


def _scores_of(term: Term, words: FullTextTable) -> dict[int, float]:
    """Return each row's score for a term, using the closest form that the row contains."""
    scores: dict[int, float] = {}
    for form, weight in reversed(term.forms.items()):
        scores |= words.scores(form, weight)
    return scores


def ranked(
    query: Query, matches: Matches, owners: Mapping[int, SectionOwner], named: Set[int]
) -> list[Ranked]:
    """Return the entries that own the matching sections, best first.

    `owners` maps each matching section to its entry. The `named` entries, whose title or id equals
    the query, come first. Entries that contain the exact phrase come next. Of the copies of one
    page, only the best is returned.
    """
    sections: dict[SectionOwner, list[int]] = defaultdict(list)
    for section in sorted(owners, key=matches.sort_key, reverse=True):
        sections[owners[section]].append(section)

    def sort_key(owner: SectionOwner) -> tuple[bool, bool, int, float]:
        has_phrase = sections[owner][0] in matches.with_phrase
        # Scores for a one-word query differ little, so the tier takes precedence.
        precedence = -owner.tier if len(query.terms) == 1 else 0
        score = _score(sections[owner], query, matches) * _TIER_WEIGHTS[owner.tier]
        return owner.entry in named, has_phrase, precedence, score

    best: dict[str, SectionOwner] = {}
    for owner in sorted(sections, key=sort_key, reverse=True):
        best.setdefault(owner.original, owner)
    return [Ranked(owner.entry, sections[owner]) for owner in best.values()]


def _score(sections: list[int], query: Query, matches: Matches) -> float:
    """Return the summed score of an entry's two best sections, reduced if they lack terms."""
    best = sections[:2]
    matched_terms = set().union(*(matches.terms[section] for section in best))
    coverage = len(matched_terms) / len(query.terms)
    return sum(matches.scores[section] for section in best) * math.sqrt(coverage)
