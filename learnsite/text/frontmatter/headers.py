"""Header lines: the `**Status**: Accepted` at the top of a note with no front matter."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.text.words import key_form

# These count even when they are not in bold. None of them says what a note is about.
_KNOWN = (
    "status date created generated updated last_updated version feature_branch branch "
    "author authors deciders decision_makers owner tags labels "
    "related parent depends_on origin supersedes superseded_by amends amended_by technical_story"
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
_NEXT_ON_THE_LINE = re.compile(r"(?<=\s)[|·•]\s+(?=\*\*)|<br ?/?>")
_MAX_BLOCKS = 24  # a note with no headings is not all header


class HeaderLine(NamedTuple):
    name: str  # as typed
    value: str  # inline Markdown
    line: int  # from 0
    is_section: bool = False  # it is the text below a heading, and so may well be prose

    @property
    def key(self) -> str:
        return key_form(self.name).replace("superce", "superse")


def of_document(tokens: Sequence[Token]) -> list[HeaderLine]:
    """Return the header lines above a note's first section, and those of its `Status` section."""
    headings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    sections = [index for index in headings if index != headings[0] or tokens[index].tag != "h1"]
    found = list(_of_opening(tokens[: sections[0]] if sections else tokens))
    heading = _header_line(tokens[sections[0] + 1].content, 0) if sections else None
    if heading and heading.key == STATUS and heading.value:  # as in `## Status: Done`
        found.append(heading._replace(line=_first_line(tokens[sections[0]])))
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
        for part in map(str.strip, _NEXT_ON_THE_LINE.split(line.removesuffix("\\"))):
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
    blocks = ("paragraph_open", "table_open")
    starts = (index for index, token in enumerate(tokens) if token.type in blocks)
    for index, _ in zip(starts, range(_MAX_BLOCKS), strict=False):
        if tokens[index].type == "paragraph_open":
            yield from of_paragraph(tokens[index + 1])
        else:
            yield from _of_table(islice(tokens, index, None))


def _of_table(tokens: Iterable[Token]) -> Iterator[HeaderLine]:
    """Yield the header lines of a table with one row of values, or with one column of them."""
    rows: list[list[Token]] = []
    for token in takewhile(lambda token: token.type != "table_close", tokens):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token)
    pairs = [(row[0], row[1]) for row in rows[1:] if len(row) == 2]
    if len(rows) == 2:
        pairs += zip(*rows, strict=False)
    for name, value in pairs:
        header = _if_known(name.content, value.content, _first_line(value))
        if header and header.name[0].isupper():  # a `status` is some option that is described
            yield header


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
                yield HeaderLine(STATUS.capitalize(), line.strip(), number, is_section=True)


def _first_line(token: Token) -> int:
    return token.map[0] if token.map else 0
