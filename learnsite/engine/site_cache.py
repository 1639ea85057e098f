"""The last assembled site, kept in the user's cache, and used again while nothing it came from has changed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from learnsite.model import Heading, Problem
from learnsite.repo.disk import Disk
from learnsite.repo.places import cache_folder, program_stamp, store
from learnsite.repo.seen import Seen
from learnsite.site.page import Download, Output, Page, Site
from learnsite.site.search import Record

# A line of JSON about the whole; then for each part a line of JSON with its length, and its bytes; then their digest.
_FILE = "site-2.parts"  # the number is the format's version


def key(disk: Disk, *inputs: object) -> str:
    """All that a site depends on besides the files that were read, which the cache checks one by one."""
    known = (inputs, disk.git.state(), date.today(), Path.home(), program_stamp())
    return hashlib.sha256(repr(known).encode(errors="replace")).hexdigest()


def fetch(root: Path, wanted: str) -> Site | None:
    damage = (OSError, ValueError, KeyError, TypeError, OverflowError, MemoryError)
    with suppress(*damage), (cache_folder(root) / _FILE).open("rb") as stream:
        head = json.loads(first := stream.readline())
        if head["key"] != wanted or Seen(**head["seen"]).changed():
            return None
        outputs, records, digest = list[Output](), list[Record](), hashlib.sha256(first)
        for line in stream:
            kind, length, name, *fields = json.loads(line)
            if kind == "end" and name == digest.hexdigest():
                problems = [Problem(*fields) for fields in head["problems"]]
                return Site(outputs, lambda: records, problems, set(head["claimed"]), head["summary"])
            digest.update(line)
            digest.update(data := stream.read(length))
            if kind == "record":
                records.append(Record(name, data))
            else:
                outputs.append(
                    _page(name, data, *fields) if kind == "page" else Download(name, partial(bytes, data), *fields)
                )
    return None


def _page(file: str, data: bytes, title: str, section: str, description: str, headings: list[Any], source: str) -> Page:
    html = partial(data.decode, errors="surrogatepass")
    return Page(file, title, html, section, description, [Heading(*heading) for heading in headings], source)


def keep(disk: Disk, name: str, site: Site, records: list[Record]) -> None:
    def parts() -> Iterator[tuple[str, bytes, tuple[object, ...]]]:
        for p in site.pages:
            fields = (p.file, p.title, p.section, p.description, p.headings, p.source)
            yield "page", p.html.encode(errors="surrogatepass"), fields
        yield from (("download", one.content, (one.file, one.late)) for one in site.downloads)
        yield from (("record", record.document, (record.name,)) for record in records)

    def chunks() -> Iterator[bytes]:
        head = {"key": name, "seen": vars(disk.seen), "summary": site.summary, "claimed": sorted(site.claimed)}
        first = json.dumps(head | {"problems": list(map(astuple, site.problems))}).encode() + b"\n"
        digest = hashlib.sha256(first)
        yield first
        for kind, data, fields in parts():
            digest.update(chunk := json.dumps([kind, len(data), *fields]).encode() + b"\n" + data)
            yield chunk
        yield json.dumps(["end", 0, digest.hexdigest()]).encode()

    store(cache_folder(disk.root) / _FILE, chunks())
