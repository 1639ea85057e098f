"""Adding to what someone wrote."""

from __future__ import annotations

import re

from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.privacy import marks
from learnsite.text.words import one_line, outside_code

# `(none)`, `(none yet)` or `(no pages yet)`; the last two perhaps with a hint of what fills it.
_PLACEHOLDER = re.compile(
    r"\((none|(none|no \w+) yet( [—–-]+ (pages (appear|will)|run `?/)[^()]*)?)\)", re.IGNORECASE
)
_LIST_LINE = re.compile(r"\s*[-*+]\s|\s\s")  # an item, or the indented rest of one
# An item's first line, with the indented lines below it and the blank lines between those.
_ITEM = re.compile(r"^[-*] (.*(?:\n(?:[ \t].*|(?=\n*[ \t])))*)", re.MULTILINE)


def contained(text: str) -> str:
    """Return the text so that it can open no comment, and so end no block of the file it joins."""
    outline = Outline(f"\n{text.strip()}")
    for number, line in outline.prose():
        outline.lines[number] = outside_code(line, lambda part: part.replace("<!--", "&lt;!--"))
    return "\n".join(outline.lines[1:])


def as_item(text: str) -> list[str]:
    """Return the lines of a list item, which keeps any heading or open fence inside it."""
    first, *rest = contained(text).split("\n")
    return [f"- {first}", *(f"  {line}" if line.strip() else "" for line in rest)]


def is_placeholder(line: str) -> bool:
    """Return whether a line only says that there is nothing yet, as a template does.

    A remark is someone's text.
    """
    return bool(_PLACEHOLDER.fullmatch(line.strip().strip("-*_ .")))


def add_to(outline: Outline, section: Section, lines: list[str]) -> str:
    """Return the text with lines added at the end of the section's own text.

    They take the place of a `(none)` that stands alone there.
    """
    end = min(
        (other.start for other in outline.sections if section.start < other.start < section.end),
        default=section.end,
    )
    filled = [number for number in range(section.body, end) if outline.lines[number].strip()]
    if len(filled) == 1 and is_placeholder(outline.lines[filled[0]]):
        return outline.replaced(filled[0], filled[0] + 1, lines)
    at = filled[-1] + 1 if filled else section.body
    continues_list = bool(filled and _LIST_LINE.match(outline.lines[filled[-1]]))
    if not continues_list:
        lines = ["", *lines]
    if at < len(outline.lines) and outline.lines[at].strip():
        lines = [*lines, ""]
    return outline.replaced(at, at, lines)


def add_under(
    text: str, titles: tuple[str, ...], lines: list[str], before: tuple[str, ...] = ()
) -> str:
    """Return the text with lines added under the last H2 that has one of these titles.

    If there is none, they go under a new one, ahead of any that `before` names.
    """
    outline = Outline(text)
    if sections := [section for title in titles for section in outline.named(title)]:
        return add_to(outline, max(sections, key=lambda section: section.start), lines)
    later = min(
        (section.start for title in before for section in outline.named(title)), default=None
    )
    return blocks.insert(outline, [f"## {titles[0]}", "", *lines], later)


def items(text: str) -> list[str]:
    """Return each top-level `- ` item, whole and on one line."""
    return [one_line(item) for item in _ITEM.findall(marks.without_marks(text))]
