"""The front page: what the project is, where to start, and what is new, under way or waiting."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from heapq import nlargest

from learnsite.model.details import LedgerPeriod, Ticket
from learnsite.model.entry import Entry
from learnsite.model.kinds import CURRENT_SECTIONS, KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output, Page, index_file
from learnsite.site.pages import timeline
from learnsite.site.parts import tickets
from learnsite.site.parts.commit_changes import is_changelog
from learnsite.site.parts.listings import newest_first

_LIST_LENGTH = 6  # in each list
_READMES = ("readme.md", "readme.markdown")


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
        about=_readme(site),
        start=_where_to_start(site),
        layers=_layers(site),
        newest=newest_first(filter(_is_news, site.catalog.entries))[:_LIST_LENGTH],
        under_way=newest_first(filter(_is_under_way, site.by_section.get("tickets", ()))),
        waiting=site.waiting if site.shows("review") else [],
        faults=faults,
        has_timeline=timeline.is_shown(site),
    )


def _readme(site: Context) -> Entry | None:
    """Return the README's entry, or None if it is missing, unpublished or has no summary."""
    readmes = (entry for entry in site.catalog.entries if entry.source.lower() in _READMES)
    return next((entry for entry in readmes if entry.whole_file and entry.summary), None)


def _where_to_start(site: Context) -> list[tuple[Entry, int]]:
    """Return the current entries with the most incoming links, each with its link count.

    Ties go to the entry with more members, so such entries fill the list when few are linked.
    """
    incoming, members = site.catalog.incoming, site.members

    def weight(entry: Entry) -> tuple[int, int]:
        # An instruction file's index links to every note, so its links do not count.
        links = sum(link.origin.kind != "instruction" for link in incoming.get(entry, ()))
        return links, len(members.get(entry, ()))

    candidates = (entry for entry in site.catalog.entries if entry in incoming or entry in members)
    weights = {
        entry: weight(entry)
        for entry in candidates
        if entry.layer == "current" and not is_changelog(entry)
    }
    best = nlargest(_LIST_LENGTH, weights, key=weights.__getitem__)
    return [(entry, weights[entry][0]) for entry in best if any(weights[entry])]


def _layers(site: Context) -> dict[str, list[tuple[str, str]]]:
    """Return the sections of each layer, each with its size in words, such as "3 tickets"."""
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


def _is_under_way(entry: Entry) -> bool:
    if not isinstance(entry.details, Ticket):
        return False
    stage = tickets.stage(entry)
    is_begun = entry.details.progress is not None and entry.details.progress.done > 0
    return stage is tickets.Stage.UNDER_WAY or (stage is tickets.Stage.OPEN and is_begun)
