"""Where a note's marks, comments and other hidden parts stand. None is found in code."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from learnsite.text import blocks, frontmatter, rawhtml, spans
from learnsite.text.offsets import Lines
from learnsite.text.parser import markdown
from learnsite.text.privacy import marks
from learnsite.text.privacy.scope import Scopes
from learnsite.text.vault_dialect import VaultText
from learnsite.text.words import CODE_SPAN, Replacement

EMPTY_COMMENT = "<!---->"

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_OBSIDIAN_COMMENT = re.compile("%%.*?%%", re.DOTALL)
_QUOTE_MARKS = re.compile(r"\n(?:[ \t]*>)*")


class Mark(NamedTuple):
    line: int  # from 0
    source: str | None


class Parsed:
    """A file as the parser sees it. Positions are offsets in the whole file."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.source = Lines(text)
        self.fields, body, _ = frontmatter.split(text)
        self.body_start = len(text) - len(body)
        padded = re.sub(r".", " ", text[: self.body_start]) + body  # so that the offsets hold
        self.env: dict[str, Any] = {spans.TEXT: padded}
        markdown(is_vault=isinstance(text, VaultText)).parse(padded, self.env)
        self.spans: list[spans.Span] = self.env[spans.SPANS]
        self.expansion: int = self.env.get(spans.EXPANSION, 0)

    def marks(self) -> Iterator[Mark]:
        """Yield the marks. One that is never closed, or is indented as code, counts too."""
        comments = {span.start for span in self.spans if isinstance(span, spans.Comment)}
        for found in marks.START.finditer(self.text):
            start = found.start()
            line = self._line_at(start)
            is_quoted = self._outside_code[start] != "<" or self.text.endswith("\\", 0, start)
            if start in comments or not is_quoted or self._is_indented_mark(line):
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
        in_front_matter = _COMMENT.finditer(self._outside_code, 0, self.body_start)
        hidden = [comment.span() for comment in in_front_matter]
        if isinstance(self.text, VaultText):
            in_body = _OBSIDIAN_COMMENT.finditer(self._outside_code, self.body_start)
            hidden += (comment.span() for comment in in_body)
        hidden += ((start, end) for start, end, is_hidden in self._elements if is_hidden)
        for span in self.spans:
            if isinstance(span, spans.Comment):
                yield from self._comment(span)
            elif isinstance(span, spans.Unused):
                hidden.append((span.start, span.end))
        yield from (self._removal(start, end) for start, end in hidden)

    def _comment(self, comment: spans.Comment) -> Iterator[Replacement]:
        start, end = comment
        number = self._line_at(start)
        if self.text[self.source.starts[number] : start].strip(" \t>"):
            # With the space before it, or two spaces at the end of the line would break that.
            is_spaced = self.text[start - 1] == " " and not self.text[end : end + 1].strip()
            yield self._removal(start - is_spaced, end)
        elif not blocks.is_delimiter(self.source.lines[number]):
            # With nothing in its place, a list would loosen, or the rest of its line be Markdown.
            removal = self._removal(start, end)
            has_more = self.text[end : self.source.end_of(number)].strip()
            filler = EMPTY_COMMENT if has_more or number in self._beside_lists else ""
            yield removal._replace(text=filler + removal.text)

    def _removal(self, start: int, end: int) -> Replacement:
        """Return the removal of some text, which leaves its line breaks and quote marks."""
        return Replacement(start, end, "".join(_QUOTE_MARKS.findall(self.text, start, end)))

    def _line_at(self, offset: int) -> int:
        return bisect_right(self.source.starts, offset) - 1

    def _is_indented_mark(self, line: int) -> bool:
        return line in self._lines_of["code_block"] and bool(
            marks.START.match(self.source.lines[line].lstrip(" \t>"))
        )

    @cached_property
    def _lines_of(self) -> dict[str, set[int]]:
        """The lines of the blocks of code, by their tokens' type."""
        found: dict[str, set[int]] = defaultdict(set)
        for token in self.env[spans.BLOCKS]:
            if token.type in ("fence", "code_block"):
                found[token.type].update(range(*token.map))
        return found

    @cached_property
    def _beside_lists(self) -> set[int]:
        """The first line of each block of HTML that lies in a list or follows one."""
        tokens = self.env[spans.BLOCKS]
        return {
            token.map[0]
            for before, token in pairwise(tokens)
            if token.type == "html_block" and (token.level or before.type.endswith("list_close"))
        }

    @cached_property
    def _outside_code(self) -> str:
        """The text with a NUL in place of each character of code."""
        code = self._lines_of["fence"] | self._lines_of["code_block"]
        return "\n".join(
            "\0" * len(line) if number in code else CODE_SPAN.sub(_as_nuls, line)
            for number, line in enumerate(self.source.lines)
        )

    @cached_property
    def _elements(self) -> list[tuple[int, int, bool]]:
        """Where each HTML element starts and ends, and whether a browser hides it."""
        found = []
        opened: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        for start, end in (span for span in self.spans if isinstance(span, spans.Tag)):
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
                # One that opens a line is no prose about a tag. It hides all that follows.
                if is_hidden and start == self.source.starts[self._line_at(start)]:
                    found.append((start, len(self.text), True))
        return found


def _as_nuls(match: re.Match[str]) -> str:
    return "\0" * len(match[0])
