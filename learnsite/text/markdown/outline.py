"""The block structure of a file, by line, for code that reads sections or edits in place."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.cache import cached
from learnsite.text import frontmatter
from learnsite.text.markdown.parser import blocks_only
from learnsite.text.strings import one_line

_DEEPEST_HEADING = 6


@dataclass(frozen=True, slots=True)
class Section:
    """A top-level heading and its content, up to the next heading of the same or a higher level."""

    level: int
    title: str
    start: int  # the heading's first line
    body: int  # the line after the heading
    end: int  # the line after the section


class _Structure(NamedTuple):
    first_line: int  # after the front matter
    tokens: list[Token]
    code: frozenset[int]
    sections: list[Section]


def block_tokens(text: str) -> list[Token]:
    """Return the block tokens after the front matter, with line numbers of the whole text.

    Unlike `Outline`, this caches no tokens, which take several times the memory of their text. Use
    it to look at many files once each.
    """
    _, body, body_line = frontmatter.split(text)
    return blocks_only().parse("\n" * (body_line - 1) + body)


@cached  # a file is outlined several times for each marker block in it
def _structure(text: str) -> _Structure:
    _, body, body_line = frontmatter.split(text)
    first_line = body_line - 1
    if first_line > 0 and body.startswith("\n"):  # that newline ends the front matter
        first_line += 1
    tokens = block_tokens(text)
    code: set[int] = set()
    for token in tokens:
        if token.map and token.type in ("fence", "code_block"):
            code.update(range(*token.map))
    sections = _sections(tokens, line_count=text.count("\n") + 1)
    return _Structure(first_line, tokens, frozenset(code), sections)


def _sections(tokens: list[Token], line_count: int) -> list[Section]:
    sections = []
    # For each level, the line of the next heading at that level or above.
    next_start = dict.fromkeys(range(1, _DEEPEST_HEADING + 1), line_count)
    for index in reversed(range(len(tokens))):
        token = tokens[index]
        if token.type != "heading_open" or token.level > 0 or not token.map:
            continue
        level = int(token.tag.removeprefix("h"))
        title = one_line(tokens[index + 1].content)
        start, body = token.map
        sections.append(Section(level, title, start, body, end=next_start[level]))
        for deeper in range(level, _DEEPEST_HEADING + 1):
            next_start[deeper] = start
    return sections[::-1]


class Outline:
    """A text's lines and blocks. Lines count from 0, and a range excludes its end.

    A caller may modify `lines`. The other attributes are cached and shared, so treat them as
    read-only.
    """

    def __init__(self, text: str) -> None:
        structure = _structure(text)
        self.lines = text.split("\n")
        self.first_line = structure.first_line
        self.tokens = structure.tokens
        self.code = structure.code
        self.sections = structure.sections

    def named(self, prefix: str, level: int = 2) -> list[Section]:
        """Return the sections whose title starts with these words, in any letter case."""
        return [
            section
            for section in self.sections
            if section.level == level and section.title.lower().startswith(prefix.lower())
        ]

    def sections_between(self, start: int, end: int) -> list[Section]:
        """Return the sections whose headings are in these lines."""
        first, last = (
            bisect_left(self.sections, line, key=attrgetter("start")) for line in (start, end)
        )
        return self.sections[first:last]

    def tokens_between(self, start: int, end: int) -> list[Token]:
        """Return the tokens of the top-level blocks that start in these lines."""
        first, last = (bisect_left(self._block_lines, line) for line in (start, end))
        return self.tokens[first:last]

    @cached_property
    def _block_lines(self) -> list[int]:
        """For each token, the first line of the top-level block that it is part of."""
        starts = (token.map[0] if token.map and not token.level else 0 for token in self.tokens)
        return list(accumulate(starts, max))

    def prose(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Yield the number and text of each line that is neither code nor front matter."""
        if end is None:
            end = len(self.lines)
        for number in range(max(start, self.first_line), end):
            if number not in self.code:
                yield number, self.lines[number]

    def visible(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Yield the lines of `prose`, excluding those in a comment opened on an earlier line."""
        hidden = self.commented
        return ((number, line) for number, line in self.prose(start, end) if number not in hidden)

    @cached_property
    def commented(self) -> set[int]:
        """The line numbers of top-level comment blocks, excluding each comment's first line."""
        hidden: set[int] = set()
        for token in self.tokens:
            if token.type != "html_block" or token.level > 0 or not token.map:
                continue
            if token.content.lstrip().startswith("<!--") and "-->" in token.content:
                hidden.update(range(token.map[0] + 1, token.map[1]))
        return hidden

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.lines[start:end])

    def replaced(self, start: int, end: int, lines: list[str]) -> str:
        return "\n".join([*self.lines[:start], *lines, *self.lines[end:]])

    def list_items(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Yield the line number and the first paragraph of each top-level list item."""
        if end is None:
            end = len(self.lines)
        for index, token in enumerate(self.tokens):
            if token.type != "list_item_open" or token.level != 1:
                continue
            line = token.map[0] if token.map else 0
            if start <= line < end and self.tokens[index + 1].type == "paragraph_open":
                yield line, one_line(self.tokens[index + 2].content)
