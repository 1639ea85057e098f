"""The related content below a note: its trail (history), its backlinks, and a link graph."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from learnsite.catalog.addresses import free_page
from learnsite.catalog.past.trail import Step
from learnsite.model.catalog import Link
from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.parts.listings import Listing, Row
from learnsite.site.render.inline import title_text

FOLDER = "related"  # holds the lists that are too long for a note's own page

_MAX_ON_PAGE = 60  # trail steps, and also backlinks; a separate list page has them all
_NODES_PER_SIDE = 6


@dataclass(frozen=True)
class Side:
    """One side of the link graph: the entries that are drawn, and how many more there are."""

    entries: list[Entry]
    left_out: int

    @classmethod
    def of(cls, entries: list[Entry]) -> Side:
        return cls(entries[:_NODES_PER_SIDE], max(0, len(entries) - _NODES_PER_SIDE))


@dataclass(frozen=True)
class Graph:
    centre: Entry
    origins: Side  # the entries that link to the centre
    targets: Side  # the entries that the centre links to


@dataclass(frozen=True)
class Related:
    steps: list[Step]
    links: list[Link]
    graph: Graph | None
    overflow: Listing | None  # all the steps and links, if the page has only some

    def __bool__(self) -> bool:
        return bool(self.steps or self.links or self.graph)


def of(site: Context, entry: Entry) -> Related:
    """Return the related content of one entry."""
    steps = site.trails.of(entry)
    incoming = sorted(site.catalog.incoming.get(entry, ()), key=lambda link: link.origin.layer)
    origins = [link.origin for link in incoming]
    targets = [link.target for link in site.catalog.outgoing[entry]]
    is_too_long = max(len(steps), len(incoming)) > _MAX_ON_PAGE
    return Related(
        steps=steps[-_MAX_ON_PAGE:],
        links=incoming[:_MAX_ON_PAGE],
        graph=Graph(entry, Side.of(origins), Side.of(targets)) if origins or targets else None,
        overflow=_overflow(site, entry, steps, incoming) if is_too_long else None,
    )


def of_topic(site: Context, page: str) -> Related:
    """Return the related content of a page that several entries share, which is only a trail."""
    return Related(site.trails.of(page)[-_MAX_ON_PAGE:], links=[], graph=None, overflow=None)


def _overflow(site: Context, entry: Entry, steps: list[Step], links: list[Link]) -> Listing:
    folder = f"{FOLDER}/{entry.page}/{entry.anchor}".rstrip("/")
    title = f"Around {title_text(entry.title)}"
    return Listing(
        section=entry.section,
        make_rows=partial(_overflow_rows, steps, links),
        layout="step",
        folder=free_page(folder, entry.source, site.taken),
        custom_label=labels.Label(title, "Its whole trail, and everything that links to it."),
    )


def _overflow_rows(steps: list[Step], links: list[Link]) -> Iterator[Row]:
    for step in steps:
        yield Row(step.entry, "Trail", item=step)
    for link in links:
        step = Step(link.origin.date, link.origin, context=link.context)
        yield Row(link.origin, "Linked from", item=step)
