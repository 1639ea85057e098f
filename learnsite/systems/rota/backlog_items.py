"""Parsing the items of a backlog file, in rota's own form and the checkbox form of its guide."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.source.note import Note
from learnsite.systems.rota import knowledge_parser
from learnsite.text.markdown.outline import Outline

# Such as `- **[B07] [P1] Title.** Text`. A finished one is struck through.
_ITEM = re.compile(
    r"""
    [-*]\s+ (?P<finished>~~)?
    \*\* \[(?P<id>[BFT]\d{2,})\] \s* (?:\[(?P<priority>\w+)\]\s*)?
    (?P<title>(?:`[^`]*`|.)*?) \*\*
    \s* (?P<text>.*)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Such as `- [x] B07: Title`, which is the form in rota's guide.
_CHECKBOX_ITEM = re.compile(
    r"[-*]\s+\[(?:(?P<finished>x)| )\]\s+(?P<id>[BFT]\d{2,}):\s*(?P<title>.*)", re.IGNORECASE
)
_FENCES = ("```", "~~~")  # only fenced code can contain an unindented line


class Item(NamedTuple):
    """One parsed backlog item."""

    id: str
    line: int
    title: str
    priority: str | None
    text: str  # the rest of its first line
    more_lines: tuple[str, ...]
    is_finished: bool  # it is struck through, ticked, or listed among the completed


@cached
def items(note: Note) -> tuple[Item, ...]:
    """Return the file's items, excluding any in code blocks."""
    return tuple(_items(note))


@cached
def mentioned_ids(text: str) -> frozenset[str]:
    """Return the id of every line that looks like an item, even in code or in private text."""
    matches = map(_match_item, text.split("\n"))
    return frozenset(match["id"].upper() for match in matches if match)


def _items(note: Note) -> Iterator[Item]:
    lines = note.text.split("\n")
    is_archive = note.stem.upper() == "ARCHIVE"
    is_under_completed = False
    for number, line in _visible_lines(note, lines):
        if line.startswith(knowledge_parser.TOPIC_MARK):
            is_under_completed = knowledge_parser.topic_name(line).lower() == "completed"
        elif match := _match_item(line):
            parts = match.groupdict()
            yield Item(
                id=parts["id"].upper(),
                line=number + 1,
                title=parts["title"].strip().removesuffix("."),
                priority=parts.get("priority"),
                text=parts.get("text", ""),
                more_lines=_indented_lines(lines, number + 1),
                is_finished=bool(parts["finished"]) or is_under_completed or is_archive,
            )


def _visible_lines(note: Note, lines: list[str]) -> Iterable[tuple[int, str]]:
    """Return the numbered lines outside code and front matter.

    Parsing a long list as Markdown is slow, so that is skipped if there is no fence or front
    matter.
    """
    has_front_matter = note.body != note.text
    if has_front_matter or any(mark in note.text for mark in _FENCES):
        return Outline(note.text).prose()
    return enumerate(lines)


def _match_item(line: str) -> re.Match[str] | None:
    return _ITEM.match(line) or _CHECKBOX_ITEM.match(line)


def _indented_lines(lines: list[str], start: int) -> tuple[str, ...]:
    """Return the consecutive indented lines from line `start`, without their indent."""
    following = (lines[number] for number in range(start, len(lines)))
    indented = takewhile(lambda line: line[:1].isspace(), following)
    return tuple(map(knowledge_parser.unindented, indented))
