"""Numbers as other programs write them in JSON."""

from __future__ import annotations


def whole(value: object, default: int = 0) -> int:
    """Return a whole number, also if it was written as `4.0` or `"4"`. For anything else, return the default."""
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else default
