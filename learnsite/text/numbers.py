"""Numbers as other programs write them in JSON."""

from __future__ import annotations

_MAX_LENGTH = 19  # the digits of a 64-bit number


def whole(value: object, default: int = 0) -> int:
    """Return a whole number, also one written as `4.0` or `"4"`; for all else, the default."""
    if isinstance(value, str) and value.strip().isdecimal() and len(value) <= _MAX_LENGTH:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else default  # a bool is an int too
