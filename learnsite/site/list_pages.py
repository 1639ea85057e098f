"""A listing as pages of a hundred rows."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache, partial

from markupsafe import Markup, escape

from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row
from learnsite.site.page import Download, Output, Page
from learnsite.site.urls import Here

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def _file(site: Context, folder: str, number: int) -> str:
    """Every page of a list lies equally deep, so that its rows' links hold on all of them, and none is an entry's."""
    if number == 1:
        return f"{folder}/index.html"
    return (
        f"{folder}~{number}/index.html"
        if site.settings.exporting
        else f"{folder}/page-{number}.html"
    )


def outputs(site: Context, listing: Listing) -> Iterator[Output]:
    """A list of several pages also gets a file of all its rows, for the filters to work on."""
    folder, label, chunks = (
        listing.folder or site.pages[listing.section],
        listing.label,
        listing.pages,
    )
    here = site.here(folder)
    files = [_file(site, folder, number) for number in range(1, len(chunks) + 1)]
    links = list(map(here.file, files))

    @cache
    def rows(number: int) -> list[tuple[str, Markup]]:
        return [(row.group, _row(site, listing, row, here)) for row in chunks[number - 1]]

    def render(number: int) -> str:
        return site.render(
            "list", here, listing=listing, rows=rows(number), number=number, links=links
        )

    def all_rows() -> str:
        return _as_json([html for index in range(len(chunks)) for _, html in rows(index + 1)])

    for number, file in enumerate(files, 1):
        title = label.title if number == 1 else f"{label.title}, page {number}"
        yield Page(file, title, partial(render, number), listing.section, label.intro)
    if len(files) > 1:
        yield Download.of_text(f"{folder}/rows.json", all_rows)


def _row(site: Context, listing: Listing, row: Row, here: Here) -> Markup:
    data = Markup(f' data-row="{escape(_as_json(row.facets))}" data-group="{escape(row.group)}"')
    return Markup(
        site.render(f"rows/{listing.layout}", here, entry=row.entry, item=row.item, data=data)
    )
