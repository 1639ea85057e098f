"""Adding to what someone wrote."""

from __future__ import annotations

import re

from learnsite.text import blocks, marks
from learnsite.text.outline import Outline, Section
from learnsite.text.words import one_line, outside_code

_PLACEHOLDER = re.compile(
    r"\((none|(none|no \w+) yet( [—–-]+ (pages (appear|will)|run `?/)[^()]*)?)\)", re.IGNORECASE
)


def contained(text: str) -> str:
    """Text that can open no comment, and so end no block of the file it joins."""
    outline = Outline(f"\n{text.strip()}")
    for number, line in outline.prose():
        outline.lines[number] = outside_code(line, lambda part: part.replace("<!--", "&lt;!--"))
    return "\n".join(outline.lines[1:])


def as_item(text: str) -> list[str]:
    """A list item, which also keeps any heading or open fence of the text inside it."""
    first, *rest = contained(text).split("\n")
    return [f"- {first}", *(f"  {line}" if line.strip() else "" for line in rest)]


def is_placeholder(line: str) -> bool:
    """Return whether a line only says that there is nothing yet, as a template does. A remark is someone's text."""
    return bool(_PLACEHOLDER.fullmatch(line.strip().strip("-*_ .")))


def add_to(outline: Outline, section: Section, lines: list[str]) -> str:
    """At the end of the section's own text, in place of a `(none)` that stands alone there."""
    end = min(
        (other.start for other in outline.sections if section.start < other.start < section.end),
        default=section.end,
    )
    filled = [number for number in range(section.body, end) if outline.lines[number].strip()]
    if len(filled) == 1 and is_placeholder(outline.lines[filled[0]]):
        return outline.replaced(filled[0], filled[0] + 1, lines)
    at = filled[-1] + 1 if filled else section.body
    in_list = filled and re.match(r"\s*[-*+]\s|\s\s", outline.lines[filled[-1]])
    crowded = at < len(outline.lines) and outline.lines[at].strip()
    return outline.replaced(
        at, at, [*([] if in_list else [""]), *lines, *([""] if crowded else [])]
    )


def add_under(
    text: str, titles: tuple[str, ...], lines: list[str], before: tuple[str, ...] = ()
) -> str:
    """Under the last H2 with one of these titles; or under a new one, ahead of any that `before` names."""
    outline = Outline(text)
    if sections := [section for title in titles for section in outline.named(title)]:
        return add_to(outline, max(sections, key=lambda section: section.start), lines)
    later = min(
        (section.start for title in before for section in outline.named(title)), default=None
    )
    return blocks.insert(outline, [f"## {titles[0]}", "", *lines], later)


def items(text: str) -> list[str]:
    """Each top-level `- ` item, whole and on one line."""
    found = re.finditer(r"(?m)^[-*] (.*(?:\n(?:[ \t].*|(?=\n*[ \t])))*)", marks.without_marks(text))
    return [one_line(match[1]) for match in found]
