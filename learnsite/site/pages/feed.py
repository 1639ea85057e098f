"""The timeline as an Atom feed. Without a site URL its links are relative, which Atom allows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote, urljoin
from xml.etree.ElementTree import Element, SubElement, tostring

from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import FEED, Output, StaticFile
from learnsite.site.pages import timeline
from learnsite.site.parts import commit_changes
from learnsite.site.render.inline import title_text
from learnsite.text.markdown.parser import plain

_MAX_ITEMS = 50  # in the feed
# How many entries a commit's feed item names, for each verb.
_NAMES_IN_TITLE = 2
_NAMES_IN_SUMMARY = 20


def outputs(site: Context) -> Iterator[Output]:
    if timeline.is_dated(site):
        yield StaticFile(FEED, partial(_xml, site))


def _xml(site: Context) -> bytes:
    settings = site.settings

    def describe(element: Element, name: str, title: str, url: str, day: str | None) -> None:
        _add(element, "id", f"urn:learnsite:{quote(settings.name)}:{quote(name, safe=':/')}")
        _add(element, "title", title, type="text")
        _add(element, "link", href=urljoin(settings.url, url))
        _add(element, "updated", f"{day}T00:00:00Z")

    newest = [event for event in timeline.all_events(site) if event.date][:_MAX_ITEMS]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    describe(feed, "timeline", settings.name, f"{quote(site.pages['timeline'])}/", newest[0].date)
    _add(feed, "link", rel="self", href=urljoin(settings.url, FEED))
    author = _add(feed, "author")
    _add(author, "name", settings.name)
    for event in newest:
        item = _add(feed, "entry")
        if isinstance(event, commit_changes.News):
            title = commit_changes.in_words(event, _NAMES_IN_TITLE)
            describe(item, f"commit:{event.commit.hash}", title, _url_of(event, site), event.date)
            subject = site.catalog.subjects.get(event.commit, "Subject withheld")
            sentences = filter(None, (subject, commit_changes.in_words(event, _NAMES_IN_SUMMARY)))
            _add(item, "summary", " — ".join(sentences), type="text")
            continue
        entry = event.entry
        title = ": ".join(filter(None, (event.verb.capitalize(), title_text(entry.title))))
        describe(item, event.id, title, entry.url, event.date)
        _add(item, "category", term=entry.kind, label=labels.KINDS[entry.kind])
        _add(item, "summary", plain(entry.summary), type="text")
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True))


def _url_of(commit_news: commit_changes.News, site: Context) -> str:
    """Return the URL of a commit's entry if it changed only one, or else of its timeline row."""
    first, *others = commit_news.all_items
    if first.entry and not others:
        return first.entry.url
    return f"{quote(site.pages['timeline'])}/?filter={commit_news.commit.hash[:7]}"


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = "".join(filter(str.isprintable, text))  # XML allows few control characters
    return element
