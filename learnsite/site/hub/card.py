"""A site's card: what a hub needs to know of it. Every site has one, so that any can be joined."""

from __future__ import annotations

import hashlib
import re
from functools import lru_cache
from urllib.parse import unquote

import msgspec

from learnsite.errors import LearnsiteError
from learnsite.text.paths import join

FILE = "assets/learnsite/card.json"
HUB_FILE = "assets/learnsite/hub.json"  # only a hub's site has this
VERSION = 1

_LINE = re.compile(r"(?:L|lines-)(\d{1,9})\b.*")  # as in `#L5-L9`
_FRONT_PAGES = ("README.md", "index.md")  # of a folder


class News(msgspec.Struct):
    title: str
    url: str
    date: str


class Card(msgspec.Struct):
    """Each URL starts at the site's root."""

    version: int
    summary: str  # one line of inline Markdown, or ""
    sizes: str  # of its largest sections, as in "Tickets 12 · Decisions 3"
    notes: int
    claims: int
    failed: int  # of the claims
    health: str  # the URL of that page, or ""
    newest: list[News]
    addresses: list[str]  # the `fingerprint` of each of the repository's web addresses
    # For each published file, by its path from the repository's top: its entries' lines and URLs.
    files: dict[str, list[tuple[int, str]]]

    def url_of(self, path: str, fragment: str) -> str | None:
        """Return the URL for a place in a file, as a forge names it, or None if not published."""
        paths = (path, *(join(path, name) for name in _FRONT_PAGES))
        entries = next(filter(None, map(self.files.get, paths)), None)
        if entries is None:
            return None
        page, _, anchor = entries[0][1].partition("#")
        if line := _LINE.fullmatch(fragment):
            above = [url for start, url in entries if start <= int(line[1])]
            return above[-1] if above else page
        if not anchor:  # the file has its own page, whose headings have the forge's anchors
            return f"{page}#{fragment}" if fragment else page
        named = (url for _, url in entries if unquote(url).endswith(f"#{unquote(fragment)}"))
        return next(named, page)


class _Versioned(msgspec.Struct):
    version: int


def fingerprint(address: str) -> str:
    """Return what a card has of an address. It confirms a known one, and tells none."""
    return hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=256)  # a server reads them again for each page
def read(data: bytes | None) -> Card:
    """Return the card in a site's file, which is None if the site lacks it."""
    if data is None:
        raise LearnsiteError("It is no site that this release of learnsite has built.")
    try:
        if msgspec.json.decode(data, type=_Versioned).version > VERSION:
            raise LearnsiteError("A later release of learnsite has built it.")
        return msgspec.json.decode(data, type=Card)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise LearnsiteError(f"Its {FILE} is damaged: {error}.") from None
