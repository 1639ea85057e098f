"""Reading an existing knowledge map: its items, and how far someone has curated it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from learnsite.cache import cached
from learnsite.systems.atl.map_form import MARKERS, file_name, is_topics_heading
from learnsite.text import blocks
from learnsite.text.index_items import Item, items_in
from learnsite.text.outline import Outline

Order = Callable[[str], str]

# Agents sort by eye. With or without the extension and letter case, it is no order of their own.
_ORDERS: tuple[Order, ...] = (
    file_name,
    lambda path: file_name(path).lower(),
    lambda path: file_name(path).lower()[: -len(".md")],
)
_WIKI_PAGE = re.compile(r"(\.atl|\.claude)/wiki/.+\.(md|markdown)", re.IGNORECASE)
_GROUP_HEADING = re.compile(r"\s*(#{3,6}\s|\*\*[^*]+\*\*:?\s*$)")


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
    linked = list(items_in(outline, inside))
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
