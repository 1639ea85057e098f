"""A listing as pages of a hundred rows."""

from __future__ import annotations

import json
from collections.abc import Iterator

from markupsafe import Markup

from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row
from learnsite.site.page import Page
from learnsite.site.urls import Here


def _file(site: Context, folder: str, number: int) -> str:
    """Every page of a list lies equally deep, so that its rows' links hold on all of them, and none is an entry's."""
    if number == 1:
        return f"{folder}/index.html"
    return f"{folder}~{number}/index.html" if site.settings.exporting else f"{folder}/page-{number}.html"


def pages(site: Context, listing: Listing) -> Iterator[Page]:
    """A list of several pages also gets a file of all its rows, for the filters to work on."""
    folder, label = listing.folder or site.pages[listing.section], listing.label
    here = site.here(folder)
    rendered = [[(row.group, _row(site, listing, row, here)) for row in chunk] for chunk in listing.pages]
    links = [here.file(_file(site, folder, number)) for number in range(1, len(rendered) + 1)]
    if len(rendered) > 1:
        rows = [html for chunk in rendered for _, html in chunk]
        site.files[f"{folder}/rows.json"] = json.dumps(rows, ensure_ascii=False).encode(errors="replace")
    for number, chunk in enumerate(rendered, 1):
        html = site.render("list", here, listing=listing, rows=chunk, number=number, links=links)
        title = label.title if number == 1 else f"{label.title}, page {number}"
        yield Page(_file(site, folder, number), title, html, listing.section, label.intro)


def _row(site: Context, listing: Listing, row: Row, here: Here) -> Markup:
    data = Markup(' data-row="{}" data-group="{}"').format(json.dumps(row.facets, ensure_ascii=False), row.group)
    return Markup(site.render(f"rows/{listing.layout}", here, entry=row.entry, item=row.item, data=data))
