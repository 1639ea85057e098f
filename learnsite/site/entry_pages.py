"""The pages that show entries: one note each, or the bullets, terms or decisions that share a topic."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from learnsite.model.entry import Entry, Heading
from learnsite.site import labels, list_pages, listings, related
from learnsite.site.context import Context
from learnsite.site.markup import title_text
from learnsite.site.page import Output, Page, index_file
from learnsite.site.related import Related
from learnsite.site.urls import Here
from learnsite.text.document import parse
from learnsite.text.parser import plain
from learnsite.text.words import shorten, title_from_name

_MAX_TABS = 50


@dataclass(frozen=True)
class Shown:
    """An entry with its Markdown rendered."""

    entry: Entry
    body: Markup
    notice: Markup
    preface: Markup
    related: Related


def outputs(site: Context, entries: list[Entry]) -> Iterator[Output]:
    """For the entries of one page."""
    around = {entry: related.of(site, entry) for entry in _in_reading_order(entries)}
    yield (
        _shared_page(site, around)
        if entries[0].anchor
        else _note_page(site, entries[0], around[entries[0]])
    )
    for overflow in filter(None, (one.overflow for one in around.values())):
        yield from list_pages.outputs(site, overflow)


def _in_reading_order(entries: list[Entry]) -> list[Entry]:
    if entries[0].kind == "term":
        return sorted(entries, key=lambda entry: entry.title.casefold())
    return listings.newest_first(entries) if entries[0].kind == "journal" else entries


def _show(site: Context, entry: Entry, around: Related, here: Here) -> Shown:
    texts = (entry.body, entry.notice, entry.preface)
    body, notice, preface = (
        site.renderer.html(entry, text, here) if text else Markup() for text in texts
    )
    return Shown(entry, body, notice, preface, around)


def _note_page(site: Context, entry: Entry, around: Related) -> Page:
    document, here = parse(entry.body), site.here(entry.page)

    def render() -> str:
        shown = _show(site, entry, around, here)
        return site.render(
            "note",
            here,
            shown=shown,
            entry=entry,
            titled=bool(document.title),
            tabs=_tabs(site, entry),
        )

    description, source = (
        shorten(plain(entry.summary), 200),
        entry.source if entry.whole_file else "",
    )
    return Page(
        index_file(entry.page),
        title_text(entry.title),
        render,
        entry.section,
        description,
        document.headings,
        source,
    )


def _tabs(site: Context, entry: Entry) -> list[tuple[str, Entry]]:
    """A ticket, its documents and its learning."""
    ticket = entry.parent or entry
    if ticket.kind != "ticket" or ticket not in site.members:
        return []
    members = site.members[ticket]
    if len(members) > _MAX_TABS and entry is not ticket:  # the ticket's own page lists them all
        members = [entry]
    return [
        ("Ticket", ticket),
        *((title_from_name(member.type or member.kind), member) for member in members),
    ]


def _shared_page(site: Context, around: dict[Entry, Related]) -> Page:
    first = next(iter(around))
    title, here = first.group or labels.SECTIONS[first.section].title, site.here(first.page)

    def render() -> str:
        shown, below = (
            [_show(site, *pair, here) for pair in around.items()],
            related.of_topic(site, first.page),
        )
        return site.render(
            "topic", here, title=title, section=first.section, items=shown, related=below
        )

    headings = [Heading(2, title_text(entry.title), entry.anchor, 0) for entry in around]
    return Page(index_file(first.page), title_text(title), render, first.section, headings=headings)
