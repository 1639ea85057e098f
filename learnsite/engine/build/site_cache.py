"""The last built site, as the cache keeps it."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from typing import Any

from learnsite.cache import Store
from learnsite.model.entry import Heading
from learnsite.model.problem import Problem
from learnsite.site.page import Download, Page, Site
from learnsite.site.search.search_record import Record
from learnsite.source.observations import Observations

_KEPT_AS = "site"
_CHUNK_BYTES = 2**20


def fetch(store: Store, inputs: object) -> tuple[Site, list[Record]] | None:
    """Return the site and its search records, if nothing that they came from has changed."""
    kept = store.fetch(_KEPT_AS, inputs)
    if kept is None or not Observations.from_json(kept.facts["observations"]).are_current():
        return None
    facts = kept.facts

    def content(name: str) -> bytes:
        start, end = facts["places"][name]
        return bytes(kept.data[start:end])

    def html(name: str) -> str:
        return content(name).decode(errors="surrogatepass")

    def page(file: str, headings: list[list[object]], **fields: Any) -> Page:
        parsed = list(map(Heading._make, headings))
        return Page(file=file, render=partial(html, file), headings=parsed, **fields)

    pages = [page(**fields) for fields in facts["pages"]]
    downloads = [Download(file, partial(content, file), late) for file, late in facts["downloads"]]
    site = Site(
        outputs=[*pages, *downloads],
        problems=[Problem(*fields) for fields in facts["problems"]],
        claimed=set(facts["claimed"]),
        summary=facts["summary"],
        withheld=set(facts["withheld"]),
    )
    return site, [Record(name, content(f"/{name}")) for name in facts["records"]]


class Keeper:
    """It takes a copy of each part of a site as it is made, so the whole is never in memory."""

    def __init__(self, site: Site, records: list[Record]) -> None:
        self._site = site
        self._records = [record.name for record in records]
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (`put` closes it)
        self._is_whole = True
        self._length = 0
        self._places: dict[str, tuple[int, int]] = {}
        for name, document in records:
            self._take(f"/{name}", document)
        for page in site.pages:
            page.render = partial(self._taking_html, page.file, page.render)
        for download in site.downloads:
            download.make = partial(self._taking_content, download.file, download.make)

    def put(self, store: Store, inputs: object, observations: Observations) -> None:
        site = self._site
        # The user's own file, or another plugin's, may have taken the place of one of ours.
        for page in site.pages:
            if page.file not in self._places:
                page.render()
        for download in site.downloads:
            if download.file not in self._places:
                download.make()
        facts = {
            "observations": observations.as_json(),
            "pages": [_described(page) for page in site.pages],
            "downloads": [(download.file, download.late) for download in site.downloads],
            "records": self._records,
            "places": self._places,
            "problems": list(map(astuple, site.problems)),
            "claimed": sorted(site.claimed),
            "withheld": sorted(site.withheld),
            "summary": site.summary,
        }
        if self._is_whole:
            with self._spool as spool:
                spool.seek(0)
                store.put(_KEPT_AS, inputs, facts, iter(partial(spool.read, _CHUNK_BYTES), b""))

    def _taking_html(self, name: str, render: Callable[[], str]) -> str:
        html = render()
        self._take(name, html.encode(errors="surrogatepass"))
        return html

    def _taking_content(self, name: str, make: Callable[[], bytes]) -> bytes:
        content = make()
        self._take(name, content)
        return content

    def _take(self, name: str, data: bytes) -> None:
        self._places[name] = (self._length, self._length + len(data))
        self._length += len(data)
        try:
            self._spool.write(data)
            self._spool.flush()
        except OSError:  # with no room for a copy, the next build is a cold one
            self._is_whole = False


def _described(page: Page) -> dict[str, object]:
    return {name: value for name, value in vars(page).items() if name != "render"}
