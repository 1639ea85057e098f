"""Locating a note's private marks, comments and other hidden parts, outside its code."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from learnsite.text import frontmatter
from learnsite.text.editing import blocks
from learnsite.text.markdown import spans
from learnsite.text.markdown.dialects import VaultText
from learnsite.text.markdown.offsets import Lines
from learnsite.text.markdown.parser import markdown
from learnsite.text.markdown.syntax import rawhtml
from learnsite.text.privacy import marks
from learnsite.text.privacy.mark_scope import Scopes
from learnsite.text.strings import CODE_SPAN, Replacement

EMPTY_COMMENT = "<!---->"

_COMMENT = re.compile(r"(?<!\\)<!--(?:(?!<!--).)*?-->", re.DOTALL)
_OBSIDIAN_COMMENT = re.compile("%%.*?%%", re.DOTALL)
_QUOTE_MARKS = re.compile(r"\n(?:[ \t]*>)*")


class Mark(NamedTuple):
    line: int  # from 0
    source: str | None


class Parsed:
    """A parsed file, for locating its hidden parts. Positions are offsets in the whole file."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.source = Lines(text)
        self.fields, body, _ = frontmatter.split(text)
        self.body_start = len(text) - len(body)
        padded = re.sub(r".", " ", text[: self.body_start]) + body  # preserves the offsets
        self.env: dict[str, Any] = {spans.TEXT: padded}
        markdown(type(text)).parse(padded, self.env)
        self.spans: list[spans.Span] = self.env[spans.SPANS]
        self.expansion: int = self.env.get(spans.EXPANSION, 0)

    def marks(self) -> Iterator[Mark]:
        """Yield the private marks, except those in a fence or a code span or after a backslash.

        Every non-blank line between an opening and a closing mark is yielded as marked too.
        """
        opened = None
        for found in marks.START.finditer(self.text):
            start = found.start()
            line = self._line_at(start)
            is_quoted = self._outside_code[start] != "<" or self.text.endswith("\\", 0, start)
            if (
                is_quoted
                and start not in self._comments
                and line not in self._code_lines_allowing_marks
            ):
                continue
            if opened is not None and marks.is_closing(found):
                between = range(opened + 1, line)
                yield from (
                    Mark(number, None) for number in between if self.source.lines[number].strip()
                )
                if not self.source.lines[line].lstrip().startswith("<!--"):
                    yield Mark(line, None)
                opened = None
            else:
                opened = line
                yield Mark(line, marks.source_of(found))

    def scopes(self) -> Scopes:
        elements = (
            range(self._line_at(start), self._line_at(end - 1) + 1)
            for start, end, _ in self._elements
        )
        keys = sorted(field.line - 1 for field in self.fields.fields.values())
        closing_line = self.text[: self.body_start].rstrip().count("\n")
        return Scopes(self.source.lines, [*keys, closing_line], self.env[spans.BLOCKS], elements)

    def removals(self) -> Iterator[Replacement]:
        """Yield the replacements that remove each hidden part, except the marked passages."""
        # The parser misses comments in front matter, and comments that span several blocks.
        unparsed = {
            comment.start(): comment.end() for comment in _COMMENT.finditer(self._outside_code)
        }
        for start, end in (unparsed | self._comments).items():
            yield from self._comment_removal(start, end)
        hidden = [(start, end) for start, end, is_hidden in self._elements if is_hidden]
        hidden += ((span.start, span.end) for span in self.spans if isinstance(span, spans.Unused))
        if isinstance(self.text, VaultText):
            in_body = _OBSIDIAN_COMMENT.finditer(self._outside_code, self.body_start)
            hidden += (comment.span() for comment in in_body)
        for start, end in hidden:
            yield Replacement(start, end, "".join(_QUOTE_MARKS.findall(self.text, start, end)))

    def _comment_removal(self, start: int, end: int) -> Iterator[Replacement]:
        """Yield the replacement that removes a comment but keeps its line breaks and `>` marks."""
        number = self._line_at(start)
        line = self.source.lines[number]
        if blocks.is_delimiter(line) and not marks.START.search(line):
            return
        filler = EMPTY_COMMENT if number in self._lines_needing_filler else ""
        rest = "".join(quotes + filler for quotes in _QUOTE_MARKS.findall(self.text, start, end))
        if self.text[self.source.starts[number] : start].strip(" \t>"):
            # Remove the preceding space too, since two trailing spaces make a hard line break.
            is_spaced = self.text[start - 1] == " " and not self.text[end : end + 1].strip()
            yield Replacement(start - is_spaced, end, rest)
        else:
            yield Replacement(start, end, filler + rest)

    def _line_at(self, offset: int) -> int:
        return bisect_right(self.source.starts, offset) - 1

    def _blocks(self, *types: str) -> Iterator[range]:
        return (range(*token.map) for token in self.env[spans.BLOCKS] if token.type in types)

    @cached_property
    def _comments(self) -> dict[int, int]:
        """The end offset of each comment that the parser found, keyed by its start offset."""
        return {span.start: span.end for span in self.spans if isinstance(span, spans.Comment)}

    @cached_property
    def _code_lines_allowing_marks(self) -> set[int]:
        """The code lines on which a mark still counts: indented code, and a fence's first line."""
        return {lines.start for lines in self._blocks("fence")}.union(*self._blocks("code_block"))

    @cached_property
    def _lines_needing_filler(self) -> set[int]:
        """The lines on which a removed comment must leave `<!---->`, to keep the block structure.

        These are the lines of each HTML block that has other content, is nested, or follows a list.
        """
        found: set[int] = set()
        for before, token in pairwise([None, *self.env[spans.BLOCKS]]):
            if token and token.type == "html_block":
                follows_a_list = before and before.type.endswith("list_close")
                if token.level or follows_a_list or _COMMENT.sub("", token.content).strip():
                    found.update(range(*token.map))
        return found

    @cached_property
    def _outside_code(self) -> str:
        """The text with a NUL in place of each character of code."""
        code = set[int]().union(*self._blocks("fence", "code_block"))
        return "\n".join(
            "\0" * len(line) if number in code else CODE_SPAN.sub(_as_nuls, line)
            for number, line in enumerate(self.source.lines)
        )

    @cached_property
    def _elements(self) -> list[tuple[int, int, bool]]:
        """The start and end offsets of each HTML element, and whether a browser hides it."""
        found = []
        opened: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        for start, end in (
            (one.start, one.end) for one in self.spans if isinstance(one, spans.Tag)
        ):
            tag = self.text[start:end]
            name = rawhtml.name_of(tag)
            if name in rawhtml.VOID_TAGS:
                found.append((start, end, rawhtml.is_hidden(tag)))
            elif not tag.startswith("</"):
                opened[name].append((start, rawhtml.is_hidden(tag)))
            elif opened[name]:
                start, is_hidden = opened[name].pop()
                found.append((start, end, is_hidden))
        for name in rawhtml.TAGS.intersection(opened):
            for start, is_hidden in opened[name]:
                # An unclosed hidden tag that starts a line is real HTML, and hides the rest.
                if is_hidden and start == self.source.starts[self._line_at(start)]:
                    found.append((start, len(self.text), True))
        return found


def _as_nuls(match: re.Match[str]) -> str:
    return "\0" * len(match[0])
