"""What search knows of the user's own pages. They opt out of it in Material's ways."""

from __future__ import annotations

import re
from html import escape, unescape
from html.parser import HTMLParser

from mkdocs.structure.pages import Page

from learnsite.site.search import Record

_EXCLUDE = "data-search-exclude"
_HEADING = re.compile(r"h([1-6])")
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
    found = []
    for page in pages:
        search = page.meta.get("search")
        if isinstance(search, dict) and search.get("exclude"):
            continue
        title = unescape(re.sub(r"<[^>]*>", "", str(page.title or "")))
        tags = page.meta.get("tags") or []
        keywords = " ".join(map(str, tags if isinstance(tags, list) else [tags]))
        found.append(
            Record.of(
                page.file.dest_uri,
                title,
                _searchable(page.content or ""),
                "Page",
                keywords=keywords,
            )
        )
    return found


def _searchable(html: str) -> str:
    if _EXCLUDE not in html:
        return html
    parser = _WithoutExcluded()
    parser.feed(html)
    parser.close()
    return "".join(parser.kept)


class _WithoutExcluded(HTMLParser):
    """It drops each element that is marked, and with a heading its whole section."""

    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []
        self._section_level: int | None = None  # of the heading whose section is being dropped
        self._element, self._depth = (
            "",
            0,
        )  # the element that is being dropped, and how many of its kind are open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        is_marked, heading = _EXCLUDE in dict(attrs), _HEADING.fullmatch(tag)
        if self._depth:
            if tag == self._element:
                self._depth += 1
        elif heading and (self._section_level is None or int(heading[1]) <= self._section_level):
            self._section_level = int(heading[1]) if is_marked else None
        elif is_marked and tag not in _VOID:
            self._element, self._depth = tag, 1
        self._keep(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self._keep(f"</{tag}>")
        if self._depth and tag == self._element:
            self._depth -= 1

    def handle_data(self, data: str) -> None:
        self._keep(escape(data))

    def _keep(self, html: str) -> None:
        if not self._depth and self._section_level is None:
            self.kept.append(html)
