"""Builds the search record of each entry."""

from __future__ import annotations

from html import escape

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import index_file
from learnsite.site.parts import properties
from learnsite.site.render.inline import inline_html, title_text
from learnsite.site.search.search_record import Record
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import SLOT, Code, Formula, Hashtag, Reference, Slot
from learnsite.text.strings import shorten

_PLACE_LENGTH = 60
_SECONDARY_LAYER = "docs"  # the browser scripts rank this layer between "current" and "history"


def record(site: Context, entry: Entry) -> Record:
    kind = KINDS[entry.kind]
    copy = site.catalog.copies.get(entry)
    original = site.catalog.original_of(entry)
    belongs_to = entry.parent.title if entry.parent else entry.group
    return Record.of(
        file=index_file(entry.page),
        title=title_text(entry.title),
        html=_content(site, entry),
        kind=labels.what(entry) if entry.system == "vault" else kind.label,
        anchor=entry.anchor,
        layer=_SECONDARY_LAYER if kind.is_secondary and entry.layer == "current" else entry.layer,
        original=original.id if original in site.originals else "",
        repeats=("translation" if copy.is_translation else "copy") if copy else "",
        status=labels.words(entry.status or ""),
        place=entry.shown_id or shorten(title_text(belongs_to), _PLACE_LENGTH),
        about=_about(site, entry),
        ids=filter(None, (entry.shown_id, *entry.other_ids, *entry.names)),
        source=entry.source if entry.whole_file else "",
    )


def _content(site: Context, entry: Entry) -> str:
    if isinstance(entry.details, LedgerPeriod):
        return "".join(f"<p>{escape(event.reason)}</p>" for event in entry.details.events)
    texts = (entry.notice, entry.preface, entry.body, entry.afterword)
    html = "".join(_rough_html(site, entry, text) for text in texts if text)
    if entry.whole_file and not entry.preface and entry.summary != parse(entry.body).summary:
        html = f"<p>{inline_html(entry.summary)}</p>{html}"  # the summary is not in the body
    return html


def _about(site: Context, entry: Entry) -> list[str]:
    """Return the values of the properties shown on an entry's page, and its type, tags and path."""
    shown = properties.not_shown_elsewhere(site.catalog, entry)
    values = (value for prop in shown for value in prop.values if value != entry.summary)
    return [*values, labels.words(entry.type or ""), ", ".join(entry.tags), entry.source]


def _rough_html(site: Context, entry: Entry, text: str) -> str:
    """Return HTML without links or highlighting, so Pagefind can start before pages are rendered.

    Text that contains an embed is rendered in full.
    """
    document = parse(text)
    if any(reference.form == "embed" for reference in document.references):
        return site.renderer.html(entry, text, site.here(entry.page))
    fills = [_slot_html(slot) for slot in document.slots]
    return SLOT.sub(lambda match: fills[int(match[2])], document.html)


def _slot_html(slot: Slot) -> str:
    """Return the searchable HTML for one slot (placeholder) of a parsed document."""
    match slot:
        case Code(language, text) if language != "mermaid":
            return f"<pre>{escape(text, quote=False)}</pre>"
        case Reference(form="mention"):
            return slot.label
        case Formula(words) | Hashtag(words):
            return f" {escape(words)} "
    return ""
