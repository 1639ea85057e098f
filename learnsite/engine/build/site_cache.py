"""Storing the last built site in the cache, and loading it again."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from typing import Any

from learnsite.cache import Store
from learnsite.model.entry import Heading
from learnsite.model.problem import Problem
from learnsite.site.page import Page, Site, StaticFile
from learnsite.site.search.search_record import Record
from learnsite.source.observations import Observations

_CACHE_KEY = "site"
_CHUNK_BYTES = 2**20


def fetch(store: Store, inputs: object) -> tuple[Site, list[Record]] | None:
    """Return the cached site and search records, or None if absent or any input has changed."""
    stored = store.fetch(_CACHE_KEY, inputs)
    if stored is None or not Observations.from_json(stored.facts["observations"]).are_current():
        return None
    facts = stored.facts

    def content(name: str) -> bytes:
        start, end = facts["places"][name]
        return bytes(stored.data[start:end])

    def html(name: str) -> str:
        return content(name).decode(errors="surrogatepass")

    def page(file: str, headings: list[list[object]], **fields: Any) -> Page:
        parsed = list(map(Heading._make, headings))
        return Page(file=file, render=partial(html, file), headings=parsed, **fields)

    pages = [page(**fields) for fields in facts["pages"]]
    downloads = [
        StaticFile(file, partial(content, file), late) for file, late in facts["downloads"]
    ]
    site = Site(
        outputs=[*pages, *downloads],
        problems=[Problem(*fields) for fields in facts["problems"]],
        claimed=set(facts["claimed"]),
        summary=facts["summary"],
        withheld=set(facts["withheld"]),
    )
    return site, [Record(name, content(f"/{name}")) for name in facts["records"]]


class SiteRecorder:
    """Records a site for the cache.

    Each output is copied to a temporary file as it is rendered, so the site is never all in memory.
    """

    def __init__(self, site: Site, records: list[Record]) -> None:
        self._site = site
        self._records = [record.name for record in records]
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (`put` closes it)
        self._is_complete = True
        self._length = 0
        self._offsets: dict[str, tuple[int, int]] = {}
        for name, document in records:
            self._record(f"/{name}", document)
        for page in site.pages:
            page.render = partial(self._render_and_record, page.file, page.render)
        for download in site.downloads:
            download.make = partial(self._make_and_record, download.file, download.make)

    def put(self, store: Store, inputs: object, observations: Observations) -> None:
        """Render any output that the build skipped, and store the whole site in the cache."""
        site = self._site
        # The user's own file, or another plugin's, may have taken the place of a generated one.
        for page in site.pages:
            if page.file not in self._offsets:
                page.render()
        for download in site.downloads:
            if download.file not in self._offsets:
                download.make()
        facts = {
            "observations": observations.as_json(),
            "pages": [_page_fields(page) for page in site.pages],
            "downloads": [(download.file, download.late) for download in site.downloads],
            "records": self._records,
            "places": self._offsets,
            "problems": list(map(astuple, site.problems)),
            "claimed": sorted(site.claimed),
            "withheld": sorted(site.withheld),
            "summary": site.summary,
        }
        if self._is_complete:
            with self._spool as spool:
                spool.seek(0)
                store.put(_CACHE_KEY, inputs, facts, iter(partial(spool.read, _CHUNK_BYTES), b""))

    def _render_and_record(self, name: str, render: Callable[[], str]) -> str:
        html = render()
        self._record(name, html.encode(errors="surrogatepass"))
        return html

    def _make_and_record(self, name: str, make: Callable[[], bytes]) -> bytes:
        content = make()
        self._record(name, content)
        return content

    def _record(self, name: str, data: bytes) -> None:
        self._offsets[name] = (self._length, self._length + len(data))
        self._length += len(data)
        try:
            self._spool.write(data)
            self._spool.flush()
        except OSError:  # such as a full disk; the site is then not cached
            self._is_complete = False


def _page_fields(page: Page) -> dict[str, object]:
    return {name: value for name, value in vars(page).items() if name != "render"}
