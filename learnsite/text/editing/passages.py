"""Finding and replacing a passage of prose, regardless of how its lines are wrapped."""

from __future__ import annotations

import re
from collections.abc import Callable

from learnsite.errors import LearnsiteError
from learnsite.text.markdown import tables
from learnsite.text.strings import one_line, shorten

# These characters do not end a word, as in `5.5`, `re-run`, `a/b` and `don't`.
_JOINER = r"[.,:/@'’-]"
_WORD_START = rf"(?<!\w{_JOINER})"
_NUMBER_START = r"(?<![.$€£])(?<!\s-)"
_WORD_END = rf"(?![%+#°]|{_JOINER}\w)"
# Spaces, or one line break with its quote marks; never a blank line, which ends a paragraph.
_WRAPPING = r"(?:[^\S\n]*\n[^\S\n]*(?:>[^\S\n]*)*|[^\S\n]+)"
_ITEM_START = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?")
# A statement starts after its line's list or quote marks, or after a sentence or a label.
_BEFORE_STATEMENT = re.compile(r"^[\s>*+-]*$|[.!?:*]\s+$")
_BULLET = re.compile(r"[-*+]\s+")
# What follows a list item: the end of the text, the next item, or a block that is not indented.
_AFTER_ITEM = re.compile(r"\n?$|\n[-*+]\s|\n\n+\S")
_MAX_CANDIDATES = 5
_CANDIDATE_LENGTH = 120


class Absent(LearnsiteError):
    """Neither the passage nor its replacement is in the text."""


class Ambiguous(LearnsiteError):
    """The passage occurs more than once. The message lists the places."""


def places(text: str, passage: str) -> list[re.Match[str]]:
    """Return each whole-word occurrence of the passage, however its lines are wrapped."""
    passage = passage.strip()
    if not passage:
        return []
    paragraphs = (
        _WRAPPING.join(map(re.escape, part.split())) for part in re.split(r"\n\s*\n", passage)
    )
    start = _WORD_START if passage[0].isalnum() else ""
    if passage[0].isdigit():
        start += _NUMBER_START
    end = _WORD_END if passage[-1].isalnum() else ""
    words = r"\s+".join(paragraphs)
    return list(re.finditer(rf"(?<!\w){start}{words}(?!\w){end}", text))


def is_stated(text: str, passage: str) -> bool:
    """Return whether the passage occurs in the text as a complete statement.

    For example, `Do not use tabs` contains `use tabs`, but does not state it.
    """
    return any(_is_statement(text, place) for place in places(text, passage))


def replaced(
    text: str, old: str, new: str, allowed: Callable[[int], bool] = lambda line: True
) -> str:
    """Return the text with the passage `old` replaced by `new`.

    Only lines whose numbers pass `allowed` are searched. If the replacement was already made, the
    text is returned unchanged. Otherwise `old` must occur exactly once, or Absent or Ambiguous is
    raised.
    """
    new_places = [place for place in places(text, new) if allowed(_line_number(place))]
    old_places = [
        place
        for place in places(text, old)
        if allowed(_line_number(place))
        and not any(_contains(new_place, place) for new_place in new_places)
    ]
    if len(old_places) > 1:
        raise Ambiguous(_ambiguity_message(old_places))
    if not old_places:
        if new_places:
            return text
        raise Absent
    (place,) = old_places
    start, end = _line_bounds(place)
    is_repeated = any(
        _is_statement(text, other) and not _contains(place, other) for other in new_places
    )
    if is_repeated and _is_whole_item(text, place):
        return text[:start] + text[end + 1 :]
    return text[: place.start()] + _fit_to_container(new, text[start:end]) + text[place.end() :]


def _is_statement(text: str, place: re.Match[str]) -> bool:
    line_start, _ = _line_bounds(place)
    if not _BEFORE_STATEMENT.search(text[line_start : place.start()]):
        return False
    next_character = text[place.end() : place.end() + 1]
    return next_character in ("", "\n", ".") or place[0].endswith((".", "!", "?"))


def _is_whole_item(text: str, place: re.Match[str]) -> bool:
    """Return whether the match is the entire content of a list item."""
    start, end = _line_bounds(place)
    if place.end() != end or not _BULLET.fullmatch(text, start, place.start()):
        return False
    return bool(_AFTER_ITEM.match(text, end))


def _fit_to_container(new: str, line: str) -> str:
    """Escape or indent `new` so that it stays inside the line's table cell, list item or quote."""
    if tables.raw_cells(line):
        return tables.as_cell(new)
    lead = _ITEM_START.match(line)
    indent = re.sub(r"[^\s>]", " ", lead[0] if lead else "")
    return re.sub(r"\n(?=.)", lambda _: f"\n{indent}", new)


def _contains(outer: re.Match[str], inner: re.Match[str]) -> bool:
    return outer.start() <= inner.start() and inner.end() <= outer.end()


def _line_number(place: re.Match[str]) -> int:
    return place.string.count("\n", 0, place.start())


def _line_bounds(place: re.Match[str]) -> tuple[int, int]:
    text = place.string
    start = text.rfind("\n", 0, place.start()) + 1
    end = text.find("\n", place.end())
    return start, len(text) if end < 0 else end


def _ambiguity_message(found: list[re.Match[str]]) -> str:
    lines = [f"it fits {len(found)} places. Give more of its words."]
    for place in found[:_MAX_CANDIDATES]:
        start, end = _line_bounds(place)
        excerpt = shorten(one_line(place.string[start:end]), _CANDIDATE_LENGTH)
        lines.append(f"  line {_line_number(place) + 1}: {excerpt}")
    return "\n".join(lines)
