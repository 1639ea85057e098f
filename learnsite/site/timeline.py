"""All history on one page, with a calendar of activity and an Atom feed."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import quote, urljoin
from xml.etree.ElementTree import Element, SubElement, tostring

from learnsite.model.entry import Entry
from learnsite.site import labels, listings
from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row
from learnsite.site.markup import title_text
from learnsite.site.page import FEED, Settings
from learnsite.text.parser import plain

_FEED_LENGTH = 50
_WEEKS = 53


@dataclass(frozen=True)
class Day:
    date: str
    count: int
    level: int  # 0 to 4


def events(site: Context) -> list[Entry]:
    """Newest first. A ticket stands for its documents, and a day for the summaries that cover it."""
    entries = (
        entry
        for entry in site.catalog.entries
        if entry.layer == "history" and entry.kind != "ticket-doc"
    )
    return listings.newest_first(
        entry for entry in entries if getattr(entry.details, "counted", True)
    )


def listing(entries: list[Entry]) -> Listing:
    rows = [
        Row(entry, listings.month(entry), listings.facets(entry, "system", "kind", "agent", "tag"))
        for entry in entries
    ]
    return Listing(
        "timeline", rows, "mixed", header="calendar", extras={"weeks": _calendar(entries)}
    )


def _calendar(entries: list[Entry]) -> list[list[Day]]:
    """The year up to the newest entry, as weeks from Monday."""
    counts = Counter(entry.date for entry in entries if entry.date and "1900" < entry.date < "9000")
    if not counts:
        return []
    last, most = date.fromisoformat(max(counts)), max(counts.values())
    first = last - timedelta(days=last.weekday(), weeks=_WEEKS - 1)
    days = [
        (first + timedelta(days=offset)).isoformat() for offset in range((last - first).days + 1)
    ]
    cells = [Day(day, counts[day], -(-4 * counts[day] // max(most, 4))) for day in days]
    return [cells[start : start + 7] for start in range(0, len(cells), 7)]


def feed(entries: list[Entry], settings: Settings, page: str) -> bytes:
    """Without a site URL its links are relative, which Atom allows."""

    def add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
        element = SubElement(parent, tag, attributes)
        element.text = "".join(character for character in text if character.isprintable())
        return element

    def describe(element: Element, name: str, title: str, url: str, day: str | None) -> None:
        add(element, "id", f"urn:learnsite:{quote(settings.name)}:{quote(name, safe=':/')}")
        add(element, "title", title, type="text")
        add(element, "link", href=urljoin(settings.url, url))
        add(element, "updated", f"{day}T00:00:00Z")

    dated = [entry for entry in entries if entry.date][:_FEED_LENGTH]
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    describe(root, "timeline", settings.name, f"{quote(page)}/", dated[0].date)
    add(root, "link", rel="self", href=urljoin(settings.url, FEED))
    add(add(root, "author"), "name", settings.name)
    for entry in dated:
        item = add(root, "entry")
        describe(item, entry.id, title_text(entry.title), entry.url, entry.date)
        add(item, "category", term=entry.kind, label=labels.KINDS[entry.kind])
        add(item, "summary", plain(entry.summary), type="text")
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
