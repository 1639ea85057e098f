"""The whole site, from a catalog of published entries."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property, partial

from learnsite.cache import ahead
from learnsite.catalog.records import entries_json
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.schemas import FOLDER as SCHEMAS
from learnsite.site import (
    entry_pages,
    for_agents,
    images,
    ledger_weeks,
    list_pages,
    listings,
    overview,
    search_records,
    tags,
    templating,
    timeline,
    upkeep_pages,
)
from learnsite.site.context import Context
from learnsite.site.highlight import code_html
from learnsite.site.listings import Listing
from learnsite.site.page import FEED, Download, Output, Settings, Site
from learnsite.site.search import Record
from learnsite.source.options import Options
from learnsite.source.protocol import Source
from learnsite.text.document import Code, parse


class Assembly:
    """Nothing is worked out before it is asked for, so one page of a large site comes at once."""

    def __init__(
        self, catalog: Catalog, options: Options, settings: Settings, source: Source
    ) -> None:
        """Only images are read from the source."""
        self.catalog = catalog
        self._site = Context(catalog, options, settings, images.Images(catalog, options, source))
        self._known: dict[str, Output] = {}
        self._unlisted = self._outputs()

    def whole(self) -> Site:
        self._list_until(None)
        site = self._site
        audible = site.options.without_ignored(
            [*site.catalog.problems, *site.renderer.images.problems()]
        )
        claimed = set(site.catalog.claimed)
        shown = {entry.source for entry in site.catalog.entries} | site.catalog.indexes.keys()
        return Site(list(self._known.values()), audible, claimed, withheld=claimed - shown)

    def find(self, file: str) -> Output | None:
        folder = file.rpartition("/")[0]
        if folder == images.FOLDER:
            near: Iterator[Output] = iter(self._site.renderer.images.downloads())
        else:
            near = (
                self._of_entries(entries)
                if (entries := self._site.by_page.get(folder.casefold()))
                else iter(())
            )
        found = next((output for output in near if output.file == file), None)
        return found or self._list_until(file)

    def _list_until(self, file: str | None) -> Output | None:
        try:
            while file not in self._known and (output := next(self._unlisted, None)):
                self._known[output.file] = output
        except Exception:
            self._unlisted = self._outputs()  # or the rest would count as absent
            raise
        return self._known.get(file or "")

    def highlight_ahead(self) -> None:
        """Let other cores start on the code blocks."""
        for entry in self.catalog.entries:
            for slot in parse(entry.body).slots:
                if isinstance(slot, Code):
                    ahead(code_html, slot)

    def records(self) -> list[Record]:
        return [search_records.record(self._site, entry) for entry in self._site.catalog.entries]

    def outline(self) -> tuple[object, ...]:
        """What every page of the theme shows of the site: its sections, and whether it has a feed."""
        site = self._site
        return (
            list(site.by_section),
            bool(site.tags),
            bool(site.waiting),
            bool(self._events),
            self._has_feed,
        )

    def names(self) -> list[object]:
        """What the user's own pages and navigation can tell of ours."""
        site = self._site
        entries = [
            (entry.page, entry.title, entry.group, entry.source) for entry in site.catalog.entries
        ]
        return [entries, list(site.tags), self.catalog.own_pages]

    @cached_property
    def _events(self) -> list[Entry]:
        return timeline.events(self._site) if self._site.shows("timeline") else []

    @property
    def _has_feed(self) -> bool:
        return bool(self._events and self._events[0].date)

    def _outputs(self) -> Iterator[Output]:
        """What is cheap to list comes first. The first page of each section is the one that the navigation leads to."""
        site = self._site
        yield from (
            Download(f"assets/learnsite/{file.name}", file.read_bytes)
            for file in templating.ASSETS.iterdir()
        )
        yield from (Download(file.name, file.read_bytes) for file in SCHEMAS.glob("*.json"))
        yield Download(
            "catalog.json",
            lambda: json.dumps(entries_json(site.catalog, site.catalog.entries)).encode(),
        )
        yield from for_agents.indexes(site)
        if self._has_feed:
            yield Download(
                FEED, partial(timeline.feed, self._events, site.settings, site.pages["timeline"])
            )
        if "" not in site.taken:
            yield overview.page(site, "")
        yield overview.page(site, site.pages["overview"])
        for listing in self._listings():
            weeks = ledger_weeks.weeks(site) if listing.section == "ledger" else []
            if weeks:
                listing.header, listing.extras = "ledger-trends", {"weeks": weeks}
            yield from list_pages.outputs(site, listing)
            yield from (ledger_weeks.page(site, week) for week in weeks)
        for entries in site.by_page.values():
            yield from self._of_entries(entries)
        yield from site.renderer.images.downloads()

    def _of_entries(self, entries: list[Entry]) -> Iterator[Output]:
        yield from entry_pages.outputs(self._site, entries)
        if self._site.settings.markdown_copies:
            yield for_agents.copy(self._site, entries)

    def _listings(self) -> Iterator[Listing]:
        site = self._site
        for section, entries in site.by_section.items():
            if section != "glossary":  # its terms share the section's own page
                yield listings.listing(section, entries)
        if self._events:
            yield timeline.listing(self._events)
        yield from tags.tag_listings(site)
        if site.shows("review") and (review := upkeep_pages.review(site)).rows:
            yield review
        if site.shows("health") and site.catalog.entries:
            yield upkeep_pages.health(site)
