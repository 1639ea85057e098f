"""Adding and removing a value in JSON text, leaving every other byte unchanged.

A path is the sequence of object keys and array indexes that leads to a value, such as
`("hooks", "Stop", 0)`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Path = Sequence[str | int]

_DEFAULT_INDENT = "  "
_FIRST_INDENT = re.compile(r"\n([ \t]+)")
_SEPARATORS = re.compile(r"[\s,:]*")  # the separators between keys and values
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    """The offsets of one member of an object or an array."""

    start: int  # of its key, if it has one
    value: int
    end: int


def with_member(text: str, path: Path, value: object) -> str:
    """Return the JSON text with a value added at this path. Raise KeyError if the path exists.

    Missing objects and arrays along the path are created. An index that does not exist appends.
    """
    opening = _skip_separators(text, 0)
    for depth, key in enumerate(path, start=1):
        members = members_at(text, opening)
        if key not in members:
            for inner in reversed(path[depth:]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _appended(text, opening, depth, key, value)
        opening = members[key].value
    raise KeyError(path[-1])


def without_member(text: str, path: Path) -> str:
    """Return the JSON text without the value at this path. This undoes `with_member`.

    A container that becomes empty is removed too, unless it is on one line inside a multi-line
    parent. `with_member` never writes that layout, so such a container was there before.
    """
    parent = opening = _skip_separators(text, 0)
    for key in path[:-1]:
        parent, opening = opening, members_at(text, opening)[key].value
    members = members_at(text, opening)
    start, _, end = members.pop(path[-1])
    closing = _DECODER.raw_decode(text, opening)[1] - 1
    if earlier := [member.end for member in members.values() if member.end < start]:
        return text[: max(earlier)] + text[end:]
    if members:
        return text[:start] + text[_skip_separators(text, end) :]
    was_there = _is_on_one_line(text, opening) and not _is_on_one_line(text, parent)
    if len(path) > 1 and not was_there:
        return without_member(text, path[:-1])
    return text[: opening + 1] + text[end if was_there else closing :]


def members_at(text: str, opening: int) -> dict[str | int, Member]:
    """Return the members of the object or array at offset `opening`, by key or by index."""
    members: dict[str | int, Member] = {}
    start = _skip_separators(text, opening + 1)
    while text[start] not in "}]":
        key, value = len(members), start
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value = _skip_separators(text, key_end)
        _, end = _DECODER.raw_decode(text, value)
        members[key] = Member(start, value, end)
        start = _skip_separators(text, end)
    return members


def _is_on_one_line(text: str, opening: int) -> bool:
    return "\n" not in text[opening : _DECODER.raw_decode(text, opening)[1]]


def _skip_separators(text: str, offset: int) -> int:
    separators = _SEPARATORS.match(text, offset)
    assert separators
    return separators.end()


def _appended(text: str, opening: int, depth: int, key: str | int, value: object) -> str:
    """Append a member to the object or array at offset `opening`, matching its formatting."""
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
