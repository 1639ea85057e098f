"""Assigning each entry a unique address: its key, anchor and page."""

from __future__ import annotations

import hashlib
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.text.strings import one_line

_UNSAFE = re.compile(r'[\x00-\x1f\x7f#?%\\:*"<>|\ud800-\udfff]')
# The names of the files that are generated beside the pages.
_RESERVED = re.compile(r"(index|page-\d+)\.html|(index\.md|rows\.json)", re.IGNORECASE)
# On Windows, no folder can have one of these names, with or without an extension.
_DEVICE = re.compile(r"(?<![^/])(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|/|$))", re.IGNORECASE)
_MAX_SEGMENT_BYTES = 200


class Address(NamedTuple):
    key: str
    anchor: str
    page: str


def folders_of(own_pages: Mapping[str, str], members: Iterable[str]) -> set[str]:
    """Return the folders of the site that the user's own pages occupy, case-folded.

    Each member of a hub occupies all that is below its name too, which a final slash says.
    """
    files = (f"/{file}".casefold() for file in own_pages.values())
    of_pages = {file.removesuffix("/index.html").strip("/") for file in files}
    return of_pages | {f"{name.casefold()}/" for name in members}


def free_page(page: str, source: str, taken: Collection[str]) -> str:
    """Return the page, with a suffix if it clashes with a user's page or a Windows device name."""
    if sys.platform == "win32":
        page = _DEVICE.sub(r"\1_", page)
    top, slash, rest = page.partition("/")
    if f"{top.casefold()}/" in taken:
        page = f"{top}-{_suffix(top)}{slash}{rest}"
    return f"{page}-{_suffix(source)}" if page.casefold() in taken else page


def assign(entries: Iterable[Entry], taken: Collection[str] = ()) -> dict[Entry, Address]:
    """Return each entry's address. If two entries want the same one, the first gets it."""
    addresses: dict[Entry, Address] = {}
    topics: dict[str, str | None] = {}  # each page, with the topic whose entries share it
    anchors: set[tuple[str, str]] = set()
    for entry in entries:
        key = _free_key(entry, _wanted_key(entry, addresses), topics)
        page = _page(entry, key)
        anchor = _free_anchor(entry, page.casefold(), anchors) if entry.anchor else ""
        page = free_page(page, page if anchor else entry.source, taken)
        addresses[entry] = Address(key, anchor, page)
    return addresses


def _wanted_key(entry: Entry, addresses: Mapping[Entry, Address]) -> str:
    """Return the entry's preferred key. A key below the parent's follows the parent's address."""
    key = entry.key
    parent = entry.parent
    if parent is not None and parent in addresses and key.startswith(f"{parent.key}/"):
        key = addresses[parent].key + key.removeprefix(parent.key)
    return _safe(key) if key or not entry.anchor else ""


def _free_key(entry: Entry, wanted: str, topics: dict[str, str | None]) -> str:
    """Claim and return a key whose page is unused, or is shared by the entry's own topic."""
    topic = entry.group.casefold() if entry.anchor else None
    key = wanted
    for attempt in count(1):
        page = _page(entry, key).casefold()
        if page not in topics or (topic is not None and topics[page] == topic):
            topics[page] = topic
            break
        key = _numbered(f"{wanted}-{_suffix(entry.source + (topic or ''))}", attempt)
    return key


def _free_anchor(entry: Entry, page: str, anchors: set[tuple[str, str]]) -> str:
    """Claim and return an anchor. A repeated title is told apart by its text, since lines move."""
    anchor = entry.anchor
    attempt = 0
    while (page, anchor) in anchors:
        attempt += 1
        anchor = _numbered(f"{entry.anchor}-{_suffix(one_line(entry.body))}", attempt)
    anchors.add((page, anchor))
    return anchor


def _numbered(name: str, attempt: int) -> str:
    return name if attempt == 1 else f"{name}-{attempt}"


def _suffix(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:6]


def _page(entry: Entry, key: str) -> str:
    return f"{entry.section}/{key}".rstrip("/")


@cached
def _safe(key: str) -> str:
    return "/".join(map(_safe_segment, key.split("/")))


def _safe_segment(typed: str) -> str:
    """Return a path segment that is valid in a URL and as a folder name.

    It never starts with a dot, because GitHub Pages drops such folders.
    """
    segment = _UNSAFE.sub("-", typed).strip(". ")
    segment = segment.encode()[:_MAX_SEGMENT_BYTES].decode(errors="ignore")
    return f"{segment}-" if _RESERVED.fullmatch(segment) else segment or "-"
