"""The block structure of a file, by line, for code that reads sections or edits in place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from learnsite.cache import cached
from learnsite.text import frontmatter
from learnsite.text.parser import blocks_only
from learnsite.text.words import CODE_SPAN, one_line


@dataclass(frozen=True, slots=True)
class Section:
    """A top-level heading and what follows it, up to the next heading of its level or above."""

    level: int
    title: str
    start: int
    body: int
    end: int


@cached  # each block of a file asks for its structure, several times
def _tokens(text: str) -> list[Token]:
    return blocks_only().parse(text)


class Outline:
    """Lines count from 0, and a range excludes its end."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        _, body, body_line = frontmatter.split(text)
        self.first_line = body_line - 1 + body.startswith("\n") if body_line > 1 else 0
        self.tokens = _tokens("\n" * (body_line - 1) + body)
        self.code: set[int] = set()
        for token in self.tokens:
            if token.map and token.type in ("fence", "code_block"):
                self.code.update(range(*token.map))
        self.sections = self._sections()

    def _sections(self) -> list[Section]:
        sections: list[Section] = []
        next_start = dict.fromkeys(range(1, 7), len(self.lines))
        for index in reversed(range(len(self.tokens))):
            token = self.tokens[index]
            if token.type == "heading_open" and token.level == 0 and token.map:
                level, title = int(token.tag[1]), one_line(self.tokens[index + 1].content)
                sections.append(
                    Section(level, title, token.map[0], token.map[1], next_start[level])
                )
                next_start.update(dict.fromkeys(range(level, 7), token.map[0]))
        return sections[::-1]

    def named(self, prefix: str, level: int = 2) -> list[Section]:
        """The sections whose title starts with these words, in any letter case."""
        return [
            s
            for s in self.sections
            if s.level == level and s.title.lower().startswith(prefix.lower())
        ]

    def prose(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The numbered lines that are neither code nor front matter."""
        for number in range(max(start, self.first_line), len(self.lines) if end is None else end):
            if number not in self.code:
                yield number, self.lines[number]

    def visible(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Yield the same, less the lines that a comment further up hides."""
        hidden = self.commented()
        return ((number, line) for number, line in self.prose(start, end) if number not in hidden)

    def commented(self) -> set[int]:
        """Return the lines, after its first, of each comment that stands as a block."""
        blocks = (token for token in self.tokens if token.type == "html_block" and token.level == 0)
        comments = (
            token
            for token in blocks
            if token.content.lstrip().startswith("<!--") and "-->" in token.content
        )
        return {
            number
            for token in comments
            if token.map
            for number in range(token.map[0] + 1, token.map[1])
        }

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.lines[start:end])

    def replaced(self, start: int, end: int, lines: list[str]) -> str:
        return "\n".join([*self.lines[:start], *lines, *self.lines[end:]])

    def entry_at(self, line: int, *, innermost: bool = False) -> range:
        """Return the lines of the section, table row, list item or paragraph that a line heads or belongs to."""
        if section := next((section for section in self.sections if section.start == line), None):
            return range(line, section.end)
        kinds = ("list_item_open", "tr_open", "paragraph_open", "html_block")
        around = [
            token
            for token in self.tokens
            if token.map and token.type in kinds and line in range(*token.map)
        ]
        items = [token for token in around if token.type == "list_item_open"]
        chosen = items[-1:] if innermost and items else around[:1]
        return range(*chosen[0].map) if chosen and chosen[0].map else range(line, line + 1)

    def list_items(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The line and first paragraph of each top-level list item."""
        for index, token in enumerate(self.tokens):
            if (
                token.type == "list_item_open"
                and token.level == 1
                and self.tokens[index + 1].type == "paragraph_open"
            ):
                line = token.map[0] if token.map else 0
                if start <= line < (len(self.lines) if end is None else end):
                    yield line, one_line(self.tokens[index + 2].content)


def without_obsidian_comments(text: str) -> str:
    """`%%...%%` is hidden in Obsidian, so it is not meant for readers. The lines keep their numbers."""
    if "%%" not in text:
        return text
    outline = Outline(text)
    hidden = (
        "\0" * len(line)
        if number in outline.code
        else CODE_SPAN.sub(lambda span: "\0" * len(span[0]), line)
        for number, line in enumerate(outline.lines)
    )
    parts, done = [], 0
    for comment in re.finditer("%%.*?%%", "\n".join(hidden), re.DOTALL):
        parts += [text[done : comment.start()], "\n" * comment[0].count("\n")]
        done = comment.end()
    return "".join([*parts, text[done:]])
