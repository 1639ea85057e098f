"""The front page: what is here, what is new, and what waits for a person."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import CURRENT_SECTIONS, KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.listings import newest_first
from learnsite.site.page import Output, Page, index_file

_NEWEST_SHOWN = 8


def outputs(site: Context) -> Iterator[Output]:
    if "" not in site.taken:  # the user has no home page
        yield _page(site, "")
    yield _page(site, site.pages["overview"])


def _page(site: Context, folder: str) -> Page:
    return Page(index_file(folder), "Overview", partial(_html, site, folder), "overview")


def _html(site: Context, folder: str) -> str:
    here = site.here(folder)
    if not site.catalog.entries:
        return site.render(
            "empty",
            here,
            places=site.catalog.places,
            folders=site.options.folders,
            layouts_line=site.options.line_enabling(site.catalog.unread_layouts),
        )
    faults = None
    if site.shows("health"):
        faults = Counter(problem.severity for problem in site.findings)
    return site.render(
        "overview",
        here,
        layers=_layers(site),
        newest=newest_first(filter(_is_news, site.catalog.entries))[:_NEWEST_SHOWN],
        waiting=site.waiting if site.shows("review") else [],
        faults=faults,
    )


def _layers(site: Context) -> dict[str, list[tuple[str, str]]]:
    """Return the sections of each layer, with how much each holds."""
    layers: dict[str, list[tuple[str, str]]] = {}
    for section, entries in site.by_section.items():
        layer = "current" if section in CURRENT_SECTIONS else "history"
        layers.setdefault(layer, []).append((section, labels.amount(entries)))
    return layers


def _is_news(entry: Entry) -> bool:
    kind = KINDS[entry.kind]
    if kind.is_attachment or kind.is_secondary or isinstance(entry.details, LedgerPeriod):
        return False
    return bool(entry.date)
