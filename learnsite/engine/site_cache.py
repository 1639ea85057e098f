"""The last assembled site, kept in the user's cache, and used again while nothing it came from has changed."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from datetime import date
from functools import partial
from pathlib import Path

from learnsite.model import Heading, Problem
from learnsite.repo.disk import Disk
from learnsite.repo.places import cache_folder, program_stamp, store, store_json, stored_json
from learnsite.repo.seen import Seen
from learnsite.site.page import Download, Page, Site
from learnsite.site.search import Record

_CONTENTS, _DATA = "site-3", "site-3.data"  # the number is the format's version


def key(disk: Disk, *inputs: object) -> str:
    """All that a site depends on besides the files that were read, which the cache checks one by one."""
    known = (inputs, disk.git_state(), date.today(), Path.home(), program_stamp())
    return hashlib.sha256(repr(known).encode(errors="replace")).hexdigest()


def exists(root: Path) -> bool:
    return os.path.isfile(cache_folder(root) / _CONTENTS)  # noqa: PTH113 (it raises nothing)


def fetch(disk: Disk, wanted: str) -> tuple[Site, list[Record]] | None:
    root = disk.root
    kept, data = stored_json(cache_folder(root) / _CONTENTS), b""
    if not kept or kept["key"] != wanted or Seen(**kept["seen"]).changed():
        return None
    if not disk.ignores.has_nested_states(kept["nested"]):
        return None
    with suppress(OSError):
        data = (cache_folder(root) / _DATA).read_bytes()
    if hashlib.sha256(data).hexdigest() != kept["digest"]:
        return None
    disk.seen.files = kept["seen"]["files"] | disk.seen.files  # for a server to watch

    def content(name: str) -> bytes:
        start, end = kept["places"][name]
        return data[start:end]

    def html(name: str) -> str:
        return content(name).decode(errors="surrogatepass")

    pages = [
        Page(file, title, partial(html, file), section, description, [Heading(*one) for one in headings], source)
        for file, title, section, description, headings, source in kept["pages"]
    ]
    downloads = [Download(file, partial(content, file), late) for file, late in kept["downloads"]]
    problems = [Problem(*fields) for fields in kept["problems"]]
    records = [Record(name, content(f"/{name}")) for name in kept["records"]]
    site = Site([*pages, *downloads], problems, set(kept["claimed"]), kept["summary"], set(kept["withheld"]))
    return site, records


class Keeper:
    """Takes a copy of each part of a site as it is made, so that the whole is never in memory."""

    def __init__(self, key: str, site: Site, records: list[Record]) -> None:
        self._site, self._key, self._records = site, key, [record.name for record in records]
        self._spool, self._digest, self._length = tempfile.TemporaryFile(), hashlib.sha256(), 0  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}
        for name, document in records:
            self._take(f"/{name}", document)
        for page in site.pages:
            page.render = partial(self._taking_html, page.file, page.render)
        for download in site.downloads:
            download.make = partial(self._taking_content, download.file, download.make)

    def _taking_html(self, name: str, render: Callable[[], str]) -> str:
        self._take(name, (html := render()).encode(errors="surrogatepass"))
        return html

    def _taking_content(self, name: str, make: Callable[[], bytes]) -> bytes:
        self._take(name, content := make())
        return content

    def _take(self, name: str, data: bytes) -> None:
        self._places[name] = (self._length, self._length + len(data))
        self._length += len(data)
        self._digest.update(data)
        with suppress(OSError):  # then the digest does not match
            self._spool.write(data)

    def store(self, disk: Disk) -> None:
        site, folder = self._site, cache_folder(disk.root)
        for output in site.outputs:
            if output.file not in self._places:  # the user's own file, or another plugin, has taken its place
                output.render() if isinstance(output, Page) else output.make()
        with suppress(OSError), self._spool as spool:
            spool.seek(0)
            store(folder / _DATA, iter(partial(spool.read, 2**20), b""))
        contents = {
            "pages": [(p.file, p.title, p.section, p.description, p.headings, p.source) for p in site.pages],
            "downloads": [(download.file, download.late) for download in site.downloads],
            "records": self._records,
            "problems": list(map(astuple, site.problems)),
            "claimed": sorted(site.claimed),
            "withheld": sorted(site.withheld),
            "summary": site.summary,
        }
        checks = {"key": self._key, "seen": vars(disk.seen), "digest": self._digest.hexdigest()}
        nested = disk.ignores.nested_states()
        store_json(folder / _CONTENTS, contents | checks | {"places": self._places, "nested": nested})
