"""Finding a passage in what someone wrote, and replacing it."""

from __future__ import annotations

import re
from collections.abc import Callable

from learnsite.errors import LearnsiteError
from learnsite.text import tables
from learnsite.text.words import one_line, shorten

# A word goes on through these, as in `5.5`, `re-run`, `a/b` and `don't`.
_JOINER = r"[.,:/@'’-]"
_WORD_START = rf"(?<!\w{_JOINER})"
_NUMBER_START = r"(?<![.$€£])(?<!\s-)"
_WORD_END = rf"(?![%+#°]|{_JOINER}\w)"
_WRAPPING = (
    r"(?:[^\S\n]*\n[^\S\n]*(?:>[^\S\n]*)*|[^\S\n]+)"  # never a blank line, which ends a paragraph
)
_ITEM_START = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?")
_MAX_CANDIDATES = 5


class Absent(LearnsiteError):
    """Neither the passage nor its replacement is in the text."""


class Ambiguous(LearnsiteError):
    """The passage is in several places, which the message lists."""


def places(text: str, passage: str) -> list[re.Match[str]]:
    """Return each place where the passage stands as whole words, however it is wrapped."""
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
    """Return whether the passage is a statement of its own: `use tabs` is not stated by `Do not use tabs`."""
    return any(_is_statement(text, place) for place in places(text, passage))


def replaced(
    text: str, old: str, new: str, allowed: Callable[[int], bool] = lambda line: True
) -> str:
    """Return the text with one passage in place of another. Only the lines that are `allowed` count.

    If that has been done already, nothing changes. Otherwise `old` must stand in exactly one place.
    """
    news, olds = (
        [place for place in places(text, words) if allowed(_line_of(place))] for words in (new, old)
    )
    olds = [place for place in olds if not any(_holds(done, place) for done in news)]
    if len(olds) > 1:
        raise Ambiguous(_candidates(olds))
    if not olds:
        if news:
            return text
        raise Absent
    (place,) = olds
    start, end = _line_around(place)
    is_repeated = any(_is_statement(text, other) and not _holds(place, other) for other in news)
    if is_repeated and _is_whole_item(text, place):
        return text[:start] + text[end + 1 :]
    return text[: place.start()] + _fitted(new, text[start:end]) + text[place.end() :]


def _is_statement(text: str, place: re.Match[str]) -> bool:
    before, after = text[_line_around(place)[0] : place.start()], text[place.end() :][:1]
    starts = re.search(r"^[\s>*+-]*$|[.!?:*]\s+$", before)
    return bool(starts) and (after in ("", "\n", ".") or place[0][-1] in ".!?")


def _is_whole_item(text: str, place: re.Match[str]) -> bool:
    """Return whether the place is all that a list item holds, with nothing on the lines below."""
    start, end = _line_around(place)
    is_alone = re.fullmatch(r"[-*+]\s+", text[start : place.start()]) and place.end() == end
    return bool(is_alone and re.match(r"\n?$|\n[-*+]\s|\n\n+\S", text[end:]))


def _fitted(new: str, line: str) -> str:
    """Return the new text in a form that stays inside the table cell, list item or quote of that line."""
    if tables.raw_cells(line):
        return tables.as_cell(new)
    lead = _ITEM_START.match(line)
    indent = re.sub(r"[^\s>]", " ", lead[0] if lead else "")
    return re.sub(r"\n(?=.)", lambda _: f"\n{indent}", new)


def _holds(outer: re.Match[str], inner: re.Match[str]) -> bool:
    return outer.start() <= inner.start() and inner.end() <= outer.end()


def _line_of(place: re.Match[str]) -> int:
    return place.string.count("\n", 0, place.start())


def _line_around(place: re.Match[str]) -> tuple[int, int]:
    end = place.string.find("\n", place.end())
    return place.string.rfind("\n", 0, place.start()) + 1, len(place.string) if end < 0 else end


def _candidates(found: list[re.Match[str]]) -> str:
    lines = [f"it fits {len(found)} places. Give more of its words."]
    for place in found[:_MAX_CANDIDATES]:
        start, end = _line_around(place)
        lines.append(
            f"  line {_line_of(place) + 1}: {shorten(one_line(place.string[start:end]), 120)}"
        )
    return "\n".join(lines)
