"""The word that a misspelt one stands for. The site's spelling.js keeps the same rules."""

from __future__ import annotations

from learnsite.text.terms import is_spelled

_SHORTEST = 4  # letters; a shorter word is one slip away from too many others
_LONG = 9  # from which two slips are forgiven


def likely(word: str, vocabulary: list[str]) -> str | None:
    """Return the nearest word, and of several the first, since the commonest stand first."""
    if len(word) < _SHORTEST or not is_spelled(word):
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Few slips are in the first letter, but many true words differ only there.
    starts = (word[0], word[1] + word[0])
    candidates = [known for known in vocabulary if known.startswith(starts)]
    slips = 2 if len(word) >= _LONG else 1
    nearest = process.extractOne(word, candidates, scorer=OSA.distance, score_cutoff=slips)
    return nearest[0] if nearest else None
