"""Finding where each lesson in a file starts and ends.

There is no standard. A lesson is a section or a list item, and topics or days may group either.
So each section is judged by its own heading and content: it is one lesson, or it groups several.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.systems.layouts.lessons import labels
from learnsite.text import dates
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.markdown.parser import plain

_LESSON_LEVEL = 2  # in a file that a tool writes
# Lengths are in UTF-8 bytes, which suits languages that say more with each character.
_LONGEST_TOPIC = 36
_LONGEST_LABEL = 24
_MOST_PARTS = 8  # a longer list is not the parts of one lesson
_NUMBERED = re.compile(r"\W*(lesson|learning|l)?[ #-]*\d+ ?[.:)—–-]", re.IGNORECASE)
# The heading of a section that explains the file, or is a blank to copy.
_ABOUT_THE_FILE = re.compile(
    r".*YYYY|\W*((entry|lesson) )?(template|format)\W*$"
    r"|\W*(how to (use|add)|usage|purpose|(table of )?contents|index)\b.{0,20}$",
    re.IGNORECASE,
)
_ESSAY_HEADING = re.compile(
    r"\W*\d*\W*(introduction|executive summary|conclusions?|what went well)\b", re.IGNORECASE
)
_BOLD_LEAD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)
_LIST_OPENINGS = ("bullet_list_open", "ordered_list_open")


class Lesson(NamedTuple):
    """The lines of one lesson, counted from 0."""

    start: int
    body: int  # the line after its heading; for a list item, its first line
    end: int
    heading: str  # "" for a list item
    topics: tuple[str, ...] = ()  # the headings that group it, the outermost first


class _Item(NamedTuple):
    start: int
    text: str  # its first paragraph


def by_headings(outline: Outline) -> list[Lesson]:
    """Return the lessons of a file that a tool writes, in which each H2 is one."""
    sections = (section for section in outline.sections if section.level == _LESSON_LEVEL)
    return [_as_lesson(section) for section in sections if not _ABOUT_THE_FILE.match(section.title)]


def by_shape(outline: Outline) -> list[Lesson]:
    """Return the lessons of a file of any shape. There are none in an essay or a single lesson."""
    whole = whole_file(outline)
    below = _subsections(outline, whole)
    if any(_ESSAY_HEADING.match(section.title) for section in below):
        return []
    return [] if _is_one_lesson(outline, whole) else list(_grouped(outline, whole, ()))


def whole_file(outline: Outline) -> Section:
    """Return the section of the file's title, or an untitled one if there is no single H1."""
    titles = [section for section in outline.sections if section.level == 1]
    if titles and titles == outline.sections[:1]:
        return titles[0]
    return Section(0, "", outline.first_line, outline.first_line, len(outline.lines))


def _grouped(outline: Outline, group: Section, topics: tuple[str, ...]) -> Iterator[Lesson]:
    """Yield the lessons of a section that groups several: its list items, then its subsections."""
    below = _subsections(outline, group)
    end = below[0].start if below else group.end
    # Above the file's first section, a list tells how to use the file.
    if topics or not below:
        starts = [item.start for item in _items(outline, group.body, end)]
        for start, next_start in pairwise([*starts, end]):
            yield Lesson(start, start, next_start, "", topics)
    for section in below:
        if _ABOUT_THE_FILE.match(section.title):
            continue
        if _is_one_lesson(outline, section):
            yield _as_lesson(section, topics)
        else:
            yield from _grouped(outline, section, (*topics, section.title))


def _as_lesson(section: Section, topics: tuple[str, ...] = ()) -> Lesson:
    return Lesson(section.start, section.body, section.end, section.title, topics)


def _is_one_lesson(outline: Outline, section: Section) -> bool:
    """Return whether a section is a single lesson, and not a group of lessons or empty."""
    is_file = section.level <= 1 and section == whole_file(outline)
    if below := _subsections(outline, section):
        titles = [plain(one.title) for one in below]
        if labels.is_known(titles[0]):
            return True
        return not is_file and _is_statement(section.title) and _are_mostly_labels(titles)
    blocks = _blocks(outline, section.body, section.end)
    items = _items(outline, section.body, section.end)
    if not items:
        return bool(blocks) or _is_statement(section.title)
    texts = [text for _, text in (*blocks, *items)]
    if (
        any(labels.is_known(labels.leading(text)) for text in texts[:2])
        and len(items) <= _MOST_PARTS
    ):
        return True
    if is_file or len(items) > _MOST_PARTS or all(_has_a_title(item.text) for item in items):
        return False
    return len(blocks) > 1 or _is_statement(section.title)


def _is_statement(heading: str) -> bool:
    """Return whether a heading says something, as opposed to naming a topic or a day."""
    text = plain(heading)
    words = dates.without_day(text)
    is_dated_title = words != text and len(words.split()) > 1
    return is_dated_title or bool(_NUMBERED.match(words)) or _size(words) > _LONGEST_TOPIC


def _are_mostly_labels(titles: Sequence[str]) -> bool:
    short = [one for one in titles if _size(one) <= _LONGEST_LABEL and not _is_statement(one)]
    return len(short) * 2 > len(titles)


def _has_a_title(item: str) -> bool:
    """Return whether a list item starts with a sentence in bold, and not with just a label."""
    lead = _BOLD_LEAD.match(item)
    return lead is not None and _size(lead[1]) > _LONGEST_LABEL


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _subsections(outline: Outline, parent: Section) -> list[Section]:
    """Return the sections directly below a section."""
    found: list[Section] = []
    for section in outline.sections_between(parent.body, parent.end):
        if not found or section.start >= found[-1].end:
            found.append(section)
    return found


def _blocks(outline: Outline, start: int, end: int) -> list[_Item]:
    """Return the top-level paragraphs between two lines."""
    tokens = outline.tokens_between(start, end)
    return [
        _Item(_line(opening), inline.content)
        for opening, inline in pairwise(tokens)
        if opening.type == "paragraph_open" and opening.level == 0
    ]


def _items(outline: Outline, start: int, end: int) -> list[_Item]:
    """Return the top-level list items between two lines.

    Only items of the first list's type count: bullets that follow a numbered item belong to it.
    """
    tokens = outline.tokens_between(start, end)
    found: list[_Item] = []
    first_type = list_type = ""
    for index, token in enumerate(tokens):
        if token.type in _LIST_OPENINGS and token.level == 0:
            list_type = token.type
            first_type = first_type or list_type
        is_item = token.type == "list_item_open" and token.level == 1 and list_type == first_type
        if is_item and tokens[index + 1].type == "paragraph_open":
            found.append(_Item(_line(token), tokens[index + 2].content))
    return found


def _line(token: Token) -> int:
    return token.map[0] if token.map else 0
