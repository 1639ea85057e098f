"""Finding a section of members in a file, and the entries in that section."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from learnsite.systems.atl.section_form import Form, ends_in_pointer, is_listed, pointer_arrow
from learnsite.text import blocks
from learnsite.text.index_links import links_on
from learnsite.text.outline import Outline, Section

_RULE = re.compile(r"\s*([-*_])(\s*\1){2,}\s*")
_WRAPPED_LINE = re.compile(r"\s+(?![-*+]\s)\S")  # indented, and no item of an inner list


@dataclass(frozen=True)
class Item:
    """The lines of one entry."""

    link: str
    start: int
    text: int  # where its summary starts
    end: int
    arrow: str | None  # None in any other form than the specified, whose text is not derived


class _LinkingLine(NamedTuple):
    number: int
    text: str
    members: list[str]


def sections_of(outline: Outline, form: Form) -> list[Section]:
    """Return the sections with the form's title, which may have ornaments or a remark."""
    title = re.compile(rf"\W*{form.title}\W*(\(.*\))?", re.IGNORECASE)
    return [
        section
        for section in outline.sections
        if section.level == 2 and title.fullmatch(section.title)
    ]


def members_linked(line: str, form: Form) -> list[str]:
    """Return the links on a line that lead into the folder of members."""
    return [
        link.path
        for link in links_on(line)
        if link.path.lower().startswith(f"{form.folder}/") and ".." not in link.path.split("/")
    ]


def items_in(outline: Outline, section: Section, form: Form) -> list[Item]:
    """Return the entries of a section, in order."""
    headings = [inner for inner in outline.sections if section.start < inner.start < section.end]
    ends = [heading.start for heading in headings] + [section.end]
    items: list[Item] = []
    for heading, end in zip([section, *headings], ends, strict=True):
        linking = [
            _LinkingLine(number, line, members)
            for number, line in outline.prose(heading.body, end)
            if (members := members_linked(line, form))
        ]
        if heading is not section and (item := _headed_item(heading, linking)):
            items.append(item)
        for line in linking:
            is_taken = bool(items) and line.number < items[-1].end
            if not is_taken and (item := _listed_item(outline, line, end)):
                items.append(item)
    return items


def _headed_item(heading: Section, linking: list[_LinkingLine]) -> Item | None:
    """Return the entry that reaches from a heading to its one pointer."""
    pointers = [line for line in linking if ends_in_pointer(line.text) and not is_listed(line.text)]
    if len(pointers) != 1:  # with several, the heading is a group's
        return None
    (pointer,) = pointers
    return Item(
        link=pointer.members[-1],
        start=heading.start,
        text=heading.body,
        end=pointer.number + 1,
        arrow=pointer_arrow(pointer.text),
    )


def _listed_item(outline: Outline, line: _LinkingLine, limit: int) -> Item | None:
    """Return the entry that a list item, a table row or a bare pointer makes."""
    if pointer_arrow(line.text) is None and not is_listed(line.text):
        return None
    end = line.number + 1
    while end < limit and _WRAPPED_LINE.match(outline.lines[end]):
        end += 1
    return Item(link=line.members[0], start=line.number, text=line.number, end=end, arrow=None)


def is_separator(lines: Iterable[str]) -> bool:
    """Return whether these are only blank lines and rules."""
    return all(not line.strip() or _RULE.fullmatch(line) for line in lines)


def end_of_prose(outline: Outline, section: Section) -> int:
    """Return where a first entry goes: after the preamble, before a closing rule or a block."""
    markers = (line for _, *lines in blocks.all_blocks(outline) for line in lines)
    inside = (line for line in markers if section.body <= line < section.end)
    end = min(inside, default=section.end)
    while end > section.body and is_separator([outline.lines[end - 1]]):
        end -= 1
    return end
