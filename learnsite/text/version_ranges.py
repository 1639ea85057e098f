"""Ranges of versions, in the syntax of npm, pip, Poetry and Cargo."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached

Version = tuple[int, ...]  # with as many numbers as were written

_BOUND = re.compile(
    r"(?P<sign>[<>=!~^]*) *v?(?P<numbers>\d{1,9}(?:\.\d{1,9}){0,3})(?:\.[x*])*[\w.+-]*[ ,]*"
)
_UNBOUNDED = (10**9,)
_LENGTH = 4


class Range(NamedTuple):
    """The versions from `low` up to, and without, `high`."""

    low: Version
    high: Version

    def overlaps(self, other: Range) -> bool:
        return _padded(self.low) < _padded(other.high) and _padded(other.low) < _padded(self.high)


def version(typed: str) -> Version:
    return tuple(map(int, typed.split(".")))


def starting_with(prefix: Version) -> Range:
    """Return the versions that start with some numbers: 3.9 covers 3.9.1."""
    return Range(prefix, (*prefix[:-1], prefix[-1] + 1))


def at_least(low: Version) -> Range:
    return Range(low, _UNBOUNDED)


@cached
def parse(typed: str) -> list[Range]:
    """Return the alternatives in a range, or none for text such as `latest` or `workspace:*`."""
    found = []
    for alternative in typed.split("||"):
        text = re.sub(r"^(\S+) - ", r">=\1 <=", alternative.strip())
        if not text or _BOUND.sub("", text):
            return []
        bounds = [_of_bound(one["sign"], version(one["numbers"])) for one in _BOUND.finditer(text)]
        low = max((one.low for one in bounds), key=_padded)
        found.append(Range(low, min((one.high for one in bounds), key=_padded)))
    return found


def _of_bound(sign: str, numbers: Version) -> Range:
    first_significant = next((at for at, number in enumerate(numbers) if number), len(numbers))
    fixed = {"^": first_significant + 1, "~": 2, "~=": max(1, len(numbers) - 1)}
    if sign in fixed:
        return Range(numbers, starting_with(numbers[: fixed[sign]]).high)
    if sign.startswith(">"):
        return at_least(numbers)
    if sign.startswith("<"):
        return Range((0,), numbers if sign == "<" else starting_with(numbers).high)
    return at_least((0,)) if sign == "!=" else starting_with(numbers)


def _padded(numbers: Version) -> Version:
    return numbers + (0,) * (_LENGTH - len(numbers))
