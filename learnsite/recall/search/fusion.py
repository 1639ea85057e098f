"""Joining what words have found with what meaning has found."""

from __future__ import annotations

from learnsite.recall.search.ranking import Candidate

# The best match by words adds this to its nearness, if it has the whole query in one place.
# A poorer match adds far less, since a few shared words say little.
_WORDS_WEIGHT = 0.4
_WORDS_POWER = 3
_TIER_COST = 0.05  # times what the tier takes off a score by words
_ABOVE_CHANCE = 0.17  # how much nearer an answer is than the nearest note to an unrelated question
_COVERAGE_WEIGHT = 0.3  # it may be this much farther, if it has the query's words
_ENOUGH_COVERAGE = 0.75  # with this share of the query in one place, words alone have an answer
_BELOW_BEST = 0.15  # a note with none of the words is a result only if it is this near to the best


def fuse(found: list[Candidate], coverage: float, chance: float) -> list[Candidate]:
    """Return the candidates with scores by both words and meaning, or none if none is an answer.

    `coverage` is as in `Scores`, and `chance` as in `Vectors`.
    """
    nearest = max((one.near.best for one in found if one.near), default=0)
    has_answer = (
        any(one.is_exact or one.is_titled for one in found)
        or coverage >= _ENOUGH_COVERAGE
        or nearest + _COVERAGE_WEIGHT * coverage >= chance + _ABOVE_CHANCE
    )
    if not has_answer:
        return []
    least = max(chance + _ABOVE_CHANCE / 2, nearest - _BELOW_BEST)
    kept = [one for one in found if one.score or (one.near and one.near.best >= least)]
    best_by_words = max((one.score for one in kept), default=0) or 1
    farthest = min((one.near.score for one in found if one.near), default=0)
    for one in kept:
        one.share_of_best = one.score / best_by_words
        nearness = one.near.score if one.near else farthest
        by_words = _WORDS_WEIGHT * coverage * one.share_of_best**_WORDS_POWER
        one.score = nearness + by_words - _TIER_COST * (1 - one.weight)
    return kept
