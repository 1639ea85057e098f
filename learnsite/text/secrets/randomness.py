"""Distinguishing a randomly generated value from a name that a person chose."""

from __future__ import annotations

import re

_MIN_LENGTH = 10
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")  # as in `getHTTP2Stream`
# Three letters or more that can be pronounced.
_WORD = re.compile(r"(?=...)(?=.*[aeiouy])(?!.*[^aeiouy]{5}|.*(?:q[^u]|[jvxz][^aeiouycpt]))\D+")
# A name is mostly words. Between them, it has few numbers and stray letters.
_MIN_SHARE_IN_WORDS = 0.65
_MAX_OTHER_PIECES = 2
_MAX_PIECES_PER_PART = 2  # of a name such as `v2-rc1-2026-final`
# What people type when they invent a value, and the UUIDs that manuals use as samples.
_INVENTED = re.compile(r"abc123|123456|abcdef|a1b2c3|550e8400|123e4567", re.IGNORECASE)


def is_random(value: str) -> bool:
    """Return whether a value looks randomly generated. A plain number does not."""
    pieces = _PIECE.findall(value)
    length = sum(map(len, pieces))
    if length < _MIN_LENGTH or all(map(str.isdecimal, pieces)) or _INVENTED.search(value):
        return False
    words = [piece for piece in pieces if _WORD.fullmatch(piece.lower())]
    parts = re.split(r"[-_./]", value)
    if len(parts) > 1 and all(len(_PIECE.findall(part)) <= _MAX_PIECES_PER_PART for part in parts):
        return False
    if len(parts) > 2 and 2 * sum(part in words for part in parts) > len(parts):
        return False  # such as `check_k8s_auth`
    others = len(pieces) - len(words)
    has_many_others = others > max(_MAX_OTHER_PIECES, len(words) - 1)
    return has_many_others or sum(map(len, words)) < _MIN_SHARE_IN_WORDS * length
