"""Spelling correction for queries. The site's search-spelling.js follows the same rules."""

from __future__ import annotations

from learnsite.text.dictionary import english_words
from learnsite.text.search_terms import is_spell_checkable

_MIN_LENGTH = 4  # letters; a shorter word is one typo away from too many others
_TWO_TYPOS_LENGTH = 9  # letters; a word at least this long may have two typos


def correct(word: str, vocabulary: list[str]) -> str | None:
    """Return the vocabulary word nearest to a misspelt word, or None if none is near.

    An English word is not misspelt, even if no note has it.
    `vocabulary` is sorted by frequency, so the most common word wins a tie.
    """
    if len(word) < _MIN_LENGTH or not is_spell_checkable(word):
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Typos in the first letter are rare, and many real words differ only there.
    # So the first letter must match, unless it is swapped with the second.
    starts = (word[0], word[1] + word[0])
    candidates = [known for known in vocabulary if known.startswith(starts)]
    max_typos = 2 if len(word) >= _TWO_TYPOS_LENGTH else 1
    nearest = process.extractOne(word, candidates, scorer=OSA.distance, score_cutoff=max_typos)
    return nearest[0] if nearest and word not in english_words() else None
