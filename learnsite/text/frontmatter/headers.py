"""Header lines: the `**Status**: Accepted` at the top of a note with no front matter."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.text.strings import key_form, title_from_name

# These keys are recognized even when not in bold. None of them is usable as a summary.
_KNOWN = (
    "status date created generated updated last_updated version feature_branch branch "
    "author authors deciders decision_makers owner tags labels "
    "related parent depends_on origin supersedes superseded_by amends amended_by technical_story"
)
KNOWN_KEYS = frozenset(_KNOWN.split())
STATUS = "status"
# A section with one of these as its heading holds that value, and is no part of the prose.
_SECTION_KEYS = (STATUS, "date", "deciders", "decision_makers")

_IN_BOLD = re.compile(
    r"(?P<mark>\*\*|__)(?P<name>[^\W\d_][\w ;/-]{0,30}?)\s*"
    r"(?:[:：]\s*(?P=mark)|(?P=mark)\s*[:：])(?P<value>.*)"  # `**Key:**` or `**Key**:`
)
_PLAIN = re.compile(r"[*_]?(?P<name>[A-Za-z][A-Za-z _-]{1,20}?)[*_]?\s*[:：][*_]?(?P<value>.*)")
# adr-tools writes these with no colon, and spells `supersedes` with a `c`.
_SUCCESSION = re.compile(
    r"(?P<name>(partially |partly )?super[sc]ede(s( in part)?|d( in part)? by)"
    r"|amends|amended by):?\s+"
    r"(?P<value>([^.\[]{0,80} of )?(\[|ADR).*)",  # perhaps after `the storage section of`
    re.IGNORECASE,
)
_INLINE_SEPARATOR = re.compile(r"(?<=\s)[|·•]\s+(?=\*\*)|<br ?/?>")
_YEAR = re.compile(r"\b\d{4}\b")
_MAX_BLOCKS = 24  # limits the search in a note that has no headings


class HeaderLine(NamedTuple):
    name: str  # as typed
    value: str  # inline Markdown
    line: int  # from 0
    is_section: bool = False  # taken from below a heading such as `Status`, so it may be prose

    @property
    def key(self) -> str:
        return key_form(self.name).replace("superce", "superse")


def of_document(tokens: Sequence[Token]) -> list[HeaderLine]:
    """Return the header lines above a note's first section, and of sections such as `Status`."""
    headings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    sections = [index for index in headings if index != headings[0] or tokens[index].tag != "h1"]
    found = list(_above_first_section(tokens[: sections[0]] if sections else tokens))
    heading = _header_line(tokens[sections[0] + 1].content, 0) if sections else None
    if heading and heading.key == STATUS and heading.value:  # as in `## Status: Done`
        found.append(heading._replace(line=_first_line(tokens[sections[0]])))
    starts: dict[str, list[int]] = {}
    for index in sections:
        starts.setdefault(section_key(tokens[index + 1]), []).append(index)
    for key, (start, *others) in starts.items():
        if key and not others:  # with several `Status` sections, none describes the whole note
            end = next((index for index in headings if index > start), len(tokens))
            found += _of_section(key, tokens[start + 2 : end])
    return found


def section_key(heading: Token) -> str:
    """Return the key whose value is below a heading such as `Status` or `Date`, or else ""."""
    key = key_form(heading.content.strip("*_: "))
    return key if key in _SECTION_KEYS else ""


def of_paragraph(inline: Token) -> list[HeaderLine]:
    """Return a paragraph's header lines, or [] if it does not start with a header line.

    A value may continue over several lines.
    """
    lines = inline.content.split("\n")
    # If every line looks like `Key: value` and one key is known, accept the other keys too.
    is_all_keys = all(map(_PLAIN.fullmatch, lines)) and any(_header_line(line, 0) for line in lines)
    found: list[HeaderLine] = []
    for number, line in enumerate(lines, _first_line(inline)):
        for part in map(str.strip, _INLINE_SEPARATOR.split(line.removesuffix("\\"))):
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
    return _known_header_line(match["name"], match["value"], number) if match else None


def _known_header_line(name: str, value: str, number: int) -> HeaderLine | None:
    header = HeaderLine(name.strip("*_: "), value.strip(), number)
    return header if header.key in KNOWN_KEYS else None


def _above_first_section(tokens: Sequence[Token]) -> Iterator[HeaderLine]:
    blocks = ("paragraph_open", "table_open")
    starts = (index for index, token in enumerate(tokens) if token.type in blocks)
    for index, _ in zip(starts, range(_MAX_BLOCKS), strict=False):
        if tokens[index].type == "paragraph_open":
            yield from of_paragraph(tokens[index + 1])
        else:
            yield from _of_table(islice(tokens, index, None))


def _of_table(tokens: Iterable[Token]) -> Iterator[HeaderLine]:
    """Yield the header lines of a table that has one row of values, or one column of values."""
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
        header = _known_header_line(name.content, value.content, _first_line(value))
        if header and header.name[0].isupper():  # lower-case `status` documents an option
            yield header


def _of_section(key: str, tokens: Sequence[Token]) -> Iterator[HeaderLine]:
    """Yield a section's header lines. Its first line, if it is plain, is the value of `key`."""
    paragraphs = [token for token in tokens if token.type == "inline"]
    for inline in paragraphs:
        for offset, line in enumerate(map(str.strip, inline.content.split("\n"))):
            number = _first_line(inline) + offset
            header = _header_line(line, number)
            is_first = inline is paragraphs[0] and not offset and tokens[1].type == "paragraph_open"
            if header:
                yield header
            # A status may be a relation as well, as `Superseded in part by ADR-2` is.
            is_value = header is None or header.key.endswith("_by")
            if is_first and is_value and (key != "date" or _YEAR.search(line)):
                yield HeaderLine(title_from_name(key), line, number, is_section=True)


def _first_line(token: Token) -> int:
    return token.map[0] if token.map else 0
