"""The pages that show entries: one note each, or the bullets, terms or decisions that share a topic."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from learnsite.details import LedgerPeriod
from learnsite.model import Entry
from learnsite.site import labels, list_pages, listings, related
from learnsite.site.context import Context
from learnsite.site.markup import inline_html, title_text
from learnsite.site.page import Page, index_file
from learnsite.site.related import Related
from learnsite.site.search import Record
from learnsite.site.urls import Here
from learnsite.text.document import Heading, parse
from learnsite.text.parser import plain
from learnsite.text.words import shorten, title_from_name


@dataclass(frozen=True)
class Shown:
    """An entry with its Markdown rendered."""

    entry: Entry
    body: Markup
    notice: Markup
    preface: Markup
    related: Related


def pages(site: Context) -> Iterator[tuple[Page, list[Record]]]:
    for entries in site.by_page.values():
        here = site.here(entries[0].page)
        shown = [_show(site, entry, here) for entry in _in_reading_order(entries)]
        page = _shared_page(site, shown, here) if entries[0].anchor else _note_page(site, shown[0], here)
        yield page, [_record(one) for one in shown]
        for overflow in filter(None, (one.related.overflow for one in shown)):
            yield from ((more, []) for more in list_pages.pages(site, overflow))


def _in_reading_order(entries: list[Entry]) -> list[Entry]:
    if entries[0].kind == "term":
        return sorted(entries, key=lambda entry: entry.title.casefold())
    return listings.newest_first(entries) if entries[0].kind == "journal" else entries


def _show(site: Context, entry: Entry, here: Here) -> Shown:
    texts = (entry.body, entry.notice, entry.preface)
    body, notice, preface = (site.renderer.html(entry, text, here) if text else Markup() for text in texts)
    return Shown(entry, body, notice, preface, related.of(site, entry))


def _note_page(site: Context, shown: Shown, here: Here) -> Page:
    entry, document = shown.entry, parse(shown.entry.body)
    html = site.render("note", here, shown=shown, entry=entry, titled=bool(document.title), tabs=_tabs(site, entry))
    description, source = shorten(plain(entry.summary), 200), entry.source if entry.whole_file else ""
    return Page(
        index_file(entry.page), title_text(entry.title), html, entry.section, description, document.headings, source
    )


def _tabs(site: Context, entry: Entry) -> list[tuple[str, Entry]]:
    """A ticket, its documents and its learning."""
    ticket = entry.parent or entry
    if ticket.kind != "ticket" or ticket not in site.members:
        return []
    members = site.members[ticket]
    return [("Ticket", ticket), *((title_from_name(member.type or member.kind), member) for member in members)]


def _shared_page(site: Context, shown: list[Shown], here: Here) -> Page:
    first = shown[0].entry
    title = first.group or labels.SECTIONS[first.section].title
    headings = [Heading(2, title_text(one.entry.title), one.entry.anchor, 0) for one in shown]
    html = site.render(
        "topic", here, title=title, section=first.section, items=shown, related=related.of_topic(site, first.page)
    )
    return Page(index_file(first.page), title_text(title), html, first.section, headings=headings)


def _record(shown: Shown) -> Record:
    entry = shown.entry
    html = f"{shown.notice}{shown.preface}{shown.body}"
    if isinstance(entry.details, LedgerPeriod):
        html = "".join(f"<p>{escape(event.reason)}</p>" for event in entry.details.events)
    elif entry.whole_file and entry.summary != parse(entry.body).summary and not entry.preface:
        html = f"<p>{inline_html(entry.summary)}</p>{html}"
    ticket = entry.key if entry.kind in ("ticket", "learning") else ""
    return Record(
        file=index_file(entry.page),
        anchor=entry.anchor,
        title=title_text(entry.title),
        html=html,
        kind=labels.KINDS[entry.kind],
        layer=entry.layer,
        status=labels.words(entry.status or ""),
        place=ticket or shorten(title_text(entry.parent.title if entry.parent else entry.group), 60),
        keywords=" ".join((ticket, *entry.tags, *entry.names)),
    )
