"""What stands below a note: its trail, what links to it, and a graph of its neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from learnsite.catalog.addresses import free_page
from learnsite.catalog.trail import Step
from learnsite.model.catalog import Link
from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.inline import title_text
from learnsite.site.listings import Listing, Row
from learnsite.text.words import shorten

FOLDER = "related"  # of the lists that are too long for their pages

_ON_THE_PAGE = 60  # steps, and links; the rest are on a list of their own
_NODES_A_SIDE = 6
_ROW_HEIGHT = 30
_LABEL_LENGTH = 28
_LEFT = -1
_RIGHT = 1


@dataclass(frozen=True)
class Node:
    entry: Entry
    label: str
    side: int  # _LEFT if it links here, _RIGHT if it is linked from here
    y: int


@dataclass(frozen=True)
class Related:
    steps: list[Step]
    links: list[Link]
    nodes: list[Node]
    height: int  # of the graph
    overflow: Listing | None  # all the steps and links, if the page has only some

    def __bool__(self) -> bool:
        return bool(self.steps or self.links or self.nodes)


def of(site: Context, entry: Entry) -> Related:
    """Return what stands below one entry."""
    steps = site.trails.of(entry)
    incoming = sorted(site.catalog.incoming.get(entry, ()), key=lambda link: link.origin.layer)
    targets = [link.target for link in site.catalog.outgoing[entry][:_NODES_A_SIDE]]
    # Twice as many are enough to fill the side, even if every target is among them.
    candidates = (link.origin for link in incoming[: 2 * _NODES_A_SIDE])
    origins = [origin for origin in candidates if origin not in targets][:_NODES_A_SIDE]
    height = _ROW_HEIGHT * max(len(origins), len(targets), 1)
    is_too_long = max(len(steps), len(incoming)) > _ON_THE_PAGE
    return Related(
        steps=steps[-_ON_THE_PAGE:],
        links=incoming[:_ON_THE_PAGE],
        nodes=_column(origins, _LEFT, height) + _column(targets, _RIGHT, height),
        height=height,
        overflow=_overflow(site, entry, steps, incoming) if is_too_long else None,
    )


def of_topic(site: Context, page: str) -> Related:
    """Return what stands below the entries that share a page, which is only a trail."""
    steps = site.trails.of(page)[-_ON_THE_PAGE:]
    return Related(steps=steps, links=[], nodes=[], height=0, overflow=None)


def _column(entries: list[Entry], side: int, height: int) -> list[Node]:
    """Return the nodes of one side, centred in the graph's height."""
    top = (height - _ROW_HEIGHT * (len(entries) - 1)) // 2
    return [
        Node(entry, shorten(title_text(entry.title), _LABEL_LENGTH), side, top + _ROW_HEIGHT * row)
        for row, entry in enumerate(entries)
    ]


def _overflow(site: Context, entry: Entry, steps: list[Step], links: list[Link]) -> Listing:
    folder = f"{FOLDER}/{entry.page}/{entry.anchor}".rstrip("/")
    title = f"Around {title_text(entry.title)}"
    return Listing(
        section=entry.section,
        make_rows=partial(_overflow_rows, steps, links),
        layout="step",
        folder=free_page(folder, entry.source, site.taken),
        titled=labels.Label(title, "Its whole trail, and everything that links to it."),
    )


def _overflow_rows(steps: list[Step], links: list[Link]) -> Iterator[Row]:
    for step in steps:
        yield Row(step.entry, "Trail", item=step)
    for link in links:
        step = Step(link.origin.date, link.origin, context=link.context)
        yield Row(link.origin, "Linked from", item=step)
