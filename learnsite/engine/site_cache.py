"""The last assembled site, kept as JSON in the user's cache, and used again while nothing it came from has changed."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from datetime import date
from itertools import chain
from pathlib import Path

from learnsite.model import Problem
from learnsite.repo.disk import Disk
from learnsite.repo.places import cache_folder, program_stamp, store
from learnsite.site.assemble import Site
from learnsite.site.page import Page, Settings
from learnsite.site.search import Record
from learnsite.text.document import Heading

_FILE = "site-1.ndjson"  # the number is the format's version


def key(disk: Disk, settings: Settings, *inputs: object) -> str:
    """All that a site depends on besides the files that were read, which the cache checks one by one."""
    overrides = [
        (path, path.read_bytes())
        for folder in settings.overrides
        for path in sorted(folder.glob("learnsite/**/*.html"))
    ]
    known = (settings, inputs, overrides, disk.git.state(), date.today(), Path.home(), program_stamp())
    return hashlib.sha256(repr(known).encode(errors="replace")).hexdigest()


def fetch(root: Path, wanted: str) -> Site | None:
    with suppress(OSError, ValueError, KeyError, TypeError), (cache_folder(root) / _FILE).open("rb") as stream:
        head = json.loads(first := stream.readline())
        if head["key"] != wanted or Disk.remembering(root, head["seen"]).changed():
            return None
        site, digest = Site(summary=head["summary"], claimed=set(head["claimed"])), hashlib.sha256(first)
        site.problems = [Problem(*fields) for fields in head["problems"]]
        for line in stream:
            kind, *fields = json.loads(line)
            if kind == "end":
                return site if fields == [digest.hexdigest()] else None
            digest.update(line)
            if kind == "page":
                fields[5] = [Heading(*heading) for heading in fields[5]]
                site.pages.append(Page(*fields))
            elif kind == "record":
                site.records.append(Record(*fields))
            else:
                (site.files if kind == "file" else site.texts)[fields[0]] = base64.b64decode(fields[1])
    return None


def keep(disk: Disk, name: str, site: Site) -> None:
    def lines() -> Iterator[bytes]:
        head = {"key": name, "seen": disk.seen(), "summary": site.summary, "claimed": sorted(site.claimed)}
        first = json.dumps(head | {"problems": list(map(astuple, site.problems))}).encode() + b"\n"
        digest = hashlib.sha256(first)
        yield first
        for row in chain(
            (
                ("page", p.file, p.title, p.html, p.section, p.description, list(map(_values, p.headings)), p.source)
                for p in site.pages
            ),
            (("record", *_values(record)) for record in site.records),
            (("file", path, base64.b64encode(data).decode()) for path, data in site.files.items()),
            (("text", path, base64.b64encode(data).decode()) for path, data in site.texts.items()),
        ):
            digest.update(line := json.dumps(row).encode() + b"\n")
            yield line
        yield json.dumps(["end", digest.hexdigest()]).encode()

    store(cache_folder(disk.root) / _FILE, lines())


def _values(item: Heading | Record) -> list[object]:
    return [getattr(item, name) for name in item.__slots__]
