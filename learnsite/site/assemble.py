"""The whole site, from a catalog of published entries."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from learnsite.model import Problem
from learnsite.site import (
    entry_pages,
    for_agents,
    ledger_weeks,
    list_pages,
    listings,
    overview,
    tags,
    templating,
    timeline,
    upkeep_pages,
)
from learnsite.site.context import Context
from learnsite.site.listings import Listing
from learnsite.site.page import Page, Settings
from learnsite.site.search import Record
from learnsite.workflows.health import Health
from learnsite.workflows.load import Loaded
from learnsite.workflows.records import SCHEMAS, entries_json

STYLESHEETS = (
    "assets/learnsite/theme.css",
    "assets/learnsite/pages.css",
    "assets/learnsite/related.css",
    "assets/learnsite/search.css",
)
SCRIPT = "assets/learnsite/main.js"


@dataclass
class Site:
    pages: list[Page] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # everything else, by path
    texts: dict[str, bytes] = field(default_factory=dict)  # likewise, but an engine must not take them for sources
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)  # the sources that are ours, published or not
    summary: list[str] = field(default_factory=list)  # what was found and left out, for the console


def assemble(
    loaded: Loaded, health: Health, settings: Settings, on_page: Callable[[Page], None] = lambda page: None
) -> Site:
    """The first page of each section is the one that the navigation leads to."""
    context, site = Context(loaded, health, settings), Site(claimed=loaded.catalog.claimed)
    if "" not in loaded.taken:
        site.pages.append(overview.page(context, ""))
    site.pages.append(overview.page(context, context.pages["overview"]))
    for listing in _listings(context):
        weeks = ledger_weeks.weeks(context) if listing.section == "ledger" else []
        if weeks:
            listing.header, listing.extras = "ledger-trends", {"weeks": weeks}
        site.pages += [*list_pages.pages(context, listing), *ledger_weeks.pages(context, weeks)]
    for page, records in entry_pages.pages(context):
        site.pages.append(page)
        site.records += records
        on_page(page)
    site.texts = {path: text.encode(errors="replace") for path, text in for_agents.files(context).items()}
    site.files |= {schema.name: schema.read_bytes() for schema in SCHEMAS.iterdir()}
    site.files |= context.files | context.renderer.images.files
    site.files |= {f"assets/learnsite/{asset.name}": asset.read_bytes() for asset in templating.ASSETS.iterdir()}
    site.files["catalog.json"] = json.dumps(entries_json(loaded.catalog.entries)).encode()
    site.problems = loaded.tree.options.audible([*loaded.catalog.problems, *loaded.tree.problems])
    return site


def _listings(site: Context) -> Iterator[Listing]:
    for section, entries in site.by_section.items():
        if section != "glossary":  # its terms share the section's own page
            yield listings.listing(section, entries)
    if site.shows("timeline") and (events := timeline.events(site)):
        if events[0].date:
            site.files[timeline.FEED] = timeline.feed(events, site.settings, site.pages["timeline"])
        yield timeline.listing(events)
    yield from tags.tag_listings(site)
    if site.shows("review") and (review := upkeep_pages.review(site)).rows:
        yield review
    if site.shows("health") and site.catalog.entries:
        yield upkeep_pages.health(site)
