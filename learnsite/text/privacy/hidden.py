"""Removing the hidden parts of a note.

The hidden parts are comments, hidden HTML, unused footnotes and link definitions, and passages with
a private mark.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from learnsite.cache import cached, stored
from learnsite.text import stamps
from learnsite.text.editing import blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.privacy.locate import EMPTY_COMMENT, Mark, Parsed
from learnsite.text.privacy.mark_scope import Scopes
from learnsite.text.strings import Replacement, spliced

_HIDING_TAG = re.compile(r"<(?:!--|[A-Za-z][^<>]{0,2000}(?i:hidden|display))")


class Hidden(NamedTuple):
    """The hidden parts of one text."""

    marks: list[Mark]
    removals: list[Replacement]  # these remove every hidden part except the marked passages
    expansion: int  # how many characters reference links copy from their definitions


@cached
def find(text: str) -> Hidden:
    """Return the hidden parts of a whole file. In a `VaultText`, `%%comments%%` count too."""
    may_hide = "%%" in text or "]:" in text or _HIDING_TAG.search(text)
    return _parsed_for_hidden(text) if may_hide else Hidden([], [], 0)


@stored
def _parsed_for_hidden(text: str) -> Hidden:
    parsed = Parsed(text)
    return Hidden(list(parsed.marks()), sorted(parsed.removals()), parsed.expansion)


def passages_at(text: str, lines: Collection[int]) -> frozenset[int]:
    """Return the numbers of all lines that marks on the given lines would withhold."""
    scopes = {scope for line in lines for scope in _scopes(text).of(line)}
    return frozenset(lines).union(*scopes)


def always_withheld(text: str) -> frozenset[int]:
    """Return the line numbers of the passages whose marks name no source file."""
    return passages_at(text, [mark.line for mark in find(text).marks if mark.source is None])


def passage_at(text: str, line: int) -> str:
    """Return the text that a mark on this line would withhold."""
    scopes = _scopes(text)
    return "\n".join(scopes.lines[number] for scope in scopes.of(line) for number in scope)


@cached
def _scopes(text: str) -> Scopes:
    return Parsed(text).scopes()


@cached
def visible(text: str, withheld: frozenset[int], keeps: re.Pattern[str] | None) -> str:
    """Return the text without its hidden parts and `withheld` lines, preserving line numbers.

    Tools' block delimiters and stamps are kept, and so are comments that match `keeps`. A marked
    passage is removed only if its lines are in `withheld`.
    """
    kept = (stamps.COMMENT, keeps) if keeps else (stamps.COMMENT,)
    removals = [
        removal
        for removal in find(text).removals
        if not any(one.fullmatch(text[removal.start : removal.end].lstrip(" ")) for one in kept)
    ]
    if not (removals or withheld):
        return text
    shown = without_lines(
        in_dialect_of(text, spliced(text, _without_overlaps(text, removals))), withheld
    )
    # Repeat, since the removed text may have been the only use of a footnote or a definition.
    return visible(shown, frozenset(), keeps) if "]:" in shown and shown != text else shown


def without_all_marked(text: str, keeps: re.Pattern[str] | None = None) -> str:
    """Return the text without its hidden parts and all marked passages, whatever their source."""
    return visible(text, passages_at(text, [mark.line for mark in find(text).marks]), keeps)


def of_value(text: str) -> str:
    """Remove all hidden parts from a string that is not a whole file, such as a JSON field."""
    if "<" not in text and "]:" not in text:
        return text
    text = f"\n{EMPTY_COMMENT}\n{text}"  # so a leading `---` is not read as front matter
    return without_all_marked(text).split("\n", 2)[2]


def without_lines(text: str, numbers: Collection[int]) -> str:
    """Return the text with these lines made blank, except for the delimiters of tools' blocks."""
    lines = text.split("\n")
    for number in sorted(numbers):
        if not blocks.is_delimiter(lines[number]):
            # An empty line would end the table.
            is_in_table = number and all(map(tables.raw_cells, lines[number - 1 : number + 1]))
            lines[number] = "| |" if is_in_table else ""
    return in_dialect_of(text, "\n".join(lines))


def _without_overlaps(text: str, removals: Iterable[Replacement]) -> Iterator[Replacement]:
    """Yield the sorted removals, trimming or dropping any that overlap an earlier one."""
    done = 0
    for start, end, rest in removals:
        if start >= done:
            yield Replacement(start, end, rest)
        elif end > done:
            yield Replacement(done, end, "\n" * text.count("\n", done, end))
        done = max(done, end)
