"""Header lines: the `**Status**: Accepted` at the top of a note with no front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.text.words import key_form

# These count even when they are not in bold. None of them says what a note is about.
_KNOWN = (
    "status date created generated updated last_updated version feature_branch branch "
    "author authors deciders decision_makers owner tags labels "
    "related parent depends_on origin supersedes superseded_by amends amended_by"
)
KNOWN_KEYS = frozenset(_KNOWN.split())
STATUS = "status"

_IN_BOLD = re.compile(
    r"(?P<mark>\*\*|__)(?P<name>[^\W\d_][\w ;/-]{0,30}?)\s*"
    r"(?:[:：]\s*(?P=mark)|(?P=mark)\s*[:：])(?P<value>.*)"  # the colon is inside it, or after it
)
_PLAIN = re.compile(r"[*_]?(?P<name>[A-Za-z][A-Za-z _-]{1,20}?)[*_]?\s*[:：][*_]?(?P<value>.*)")
# adr-tools writes these with no colon, and in its own spelling.
_SUCCESSION = re.compile(
    r"(?P<name>super[sc]edes|super[sc]eded by|amends|amended by)\s+(?P<value>\[.*|ADR.*)",
    re.IGNORECASE,
)
_NEXT_ON_THE_LINE = re.compile(r"\s+[|·•]\s+(?=\*\*)|\s*<br\s*/?>\s*")
_MAX_BLOCKS = 24  # a note with no headings is not all header


class HeaderLine(NamedTuple):
    name: str  # as typed
    value: str  # inline Markdown
    line: int  # from 0

    @property
    def key(self) -> str:
        return key_form(self.name).replace("superce", "superse")


def of_document(tokens: Sequence[Token]) -> list[HeaderLine]:
    """Return the header lines above a note's first section, and those of its `Status` section."""
    headings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    sections = [index for index in headings if index != headings[0] or tokens[index].tag != "h1"]
    found = list(_of_opening(tokens[: sections[0]] if sections else tokens))
    named = [index for index in sections if is_status_heading(tokens[index + 1])]
    if len(named) == 1:  # several are each about a part of the note
        end = next((index for index in headings if index > named[0]), len(tokens))
        found += _of_status_section(tokens[named[0] + 2 : end])
    return found


def is_status_heading(inline: Token) -> bool:
    return inline.content.strip("*_: ").lower() == STATUS


def of_paragraph(inline: Token) -> list[HeaderLine]:
    """Return the header lines of a paragraph that starts with one. A value may be wrapped."""
    lines = inline.content.split("\n")
    # Among lines that all have that form, one key that we know vouches for the others.
    is_all_keys = all(map(_PLAIN.fullmatch, lines)) and any(_header_line(line, 0) for line in lines)
    found: list[HeaderLine] = []
    for number, line in enumerate(lines, _first_line(inline)):
        for part in _NEXT_ON_THE_LINE.split(line.strip().removesuffix("\\")):
            if header := _header_line(part, number, takes_any_key=is_all_keys):
                found.append(header)
            elif not found:
                return []
            else:
                found[-1] = found[-1]._replace(value=f"{found[-1].value} {part}".strip())
    return found


def _header_line(text: str, number: int, *, takes_any_key: bool = False) -> HeaderLine | None:
    if match := _IN_BOLD.fullmatch(text) or _SUCCESSION.fullmatch(text):
        return HeaderLine(match["name"], match["value"].strip(), number)
    match = _PLAIN.fullmatch(text)
    if match and takes_any_key:
        return HeaderLine(match["name"].strip(), match["value"].strip(), number)
    return _if_known(match["name"], match["value"], number) if match else None


def _if_known(name: str, value: str, number: int) -> HeaderLine | None:
    header = HeaderLine(name.strip("*_: "), value.strip(), number)
    return header if header.key in KNOWN_KEYS else None


def _of_opening(tokens: Sequence[Token]) -> Iterator[HeaderLine]:
    starts = (
        index for index, token in enumerate(tokens) if token.type in ("paragraph_open", "tr_open")
    )
    for index, _ in zip(starts, range(_MAX_BLOCKS), strict=False):
        if tokens[index].type == "paragraph_open":
            yield from of_paragraph(tokens[index + 1])
        elif header := _of_row(tokens[index : index + 8]):
            yield header


def _of_row(row: Sequence[Token]) -> HeaderLine | None:
    """Return the header line that a table's row stands for, if it has a key and one value."""
    if row[-1].type != "tr_close" or row[1].type != "td_open":
        return None
    name, value = (token.content for token in row if token.type == "inline")
    return _if_known(name, value, _first_line(row[0]))


def _of_status_section(tokens: Sequence[Token]) -> Iterator[HeaderLine]:
    paragraphs = [token for token in tokens if token.type == "inline"]
    for inline in paragraphs:
        lines = inline.content.split("\n")
        for number, line in enumerate(lines, _first_line(inline)):
            if header := _header_line(line.strip(), number):
                yield header
            elif (
                inline is paragraphs[0] and line is lines[0] and tokens[1].type == "paragraph_open"
            ):
                yield HeaderLine(STATUS.capitalize(), line.strip(), number)


def _first_line(token: Token) -> int:
    return token.map[0] if token.map else 0
