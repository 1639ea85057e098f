"""Finding where each lesson in a file starts and ends.

There is no standard. A lesson is a section, a list item, a paragraph or a table row, and topics or
days may group them. So each section is judged by its own heading and content: it is one lesson, or
it groups several.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from learnsite.systems.layouts.lessons import labels
from learnsite.systems.layouts.lessons.blocks import Blocks, Item
from learnsite.text import dates
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.markdown.parser import plain

LONGEST_STUB = 400  # characters

_LESSON_LEVEL = 2  # in a file that a tool writes
_LONGEST_TOPIC = 36  # bytes
_SHORTEST_SENTENCE = 4  # words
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


class Lesson(NamedTuple):
    """The lines of one lesson, counted from 0."""

    start: int
    body: int  # the line after its heading; without one, its first line
    end: int
    heading: str  # "" unless it is a section
    topics: tuple[str, ...] = ()  # the headings that group it, the outermost first
    row: str = ""  # for a table row, its cells as labelled paragraphs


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
    return (
        [] if _is_one_lesson(outline, whole, is_file=True) else list(_grouped(outline, whole, ()))
    )


def is_blank(outline: Outline) -> bool:
    """Return whether a file only explains itself, in a few words or in sections about the file."""
    whole = whole_file(outline)
    below = _subsections(outline, whole)
    lines = outline.prose(whole.body, below[0].start if below else whole.end)
    opening = "\n".join(line for _, line in lines)
    if labels.tells_of_a_mistake(opening) or (not below and len(opening) > LONGEST_STUB):
        return False
    filled = (one for one in below if outline.text(one.body, one.end).strip("-\n "))
    return all(_ABOUT_THE_FILE.match(one.title) for one in filled)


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
        blocks = Blocks(outline, group.body, end)
        for start, next_start in pairwise([*(item.start for item in blocks.items), end]):
            yield Lesson(start, start, next_start, "", topics)
        for row in () if blocks.items else blocks.rows:
            yield Lesson(row.start, row.line, row.line + 1, "", topics, row.text)
    for section in below:
        if _ABOUT_THE_FILE.match(section.title):
            continue
        if _is_one_lesson(outline, section):
            yield _as_lesson(section, topics)
        else:
            yield from _grouped(outline, section, (*topics, section.title))


def _as_lesson(section: Section, topics: tuple[str, ...] = ()) -> Lesson:
    return Lesson(section.start, section.body, section.end, section.title, topics)


def _is_one_lesson(outline: Outline, section: Section, *, is_file: bool = False) -> bool:
    """Return whether a section is a single lesson, and not a group of lessons or empty."""
    is_statement = not is_file and _is_statement(section.title)
    if below := _subsections(outline, section):
        titles = [plain(one.title) for one in below]
        return labels.is_known(titles[0]) or (is_statement and _are_mostly_labels(titles))
    blocks = Blocks(outline, section.body, section.end)
    if not blocks.items:
        is_sentence = len(section.title.split()) >= _SHORTEST_SENTENCE
        has_text = bool(blocks.paragraphs) or blocks.has_code
        return not blocks.rows and (has_text or is_sentence or is_statement)
    if blocks.items_are_paragraphs or _share_a_label(blocks.items):
        return is_statement
    if len(blocks.items) > _MOST_PARTS:
        return False
    if any(labels.is_known(one.label) for one in (*blocks.paragraphs, *blocks.items)[:2]):
        return True
    if is_file or all(item.has_a_title for item in blocks.items):
        return False
    return is_statement or len(blocks.paragraphs) > 1


def _share_a_label(items: Sequence[Item]) -> bool:
    """Return whether several items all start with one label, such as `Mistake:`."""
    found = {item.label for item in items}
    return len(items) > 1 and len(found) == 1 and labels.is_known(found.pop())


def _is_statement(heading: str) -> bool:
    """Return whether a heading says something, as opposed to naming a topic or a day."""
    text = plain(heading)
    words = dates.without_day(text)
    is_dated_title = words != text and len(words.split()) > 1
    return (
        is_dated_title or bool(_NUMBERED.match(words)) or not labels.is_short(words, _LONGEST_TOPIC)
    )


def _are_mostly_labels(titles: Sequence[str]) -> bool:
    short = [one for one in titles if labels.is_short(one) and not _is_statement(one)]
    return len(short) * 2 > len(titles)


def _subsections(outline: Outline, parent: Section) -> list[Section]:
    """Return the sections directly below a section."""
    found: list[Section] = []
    for section in outline.sections_between(parent.body, parent.end):
        if not found or section.start >= found[-1].end:
            found.append(section)
    return found
