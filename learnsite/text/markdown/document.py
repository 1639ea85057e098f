"""A parsed note: its HTML with slots for links and code, its headings and its anchors.

A Document depends only on its text, so it can be cached by that text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from learnsite.cache import cached, stored
from learnsite.model.entry import Heading
from learnsite.text.frontmatter.headers import HeaderLine
from learnsite.text.markdown.builder import Builder, Lines
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.slots import (
    Candidate,
    Code,
    Hashtag,
    Reference,
    Slot,
)
from learnsite.text.markdown.spans import Span
from learnsite.text.markdown.text_blocks import TextBlock


@dataclass(slots=True)
class Document:
    html: str = ""
    slots: list[Slot] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)  # source offsets of links and comments
    headings: list[Heading] = field(default_factory=list)
    anchors: dict[str, Lines] = field(default_factory=dict)  # the lines that each one embeds
    header: list[HeaderLine] = field(default_factory=list)
    summary: str = ""
    first_prose: str = ""  # like the summary, but it may be a mere pointer or a date
    blocks: list[TextBlock] = field(default_factory=list)  # all but the code blocks
    code_lines: list[int] = field(default_factory=list)  # the first line of each code block
    has_raw_html: bool = False

    @property
    def title(self) -> str:
        """Return the H1, if the note's headings start with one."""
        return self.headings[0].text if self.headings and self.headings[0].level == 1 else ""

    @property
    def text(self) -> str:
        """Return the plain text, without code blocks."""
        return "\n".join(block.text for block in self.blocks)

    @property
    def references(self) -> list[Reference]:
        slots = (slot.reference if isinstance(slot, Candidate) else slot for slot in self.slots)
        return [slot for slot in slots if isinstance(slot, Reference)]

    @property
    def fences(self) -> list[tuple[int, Code]]:
        """Return the code blocks, each with its first line."""
        blocks = (slot for slot in self.slots if isinstance(slot, Code))
        return list(zip(self.code_lines, blocks, strict=True))

    @property
    def tags(self) -> list[str]:
        """Return the inline `#tags`. Only notes in a vault have them."""
        return [slot.name for slot in self.slots if isinstance(slot, Hashtag)]


@cached
@stored
def parse(text: str) -> Document:
    return Builder(text, Document()).build()


def part_of(text: str, fragment: str) -> str:
    """Return the section or block that the fragment names, or the whole text if it is empty."""
    if not fragment:
        return text
    start, end = parse(text).anchors[fragment]
    part = "\n".join(_lines(text)[start:end])
    indent = len(part) - len(part.lstrip(" "))  # of a nested list item
    return in_dialect_of(text, re.sub(rf"(?m)^ {{0,{indent}}}", "", part))


@cached  # one long note may be embedded in very many parts
def _lines(text: str) -> list[str]:
    return text.split("\n")
