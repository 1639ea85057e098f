"""Numbering all the words in the index, so that a word's number tells its entry and its place.

Each entry has a range of numbers. Its title and names come first, and then its text. A section's
rowid is the number of its first word.
"""

from __future__ import annotations

_PER_ENTRY = 2**22  # more words than the largest note can have
_FOR_TITLE = 2**10


def title_start(entry: int) -> int:
    return entry * _PER_ENTRY


def text_start(entry: int) -> int:
    return title_start(entry) + _FOR_TITLE


def end(entry: int) -> int:
    return title_start(entry + 1)


def entry_at(place: int) -> int:
    return place // _PER_ENTRY
