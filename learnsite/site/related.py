"""What stands below a note: its trail, what links to it, and a graph of its neighbours."""

from __future__ import annotations

from dataclasses import dataclass

from learnsite.catalog.addresses import free_page
from learnsite.catalog.trail import Step
from learnsite.model.catalog import Link
from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row
from learnsite.site.markup import title_text
from learnsite.text.words import shorten

_ON_THE_PAGE = 60  # steps, and links; the rest are on a list of their own
_SIDE, _ROW_HEIGHT = 6, 30


@dataclass(frozen=True)
class Node:
    entry: Entry
    label: str
    side: int  # -1 links here, 1 is linked from here
    y: int


@dataclass(frozen=True)
class Related:
    steps: list[Step]
    links: list[Link]
    nodes: list[Node]
    height: int
    overflow: Listing | None

    def __bool__(self) -> bool:
        return bool(self.steps or self.links or self.nodes)


def of(site: Context, entry: Entry) -> Related:
    steps = site.trails.of(entry)
    incoming = sorted(site.catalog.incoming.get(entry, []), key=lambda link: link.origin.layer)
    targets = [link.target for link in site.catalog.outgoing[entry][:_SIDE]]
    sources = [link.origin for link in incoming[: 2 * _SIDE] if link.origin not in targets][:_SIDE]
    height = _ROW_HEIGHT * max(len(sources), len(targets), 1)
    nodes = [
        Node(
            other,
            shorten(title_text(other.title), 28),
            side,
            (height - _ROW_HEIGHT * (len(column) - 1)) // 2 + _ROW_HEIGHT * row,
        )
        for side, column in ((-1, sources), (1, targets))
        for row, other in enumerate(column)
    ]
    overflow = (
        _everything(site, entry, steps, incoming)
        if max(len(steps), len(incoming)) > _ON_THE_PAGE
        else None
    )
    return Related(steps[-_ON_THE_PAGE:], incoming[:_ON_THE_PAGE], nodes, height, overflow)


def of_topic(site: Context, page: str) -> Related:
    return Related(site.trails.of(page)[-_ON_THE_PAGE:], [], [], 0, None)


def _everything(site: Context, entry: Entry, steps: list[Step], links: list[Link]) -> Listing:
    rows = [Row(step.entry, "Trail", item=step) for step in steps]
    rows += [
        Row(
            link.origin, "Linked from", item=Step(link.origin.date, link.origin, None, link.context)
        )
        for link in links
    ]
    label = labels.Label(
        f"Around {title_text(entry.title)}", "Its whole trail, and everything that links to it."
    )
    folder = free_page(f"related/{entry.page}/{entry.anchor}".rstrip("/"), entry.source, site.taken)
    return Listing(entry.section, rows, "step", folder=folder, titled=label)
