"""The numbers by which the search command and the site's search both rank notes.

A note's score is the sum of four parts. In each, a term counts by how rare it is.
"""

from __future__ import annotations

from typing import NamedTuple


class Weights(NamedTuple):
    """The site's scripts get these as JSON, under the same names."""

    # 1. How often the note has each term, for its length. These are BM25's k1 and b.
    saturation: float = 2
    length: float = 0.75
    # 2. The terms in its title or its file's name.
    title: float = 0.5
    # 3. The terms in its first passage, which has its properties and says what it is about.
    opening: float = 1
    # 4. The terms that stand close together, at the best place in the note.
    closeness: float = 3
    reach: int = 40  # words; a term counts less with distance, and nothing from this far
    measured: int = 60  # for speed, only so many of the best notes get this part
    tried_places: int = 40  # and only so many places are tried in each

    passage: int = 100  # words; a term is rare if few passages have it
    prefix: float = 0.5  # for a word that only starts with the term
    part: float = 0.5  # for a part of a hyphenated word in the query
    tiers: tuple[float, float, float] = (1, 0.85, 0.8)  # current truth, plain documents, history
    copy: float = 0.7  # for a copy or a translation, so that its original wins a near tie


WEIGHTS = Weights()
