"""Cutting an entry into the pieces that each get a vector. Code blocks are left out."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

_BYTES = 650  # about 100 English words; a vector of more says less about each sentence
_WORD = re.compile(r"\S{1,40}")  # text without spaces must be cut too
OUTSIDE_BODY = -1


class Piece(NamedTuple):
    text: str
    start: int = OUTSIDE_BODY  # this and `end` are offsets in the body, at the starts of lines
    end: int = OUTSIDE_BODY


class _Word(NamedTuple):
    text: str
    line: int


def of(entry: sqlite3.Row) -> Iterator[Piece]:
    """Yield an entry's pieces, each led by its title. The first is its summary."""
    title, body = entry["title"], entry["body"]
    yield Piece(f"{title}\n{entry['summary']}")
    if entry["about"]:
        yield Piece(f"{title}\n{entry['about'][:_BYTES]}")
    line_starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    for heading, words in _sections(body):
        lead = title if heading == title else f"{title}\n{heading}"
        for part in _even_parts(words):
            text = " ".join(word.text for word in part)
            lines = (min(line, len(line_starts) - 1) for line in (part[0].line, part[-1].line + 1))
            yield Piece(f"{lead}\n{text}", *(line_starts[line] for line in lines))


def _sections(body: str) -> Iterator[tuple[str, list[_Word]]]:
    """Yield each heading, with the words below it."""
    from learnsite.text.markdown.document import parse  # slow to import, and seldom needed

    heading = ""
    words: list[_Word] = []
    for block in parse(body).blocks:
        text = block.text
        if block.kind == "heading":
            yield heading, words
            heading, words = text, []
            continue
        starts = (0, *block.breaks)
        for line, (start, end) in enumerate(zip(starts, (*block.breaks, None), strict=True)):
            words += (_Word(word, block.line + line) for word in _WORD.findall(text[start:end]))
    yield heading, words


def _even_parts(words: list[_Word]) -> Iterator[list[_Word]]:
    """Split words into parts of about the same size, so that no part is a mere remainder."""
    starts = [0, *accumulate(len(word.text.encode()) + 1 for word in words)]
    parts = max(1, round(starts[-1] / _BYTES))
    for _, group in groupby(range(len(words)), lambda number: starts[number] * parts // starts[-1]):
        yield [words[number] for number in group]
