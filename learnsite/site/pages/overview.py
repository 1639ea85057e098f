"""The front page, which orients a newcomer, and says what is decided, under way, new or waiting."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from learnsite.catalog import tickets
from learnsite.model.details import LedgerPeriod, Stage, Ticket
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output, Page, index_file
from learnsite.site.pages import timeline
from learnsite.site.parts.listings import newest_first
from learnsite.site.parts.starting_points import StartingPoints
from learnsite.site.urls import RelativeLinks

_LIST_LENGTH = 6  # in each list
_DECISIONS = 4


class _SectionLink(NamedTuple):
    section: str
    href: str
    size: str  # in words, such as "3 tickets"


def outputs(site: Context) -> Iterator[Output]:
    if "" not in site.taken:  # the user has no home page
        yield _page(site, "")
    yield _page(site, site.pages["overview"])


def _page(site: Context, folder: str) -> Page:
    return Page(index_file(folder), "Overview", partial(_html, site, folder), "overview")


def _html(site: Context, folder: str) -> str:
    here = site.here(folder)
    if not (site.catalog.entries or site.settings.members):
        return site.render(
            "empty",
            here,
            places=site.catalog.places,
            folders=site.options.folders,
            layouts_line=site.options.line_enabling(site.catalog.unread_layouts),
        )
    faults = None
    if site.shows("health") and site.catalog.entries:
        faults = Counter(problem.severity for problem in site.findings)
    under_way = newest_first(filter(_is_under_way, site.by_section.get("tickets", ())))
    news = (entry for entry in site.catalog.entries if is_news(entry) and not _is_under_way(entry))
    points = StartingPoints(site)
    return site.render(
        "overview",
        here,
        about=points.readme(),
        layers=_layers(site, here),
        cards=points.cards(),
        decisions=points.decisions(_DECISIONS),
        under_way=under_way,
        newest=points.newest(news, _LIST_LENGTH),
        waiting=site.waiting if site.shows("review") else [],
        most_linked=points.most_linked(_LIST_LENGTH),
        faults=faults,
        has_timeline=timeline.is_shown(site),
    )


def _layers(site: Context, here: RelativeLinks) -> dict[str, list[_SectionLink]]:
    """Return the links to the sections of each layer. Copies and translations are not counted."""
    layers: dict[str, list[_SectionLink]] = {layer: [] for layer in labels.LAYERS}
    for section, entries in site.by_section.items():
        href = here.page(site.pages[section])
        by_layer: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry not in site.catalog.copies:
                by_layer[labels.layer(entry)].append(entry)
        for layer, counted in by_layer.items():
            query = f"?layer={layer}" if len(by_layer) > 1 else ""
            layers[layer].append(_SectionLink(section, href + query, labels.amount(counted)))
    return {layer: links for layer, links in layers.items() if links}


def is_news(entry: Entry) -> bool:
    """Return whether an entry is worth telling of when it is new."""
    kind = KINDS[entry.kind]
    if kind.is_attachment or kind.is_secondary or isinstance(entry.details, LedgerPeriod):
        return False
    is_only_imports = entry.kind == "instruction" and not entry.summary
    return entry.kind != "reference" and not is_only_imports


def _is_under_way(entry: Entry) -> bool:
    if not isinstance(entry.details, Ticket):
        return False
    stage = tickets.stage(entry)
    is_begun = entry.details.progress is not None and entry.details.progress.done > 0
    return stage is Stage.UNDER_WAY or (stage is Stage.OPEN and is_begun)
