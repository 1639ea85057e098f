"""Reading an existing knowledge map: its items, and how far someone has curated it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.systems.atl.links import links_on
from learnsite.systems.atl.map_form import DASH, MARKERS, file_name, is_topics_heading
from learnsite.text import blocks
from learnsite.text.outline import Outline

Order = Callable[[str], str]

# Agents sort by eye. With or without the extension and letter case, it is no order of their own.
_ORDERS: tuple[Order, ...] = (
    file_name,
    lambda path: file_name(path).lower(),
    lambda path: file_name(path).lower()[: -len(".md")],
)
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
_WIKI_PAGE = re.compile(r"(\.atl|\.claude)/wiki/.+\.(md|markdown)", re.IGNORECASE)
_GROUP_HEADING = re.compile(r"\s*(#{3,6}\s|\*\*[^*]+\*\*:?\s*$)")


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


@dataclass(frozen=True)
class Map:
    outline: Outline  # of the whole file
    inside: range  # the lines between the markers
    items: list[Item]  # those that lead to a wiki page
    order: Order | None  # None if they are in an order of someone's own
    is_blank: bool
    is_grouped: bool
    has_other_links: bool

    @property
    def is_curated(self) -> bool:
        """Whether someone has arranged it. Its summaries are then their words, and stay."""
        if self.order is None or self.is_grouped or self.has_other_links:
            return True
        return any(item.is_row for item in self.items)


@cached
def read_map(text: str) -> Map | None:
    """Return the map in a file, if it has one. This raises Refusal if its markers are broken."""
    outline = Outline(text)
    block = blocks.find(outline, MARKERS)
    if block is None:
        return None
    inside = range(block.begin + 1, block.end)
    linked = list(_items(outline, inside))
    items = [item for item in linked if _WIKI_PAGE.fullmatch(item.path)]
    paths = [item.path for item in items]
    prose = (line for _, line in outline.prose(inside.start, inside.stop))
    return Map(
        outline=outline,
        inside=inside,
        items=items,
        order=next((order for order in _ORDERS if paths == sorted(paths, key=order)), None),
        is_blank=not outline.text(inside.start, inside.stop).strip(),
        is_grouped=any(map(_is_group_heading, prose)),
        has_other_links=len(linked) > len(items),
    )


def _is_group_heading(line: str) -> bool:
    return bool(_GROUP_HEADING.match(line)) and not is_topics_heading(line)


def _items(outline: Outline, inside: range) -> Iterator[Item]:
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


@cached  # when one page changes, all other lines of the map stay the same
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
