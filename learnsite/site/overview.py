"""The front page: what is here, what is new, and what waits for a person."""

from __future__ import annotations

from collections import Counter
from functools import partial

from learnsite.model.kinds import CURRENT_SECTIONS
from learnsite.site import listings
from learnsite.site.context import Context
from learnsite.site.page import Page, index_file

_SHOWN = 8


def page(site: Context, folder: str) -> Page:
    return Page(index_file(folder), "Overview", partial(_html, site, folder), "overview")


def _html(site: Context, folder: str) -> str:
    here, entries = site.here(folder), site.catalog.entries
    if not entries:
        return site.render(
            "empty",
            here,
            places=site.catalog.places,
            folders=site.options.folders,
        )
    layers: dict[str, list[tuple[str, str]]] = {}
    for section, held in site.by_section.items():
        layer = "current" if section in CURRENT_SECTIONS else "history"
        layers.setdefault(layer, []).append((section, listings.size(section, held)))
    dated = (
        entry for entry in entries if entry.date and entry.kind not in ("ticket-doc", "ledger")
    )
    waiting = site.waiting if site.shows("review") else []
    faults = (
        Counter(problem.severity for problem in site.findings) if site.shows("health") else None
    )
    newest = listings.newest_first(dated)[:_SHOWN]
    return site.render(
        "overview", here, layers=layers, newest=newest, waiting=waiting, faults=faults
    )
