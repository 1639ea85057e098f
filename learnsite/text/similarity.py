"""The one measure of how similar two texts are: the share of their words, or pairs of words."""

from __future__ import annotations

from collections.abc import Hashable
from collections.abc import Set as AbstractSet


def contained(part: AbstractSet[Hashable], other: AbstractSet[Hashable]) -> float:
    """Return the share of `part` that `other` has too, from 0 to 1. An empty set gives 0."""
    return len(part & other) / len(part) if part else 0


def shared(one: AbstractSet[Hashable], other: AbstractSet[Hashable]) -> float:
    """Return the share of all that two sets have which both have: the Jaccard index."""
    return contained(one | other, one & other)
