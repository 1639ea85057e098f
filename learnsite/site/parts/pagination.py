"""Splits a listing into pages, and renders them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property, partial

from markupsafe import Markup, escape

from learnsite.site.context import Context
from learnsite.site.page import Output, Page, StaticFile
from learnsite.site.parts.listings import Listing, Row

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def outputs(site: Context, listing: Listing) -> Iterator[Output]:
    """Yield a listing's pages. The first is yielded before any row is made."""
    pager = _Pager(site, listing)
    yield pager.page(1)
    for number in pager.numbers[1:]:
        yield pager.page(number)
    if len(pager.numbers) > 1:  # the browser's filters need the rows of every page
        yield StaticFile.of_text(f"{pager.here.folder}/rows.json", pager.all_rows)


class _Pager:
    """Renders the pages of one listing. Page numbers start at 1."""

    def __init__(self, site: Context, listing: Listing) -> None:
        self._site = site
        self._listing = listing
        self._rendered: dict[int, list[tuple[str, Markup]]] = {}
        self.here = site.here(listing.folder or site.pages[listing.section])

    @property
    def numbers(self) -> range:
        return range(1, len(self._listing.pages) + 1)

    def page(self, number: int) -> Page:
        label = self._listing.label
        return Page(
            file=self._file(number),
            title=label.title if number == 1 else f"{label.title}, page {number}",
            render=partial(self._html, number),
            section=self._listing.section,
            description=label.intro,
        )

    def all_rows(self) -> str:
        """Return the HTML of every row, as a JSON list."""
        return _as_json([html for number in self.numbers for _, html in self._rows(number)])

    def _file(self, number: int) -> str:
        """Return the path of a numbered page, which cannot collide with an entry's page.

        All the pages are at the same depth, so a row's relative links work on each of them.
        """
        folder = self.here.folder
        if number == 1:
            return f"{folder}/index.html"
        if self._site.settings.exporting:
            return f"{folder}~{number}/index.html"
        return f"{folder}/page-{number}.html"

    @cached_property
    def _links(self) -> list[str]:
        return [self.here.file(self._file(number)) for number in self.numbers]

    def _html(self, number: int) -> str:
        return self._site.render(
            "list",
            self.here,
            listing=self._listing,
            rows=self._rows(number),
            number=number,
            links=self._links,
        )

    def _rows(self, number: int) -> list[tuple[str, Markup]]:
        """Return the heading and the HTML of each row on a page."""
        if number not in self._rendered:
            rows = self._listing.pages[number - 1]
            self._rendered[number] = [(row.group, self._row_html(row)) for row in rows]
        return self._rendered[number]

    def _row_html(self, row: Row) -> Markup:
        facets = escape(_as_json({name: values for name, values in row.facets.items() if values}))
        data = Markup(f' data-row="{facets}" data-group="{escape(row.group)}"')
        template = f"rows/{row.layout or self._listing.layout}"
        columns = self._listing.columns
        html = self._site.render(
            template, self.here, entry=row.entry, item=row.item, data=data, columns=columns
        )
        return Markup(html)
