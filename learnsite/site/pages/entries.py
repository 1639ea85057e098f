"""The pages that show entries.

A note page shows one entry. A topic page shows several, such as bullets, terms or decisions.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from learnsite.model.claims import FailedClaim
from learnsite.model.entry import Entry, Heading
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output, Page, index_file, top_folder
from learnsite.site.parts import page_navigation, pagination, related
from learnsite.site.parts.listings import newest_first
from learnsite.site.parts.related import Related
from learnsite.site.render import claim_marks
from learnsite.site.render.inline import title_text
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import shorten

_MAX_CONTENTS = 60  # headings
_TITLE = re.compile(r"<h1\b.*?</h1>", re.DOTALL)
_CONTAINER_TAG = re.compile(r"<(/?)(?:div|details|blockquote|center|table|li)\b")
_DESCRIPTION_LENGTH = 200


@dataclass(frozen=True)
class RenderedEntry:
    """An entry with its Markdown rendered."""

    entry: Entry
    body: Markup
    notice: Markup
    preface: Markup
    afterword: Markup
    related: Related
    stale: dict[str, FailedClaim]  # by the id of each one's place in the body


def outputs(site: Context) -> Iterator[Output]:
    for entries in site.by_page.values():
        yield from _EntryPage(site, entries).outputs()


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    # Which entries have an overflow list is known only from their trails, so try every page.
    if top_folder(folder) == related.FOLDER:
        yield from outputs(site)
    elif entries := site.by_page.get(folder.casefold()):
        yield from _EntryPage(site, entries).outputs()


class _EntryPage:
    """The page of one note, or a topic page that several entries share."""

    def __init__(self, site: Context, entries: list[Entry]) -> None:
        self._site = site
        self._entries = _in_reading_order(entries)
        self._first = self._entries[0]
        self._here = site.here(self._first.page)

    def outputs(self) -> Iterator[Output]:
        """Yield the page, then the list pages for any trail or backlinks that do not fit on it."""
        yield self._topic_page() if self._first.anchor else self._note_page()
        for entry_related in self._related.values():
            if entry_related.overflow:
                yield from pagination.outputs(self._site, entry_related.overflow)

    @cached_property
    def _related(self) -> dict[Entry, Related]:
        return {entry: related.of(self._site, entry) for entry in self._entries}

    def _note_page(self) -> Page:
        entry = self._first
        return Page(
            file=index_file(entry.page),
            title=title_text(entry.title),
            render=self._note_html,
            section=entry.section,
            description=shorten(plain(entry.summary), _DESCRIPTION_LENGTH),
            headings=parse(entry.body).headings,
            source=entry.source if entry.whole_file else "",
        )

    def _note_html(self) -> str:
        entry = self._first
        shown = self._render_entry(entry)
        return self._site.render(
            "note",
            self._here,
            shown=shown,
            entry=entry,
            titled=bool(parse(entry.body).title),
            title=_split_at_title(shown.body) if parse(entry.body).title else None,
            tabs=page_navigation.tabs(self._site, entry),
            members=page_navigation.members(self._site, entry),
            ways=page_navigation.of(self._site, entry, self._here),
            contents=_contents(parse(entry.body).headings),
        )

    def _topic_page(self) -> Page:
        return Page(
            file=index_file(self._first.page),
            title=title_text(labels.shared_title(self._first)),
            render=self._topic_html,
            section=self._first.section,
            headings=self._topic_headings(),
        )

    def _topic_headings(self) -> list[Heading]:
        return [Heading(2, title_text(entry.title), entry.anchor, 0) for entry in self._entries]

    def _topic_html(self) -> str:
        return self._site.render(
            "topic",
            self._here,
            title=labels.shared_title(self._first),
            section=self._first.section,
            items=[self._render_entry(entry) for entry in self._entries],
            related=related.of_topic(self._site, self._first.page),
            ways=page_navigation.of(self._site, self._first, self._here),
            contents=_contents(self._topic_headings()),
        )

    def _render_entry(self, entry: Entry) -> RenderedEntry:
        def html(text: str) -> Markup:
            return self._site.renderer.html(entry, text, self._here) if text else Markup()

        stale = self._site.catalog.stale(entry)
        return RenderedEntry(
            entry=entry,
            body=claim_marks.marked(html(entry.body), entry, stale),
            notice=html(entry.notice),
            preface=html(entry.preface),
            afterword=html(entry.afterword),
            related=self._related[entry],
            stale={claim_marks.anchor(entry, n): claim for n, claim in enumerate(stale, start=1)},
        )


def _split_at_title(body: Markup) -> tuple[Markup, Markup, Markup] | None:
    """Split a note's HTML into the part before the H1, the H1, and the rest.

    Return None if there is no H1, or if it is nested in another element.
    """
    title = _TITLE.search(body)
    if title is None:
        return None
    slashes = _CONTAINER_TAG.findall(body, 0, title.start())
    if slashes.count("/") != slashes.count(""):
        return None
    return body[: title.start()], body[title.start() : title.end()], body[title.end() :]


def _contents(headings: list[Heading]) -> list[Heading]:
    """Return the headings for the table of contents on small screens. A short note gets none."""
    below_title = headings[1:] if headings and headings[0].level == 1 else headings
    for deepest in (3, 2):
        listed = [heading for heading in below_title if heading.level <= deepest and heading.anchor]
        if len(listed) <= _MAX_CONTENTS:
            break
    return listed[:_MAX_CONTENTS] if len(listed) > 1 else []


def _in_reading_order(entries: list[Entry]) -> list[Entry]:
    kind = KINDS[entries[0].kind]
    if kind.is_alphabetical:
        return sorted(entries, key=lambda entry: entry.title.casefold())
    if kind.is_diary:
        return newest_first(entries)
    return entries
