"""The items of an index: list items and table rows that start with a link."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text import wrapping
from learnsite.text.index_links import links_on
from learnsite.text.outline import Outline

DASH = " — "

_BEFORE_LINK = re.compile(
    r"(?P<bullet>\s*(?:[-*+]|\d+[.)])\s+|\s*\|\s*)"  # of a list item or a table row
    r"[^\[]{0,4}"  # an ornament, or the start of emphasis
)
_AFTER_LINK = re.compile(
    r"\**"  # the end of emphasis
    r"(?:\s*(?:\([^()]*\)|[^\w\s—–:|-]+)(?=\s*[—–:-]|$))?"  # a remark, such as `(read first)`
    r"(?P<dash>\s*[—–:-]+\s*|\s*)"
    r"(?P<text>.*)"
)


class FirstLine(NamedTuple):
    """The parts of an item's first line."""

    path: str
    bullet: str
    head: str  # the link, with any ornament and remark
    dash: str  # as typed, or the usual one if it has none
    text: str


class Item(NamedTuple):
    """A list item or a table row that starts with a link, with the lines that it wraps over."""

    start: int
    end: int
    first: FirstLine

    @property
    def path(self) -> str:
        return self.first.path

    @property
    def is_row(self) -> bool:
        return "|" in self.first.bullet


def items_in(outline: Outline, inside: range) -> Iterator[Item]:
    """Yield the items that start on these lines."""
    for before, token in pairwise(outline.tokens):
        is_listed = before.type == "list_item_open" and token.type == "paragraph_open"
        if not (is_listed or token.type == "tr_open") or not token.map:
            continue
        start, limit = token.map
        first = _first_line(outline.lines[start]) if start in inside else None
        if first is None:
            continue
        end = start + 1
        while end < limit and outline.lines[end][:1].isspace():
            end += 1
        yield Item(start, end, first)


@cached  # when one page changes, all other lines of an index stay the same
def _first_line(line: str) -> FirstLine | None:
    links = links_on(line)
    if not links:
        return None
    before = _BEFORE_LINK.fullmatch(line, 0, links[0].start)
    after = _AFTER_LINK.fullmatch(line, links[0].end)
    if not (before and after):
        return None
    return FirstLine(
        path=links[0].path.lstrip("/"),
        bullet=before["bullet"],
        head=line[before.end("bullet") : after.start("dash")],
        dash=after["dash"] if after["dash"].strip() else DASH,
        text=after["text"],
    )


def typed_text(lines: list[str], item: Item, end: int) -> str:
    """Return what an item says after its dash, up to this line."""
    return " ".join([item.first.text, *lines[item.start + 1 : end]])


def derived_lines(lines: list[str], item: Item, summary: str) -> range:
    """Return the lines of the item's summary. One that someone added below is not among them."""
    runs = wrapping.statements(lines, range(item.start, item.end))
    for run in runs:
        if wrapping.same_words(typed_text(lines, item, run.stop), summary):
            return range(item.start, run.stop)
    return range(item.start, runs[0].stop)
