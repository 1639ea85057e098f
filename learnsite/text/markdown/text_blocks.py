"""The plain text of each block of a parsed note, and what is marked up in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from markdown_it.token import Token

BlockKind = Literal["prose", "heading", "cell"]
_KINDS: dict[str, BlockKind] = {"heading_open": "heading", "th_open": "cell", "td_open": "cell"}


class Mark(NamedTuple):
    """A code span, a link or struck-out text. The offsets are in its block's text."""

    start: int
    end: int
    form: Literal["code", "link", "wikilink", "struck"]
    target: str = ""  # of a link

    @property
    def is_link(self) -> bool:
        return self.form in ("link", "wikilink")


class TextBlock(NamedTuple):
    """A paragraph, a heading or a table cell."""

    kind: BlockKind
    line: int  # from 0
    depth: int  # how deeply it is nested in lists and quotes; for a heading, its level
    text: str  # on one line, unless it is a block of HTML
    marks: tuple[Mark, ...]
    breaks: tuple[int, ...]  # the offsets at which further lines of the source start


def of(opening: Token, line: int, children: Sequence[Token], pieces: Sequence[str]) -> TextBlock:
    """Return the block for some inline tokens. `pieces` has the visible text of each."""
    marks: list[Mark] = []
    breaks: list[int] = []
    opened: dict[str, tuple[int, str]] = {}  # by tag, where it starts, and a link's target
    offset = 0
    for child, piece in zip(children, pieces, strict=True):
        end = offset + len(piece)
        if child.type == "code_inline":
            marks.append(Mark(offset, end, "code"))
        elif child.type == "wikilink":
            marks.append(Mark(offset, end, "wikilink", child.meta["target"]))
        elif child.type in ("link_open", "s_open"):
            opened[child.tag] = offset, str(child.attrs.get("href", ""))
        elif child.type in ("link_close", "s_close"):
            start, target = opened[child.tag]
            marks.append(Mark(start, end, "link" if child.tag == "a" else "struck", target))
        if lines := lines_in(child):
            shown = [offset + line_end.end() for line_end in re.finditer("\n", piece)]  # in HTML
            breaks += shown + [end] * (lines - len(shown))
        offset = end
    kind = _KINDS.get(opening.type, "prose")
    depth = int(opening.tag.removeprefix("h")) if kind == "heading" else opening.level
    return TextBlock(kind, line, depth, "".join(pieces), tuple(marks), tuple(breaks))


def lines_in(token: Token) -> int:
    """Return how many line ends of the source an inline token covers."""
    covered: int = token.content.count("\n") + token.meta.get("lines", 0)
    return covered + token.type.endswith("break")
