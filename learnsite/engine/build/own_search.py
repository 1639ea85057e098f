"""Search records for the user's own pages, honouring Material's ways to exclude content."""

from __future__ import annotations

import re
from html import escape, unescape
from html.parser import HTMLParser

from mkdocs.structure.pages import Page

from learnsite.site.search.search_record import Record

_EXCLUDE = "data-search-exclude"
_HEADING = re.compile(r"h(?P<level>[1-6])")
_TAG = re.compile(r"<[^>]*>")
# These elements have no end tag.
_VOID = (
    "area",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "track",
    "wbr",
)


def records(pages: list[Page]) -> list[Record]:
    """Return a search record for each page that has not opted out."""
    return [_record(page) for page in pages if not _opts_out(page)]


def _opts_out(page: Page) -> bool:
    search = page.meta.get("search")
    return isinstance(search, dict) and bool(search.get("exclude"))


def _record(page: Page) -> Record:
    title = unescape(_TAG.sub("", str(page.title or "")))
    tags = page.meta.get("tags") or []
    if not isinstance(tags, list):
        tags = [tags]
    content = _searchable(page.content or "")
    return Record.of(page.file.dest_uri, title, content, "Page", about=map(str, tags))


def _searchable(html: str) -> str:
    """Return a page's HTML without the parts that are marked as excluded."""
    if _EXCLUDE not in html:
        return html
    parser = _WithoutExcluded()
    parser.feed(html)
    parser.close()
    return "".join(parser.kept)


class _WithoutExcluded(HTMLParser):
    """A parser that drops each element marked as excluded, and a marked heading's whole section."""

    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []
        self._section_level: int | None = None  # of the heading whose section is being dropped
        self._element = ""  # the tag of the element that is being dropped
        self._depth = 0  # how many elements with that tag are open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        is_marked = _EXCLUDE in dict(attrs)
        heading = _HEADING.fullmatch(tag)
        if self._depth:
            if tag == self._element:
                self._depth += 1
        elif heading and not self._is_in_dropped_section(int(heading["level"])):
            self._section_level = int(heading["level"]) if is_marked else None
        elif is_marked and tag not in _VOID:
            self._element = tag
            self._depth = 1
        self._keep(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self._keep(f"</{tag}>")
        if self._depth and tag == self._element:
            self._depth -= 1

    def handle_data(self, data: str) -> None:
        self._keep(escape(data))

    def _is_in_dropped_section(self, heading_level: int) -> bool:
        return self._section_level is not None and heading_level > self._section_level

    def _keep(self, html: str) -> None:
        if not self._depth and self._section_level is None:
            self.kept.append(html)
