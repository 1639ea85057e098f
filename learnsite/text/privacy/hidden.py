"""Taking out of a note what it hides from its readers.

That is its comments, its hidden HTML, the footnotes and link definitions that nothing uses, and the
passages with a private mark.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text.editing import blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.vault_dialect import in_dialect_of
from learnsite.text.privacy.parsed import EMPTY_COMMENT, Mark, Parsed
from learnsite.text.privacy.scope import Scopes
from learnsite.text.words import Replacement, spliced

_MAY_HIDE = re.compile(r"<(?:!--|[A-Za-z][^<>]{0,2000}(?i:hidden|display))|%%|\]:")


class Hidden(NamedTuple):
    """What one text hides."""

    marks: list[Mark]
    removals: list[Replacement]  # of all but the marked passages
    expansion: int  # how many characters its reference links repeat


@cached
def find(text: str) -> Hidden:
    """Return what a whole file hides. A `VaultText` has Obsidian's comments too."""
    if not _MAY_HIDE.search(text):
        return Hidden([], [], 0)
    parsed = Parsed(text)
    return Hidden(list(parsed.marks()), sorted(parsed.removals()), parsed.expansion)


def passages_at(text: str, lines: Collection[int]) -> frozenset[int]:
    """Return every line that marks on these lines would withhold."""
    scopes = {scope for line in lines for scope in _scopes(text).of(line)}
    return frozenset(lines).union(*scopes)


def always_withheld(text: str) -> frozenset[int]:
    """Return the lines of the passages whose marks name no source."""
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
    """Return a file without what it hides, and without these lines. The others keep their numbers.

    The delimiters of tools' blocks stay, and so do the comments that `keeps` matches.
    """
    removals = [
        removal
        for removal in find(text).removals
        if not (keeps and keeps.fullmatch(text, removal.start, removal.end))
    ]
    if not (removals or withheld):
        return text
    shown = without_lines(in_dialect_of(text, spliced(text, _apart(text, removals))), withheld)
    # A footnote or a definition may have been used only by what is gone now.
    return visible(shown, frozenset(), keeps) if "]:" in shown and shown != text else shown


def without_all_marked(text: str, keeps: re.Pattern[str] | None = None) -> str:
    """Return a file without what it hides, and without each marked passage, whatever its source."""
    return visible(text, passages_at(text, [mark.line for mark in find(text).marks]), keeps)


def of_value(text: str) -> str:
    """Return what may be shown of a value that is not a file, such as a field of some JSON."""
    if "<" not in text and "]:" not in text:
        return text
    text = f"\n{EMPTY_COMMENT}\n{text}"  # or a rule at its start would be front matter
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


def _apart(text: str, removals: Iterable[Replacement]) -> Iterator[Replacement]:
    """Yield sorted removals so that none overlaps an earlier one."""
    done = 0
    for start, end, rest in removals:
        if start >= done:
            yield Replacement(start, end, rest)
        elif end > done:
            yield Replacement(done, end, "\n" * text.count("\n", done, end))
        done = max(done, end)
