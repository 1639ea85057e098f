"""Adding a value to some JSON, and removing one, so that every other byte of the text stays.

A path has a key for each object on the way to a value, and an index for each array.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Path = Sequence[str | int]

_DEFAULT_INDENT = "  "
_FIRST_INDENT = re.compile(r"\n([ \t]+)")
_BETWEEN = re.compile(r"[\s,:]*")  # all that can stand between keys and values
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    start: int  # of its key, if it has one
    value: int
    end: int


def with_member(text: str, path: Path, value: object) -> str:
    """Return valid JSON with a value at this path, where it has none yet.

    The objects and arrays on the way are made if they are absent. An absent index means the end.
    """
    opening = _next(text, 0)
    for depth, key in enumerate(path, start=1):
        members = _members(text, opening)
        if key not in members:
            for inner in reversed(path[depth:]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _appended(text, opening, depth, key, value)
        opening = members[key].value
    raise KeyError(path[-1])


def without_member(text: str, path: Path) -> str:
    """Return valid JSON without the value at this path. This undoes `with_member`.

    What that leaves empty goes too, unless it stands on one line inside something that takes
    several. `with_member` makes no such thing, so it was there before.
    """
    parent = opening = _next(text, 0)
    for key in path[:-1]:
        parent, opening = opening, _members(text, opening)[key].value
    members = _members(text, opening)
    start, _, end = members.pop(path[-1])
    closing = _DECODER.raw_decode(text, opening)[1] - 1
    if earlier := [member.end for member in members.values() if member.end < start]:
        return text[: max(earlier)] + text[end:]
    if members:
        return text[:start] + text[_next(text, end) :]
    was_there = _is_on_one_line(text, opening) and not _is_on_one_line(text, parent)
    if len(path) > 1 and not was_there:
        return without_member(text, path[:-1])
    return text[: opening + 1] + text[end if was_there else closing :]


def _members(text: str, opening: int) -> dict[str | int, _Member]:
    """Return the members of the object or the array that opens here, by key or by index."""
    members: dict[str | int, _Member] = {}
    start = _next(text, opening + 1)
    while text[start] not in "}]":
        key, value = len(members), start
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value = _next(text, key_end)
        _, end = _DECODER.raw_decode(text, value)
        members[key] = _Member(start, value, end)
        start = _next(text, end)
    return members


def _is_on_one_line(text: str, opening: int) -> bool:
    return "\n" not in text[opening : _DECODER.raw_decode(text, opening)[1]]


def _next(text: str, place: int) -> int:
    between = _BETWEEN.match(text, place)
    assert between
    return between.end()


def _appended(text: str, opening: int, depth: int, key: str | int, value: object) -> str:
    """Return the text with one more member at the end of what opens here, in the style of that."""
    members, end = _DECODER.raw_decode(text, opening)
    head = text[: end - 1].rstrip()
    tail = text[len(head) :]
    name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    if _is_on_one_line(text, opening) and (members or depth > 1):
        return f"{head}{', ' if members else ''}{name}{json.dumps(value)}{tail}"
    first_indent = _FIRST_INDENT.search(text)
    step = first_indent[1] if first_indent else _DEFAULT_INDENT
    member = f"\n{name}{json.dumps(value, indent=step)}".replace("\n", "\n" + step * depth)
    tail = f"\n{tail.lstrip(' ')}" if _is_on_one_line(text, opening) else tail
    return f"{head}{',' if members else ''}{member}{tail}"
