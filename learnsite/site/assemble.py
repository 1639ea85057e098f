"""The whole site, from a catalog of published entries."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from learnsite.model import Problem
from learnsite.site import entry_pages, list_pages, listings, overview, templating
from learnsite.site.context import Context
from learnsite.site.page import Page, Settings
from learnsite.site.search import Record
from learnsite.workflows.load import Loaded
from learnsite.workflows.records import entries_json

STYLESHEETS = ("assets/learnsite/theme.css", "assets/learnsite/pages.css", "assets/learnsite/search.css")
SCRIPT = "assets/learnsite/main.js"


@dataclass
class Site:
    pages: list[Page] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # everything else, by path
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def assemble(loaded: Loaded, settings: Settings, on_page: Callable[[Page], None] = lambda page: None) -> Site:
    """The first page of each section is the one that the navigation leads to."""
    context, site = Context(loaded, settings), Site()
    if "" not in loaded.taken:
        site.pages.append(overview.page(context, ""))
    site.pages.append(overview.page(context, context.pages["overview"]))
    for section, entries in context.by_section.items():
        if section != "glossary":  # its terms share the section's own page
            site.pages += list_pages.pages(context, listings.listing(section, entries), site.files)
    for page, records in entry_pages.pages(context):
        site.pages.append(page)
        site.records += records
        on_page(page)
    site.files |= context.renderer.images.files
    site.files |= {f"assets/learnsite/{asset.name}": asset.read_bytes() for asset in templating.ASSETS.iterdir()}
    site.files["catalog.json"] = json.dumps(entries_json(loaded.catalog.entries)).encode()
    site.problems = loaded.tree.options.audible([*loaded.catalog.problems, *context.renderer.images.problems])
    return site
