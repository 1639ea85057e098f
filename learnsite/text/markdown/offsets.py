"""Converting an offset in a token's content to an offset in the source text.

The parser strips indentation, quote marks, list markers and cell borders before it reads a block's
content. It keeps only the block's line numbers.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

Locate = Callable[[int], int]  # maps an offset in a token's content to one in the source

_LINE_END = re.compile(r"\r\n?|\n")
_ESCAPED_PIPE = "\\|"


class Lines:
    """A text, divided into lines as the parser divides it."""

    def __init__(self, text: str) -> None:
        self.text = text.replace("\0", "\ufffd")  # as the parser does

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.text) if "\r" in self.text else self.text.split("\n")

    @cached_property
    def starts(self) -> list[int]:
        if "\r" in self.text:
            return [0, *(line_end.end() for line_end in _LINE_END.finditer(self.text))]
        return _starts_of(self.lines)

    @cached_property
    def stripped_lengths(self) -> list[int]:
        """Each line's length without trailing spaces. Cached, since a line may have many links."""
        return [len(line.rstrip()) for line in self.lines]

    def end_of(self, line: int) -> int:
        return self.starts[line] + len(self.lines[line])

    def in_block(self, content: str, first_line: int) -> Locate:
        """Return a Locate for a block, each of whose lines is the tail of a source line."""
        pieces = content.split("\n")
        piece_starts = _starts_of(pieces)
        piece_lengths = [len(piece.rstrip()) for piece in pieces]

        def locate(offset: int) -> int:
            index = bisect_right(piece_starts, offset) - 1
            line = first_line + index
            stripped = self.stripped_lengths[line] - piece_lengths[index]
            return self.starts[line] + stripped + offset - piece_starts[index]

        return locate

    def in_heading(self, content: str, line: int) -> Locate:
        """Return a Locate for the content of a `# heading`, which may have closing `#` signs."""
        start = self.starts[line] + self.lines[line].rfind(content)
        return lambda offset: start + offset


class Row:
    """A table row, which is read cell by cell from the left."""

    def __init__(self, source: Lines, line: int) -> None:
        parts = source.lines[line].split(_ESCAPED_PIPE)
        self._start = source.starts[line]
        self._unescaped = "|".join(parts)
        self._escapes = [start - 1 for start in _starts_of(parts)[1:]]
        self._column = 0

    def take(self, content: str) -> Locate:
        """Advance past the next cell, and return a Locate for its content."""
        cell_start = self._unescaped.find(content, self._column)
        self._column = cell_start + len(content)

        def locate(offset: int) -> int:
            column = cell_start + offset
            return self._start + column + bisect_left(self._escapes, column)

        return locate

    def rest(self) -> str:
        """Return the text after the last cell passed to `take`."""
        return self._unescaped[self._column :]


def _starts_of(pieces: list[str]) -> list[int]:
    """Return the offset of each piece in a text that joins them with one-character separators."""
    return list(accumulate((len(piece) + 1 for piece in pieces[:-1]), initial=0))
