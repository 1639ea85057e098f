"""Giving every entry an id and a page of its own."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection

from learnsite.model import Entry

_UNSAFE = re.compile(r'[\x00-\x1f\x7f#?%\\:*"<>|\ud800-\udfff]')
_RESERVED = re.compile(r"(index|page-\d+)\.html|(index\.md|rows\.json)", re.IGNORECASE)  # files beside our pages


def suffix(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:6]


def free_page(page: str, source: str, taken: Collection[str]) -> str:
    """The page itself, unless one of the user's is there already."""
    return f"{page}-{suffix(source)}" if page.casefold() in taken else page


def _safe(key: str) -> str:
    """No segment starts with a dot, which Pages drops, or holds what a URL or a file system rejects."""
    segments = (
        _UNSAFE.sub("-", segment).strip(". ").encode()[:200].decode(errors="ignore") for segment in key.split("/")
    )
    return "/".join(f"{segment}-" if _RESERVED.fullmatch(segment) else segment or "-" for segment in segments)


def assign(entries: list[Entry], taken: Collection[str] = ()) -> None:
    """The first claim to an address keeps it. `taken` holds the user's own pages, case-folded."""
    shared: dict[str, str | None] = {}  # page -> the topic whose entries share it, if they do
    anchors: set[tuple[str, str]] = set()
    moved: dict[Entry, tuple[str, str]] = {}
    for entry in entries:
        typed = entry.key
        if entry.parent in moved and entry.parent and typed.startswith(f"{moved[entry.parent][0]}/"):
            entry.key = moved[entry.parent][1] + typed.removeprefix(moved[entry.parent][0])
        entry.key = base = _safe(entry.key) if entry.key or not entry.anchor else ""
        attempt, topic = 0, entry.group.casefold() if entry.anchor else None
        while (page := _page(entry).casefold()) in shared and (topic is None or shared[page] != topic):
            attempt += 1
            entry.key = f"{base}-{suffix(entry.source + (topic or ''))}" + (f"-{attempt}" if attempt > 1 else "")
        shared[page] = topic
        if entry.key != typed:
            moved[entry] = (typed, entry.key)
        anchor, attempt = entry.anchor, 0
        while entry.anchor and (page, entry.anchor) in anchors:
            attempt += 1
            entry.anchor = f"{anchor}-{entry.line}" if attempt == 1 else f"{anchor}-{entry.line}-{attempt}"
        anchors.add((page, entry.anchor))
        entry.page = free_page(_page(entry), _page(entry) if entry.anchor else entry.source, taken)


def _page(entry: Entry) -> str:
    return f"{entry.section}/{entry.key}".rstrip("/")
