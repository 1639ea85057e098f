"""What search knows of each entry."""

from __future__ import annotations

from html import escape

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.markup import inline_html, title_text
from learnsite.site.page import index_file
from learnsite.site.search import Record
from learnsite.text.document import SLOT, Code, parse
from learnsite.text.words import shorten


def record(site: Context, entry: Entry) -> Record:
    html = "".join(
        _html(site, entry, text) for text in (entry.notice, entry.preface, entry.body) if text
    )
    if isinstance(entry.details, LedgerPeriod):
        html = "".join(f"<p>{escape(event.reason)}</p>" for event in entry.details.events)
    elif entry.whole_file and entry.summary != parse(entry.body).summary and not entry.preface:
        html = f"<p>{inline_html(entry.summary)}</p>{html}"
    ticket = entry.key if entry.kind in ("ticket", "learning") else ""
    return Record.of(
        index_file(entry.page),
        title_text(entry.title),
        html,
        labels.KINDS[entry.kind],
        anchor=entry.anchor,
        layer=entry.layer,
        status=labels.words(entry.status or ""),
        place=ticket
        or shorten(title_text(entry.parent.title if entry.parent else entry.group), 60),
        keywords=" ".join((ticket, *entry.tags, *entry.names)),
    )


def _html(site: Context, entry: Entry, text: str) -> str:
    """Without links or colours, so that Pagefind can start before any page is rendered."""
    document = parse(text)
    if any(reference.form == "embed" for reference in document.references):
        return site.renderer.html(entry, text, site.here(entry.page))
    fills = [
        f"<pre>{escape(slot.text, quote=False)}</pre>"
        if isinstance(slot, Code) and slot.language != "mermaid"
        else ""
        for slot in document.slots
    ]
    return SLOT.sub(lambda slot: fills[int(slot[2])], document.html)
