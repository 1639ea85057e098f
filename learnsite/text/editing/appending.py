"""Adding text and list items to the sections of an existing Markdown file."""

from __future__ import annotations

import re

from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.privacy import marks
from learnsite.text.strings import one_line, outside_code

# `(none)`, `(none yet)` or `(no pages yet)`; the last two may add a hint such as `- run /x`.
_PLACEHOLDER = re.compile(
    r"\((none|(none|no \w+) yet( [—–-]+ (pages (appear|will)|run `?/)[^()]*)?)\)", re.IGNORECASE
)
_LIST_LINE = re.compile(r"\s*[-*+]\s|\s\s")  # an item, or the indented rest of one
# An item's first line, with the indented lines below it and the blank lines between those.
_ITEM = re.compile(r"^[-*] (.*(?:\n(?:[ \t].*|(?=\n*[ \t])))*)", re.MULTILINE)


def escape_comments(text: str) -> str:
    """Escape `<!--` outside code, so that the text cannot open a comment or end a marker block."""
    outline = Outline(f"\n{text.strip()}")
    for number, line in outline.prose():
        outline.lines[number] = outside_code(line, lambda part: part.replace("<!--", "&lt;!--"))
    return "\n".join(outline.lines[1:])


def as_item(text: str) -> list[str]:
    """Return the text as a list item's lines, indented so that headings and fences stay inside."""
    first, *rest = escape_comments(text).split("\n")
    return [f"- {first}", *(f"  {line}" if line.strip() else "" for line in rest)]


def is_placeholder(line: str) -> bool:
    """Return whether a line is a template's placeholder, such as `(none yet)`.

    A line with any other remark is not a placeholder, since a person wrote it.
    """
    return bool(_PLACEHOLDER.fullmatch(line.strip().strip("-*_ .")))


def add_to(outline: Outline, section: Section, lines: list[str]) -> str:
    """Return the text with lines added at the end of the section, before any subsection.

    If the section contains only a placeholder such as `(none)`, the lines replace it.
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
    """Return the text with lines added under the last H2 that starts with one of these titles.

    If there is no such H2, it is created with the first title. It goes above the first section that
    `before` names, or else at the end.
    """
    outline = Outline(text)
    if sections := [section for title in titles for section in outline.named(title)]:
        return add_to(outline, max(sections, key=lambda section: section.start), lines)
    later = min(
        (section.start for title in before for section in outline.named(title)), default=None
    )
    return blocks.insert(outline, [f"## {titles[0]}", "", *lines], later)


def items(text: str) -> list[str]:
    """Return each top-level list item, joined into one line and without private marks."""
    return [one_line(item) for item in _ITEM.findall(marks.without_marks(text))]
