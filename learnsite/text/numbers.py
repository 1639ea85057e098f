"""Lenient parsing of integers in JSON that other programs wrote."""

from __future__ import annotations

_MAX_LENGTH = 19  # the digits of a 64-bit number


def whole(value: object, default: int = 0) -> int:
    """Return the value as an int, also accepting `4.0` and `"4"`. Otherwise return the default."""
    if isinstance(value, str) and value.strip().isdecimal() and len(value) <= _MAX_LENGTH:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else default  # a bool is an int too
