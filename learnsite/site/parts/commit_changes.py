"""The entries that each commit changed, for the timeline and the feed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import CURRENT_SECTIONS, KINDS
from learnsite.model.past import VERBS, Verb
from learnsite.site.parts import events
from learnsite.site.parts.events import Event
from learnsite.site.render.inline import title_text
from learnsite.text.strings import count

_CLOSED_EARLIER = "closed earlier"
_VERBS = (events.CLOSED, _CLOSED_EARLIER, events.OPENED, events.DECIDED, events.PROPOSED, *VERBS)
_NOUNS = {"wiki": "wiki page", "knowledge": "lesson", "child": "agent topic"}
_CHANGELOG_NAMES = ("changelog", "changes", "history", "news")


class Item(NamedTuple):
    """An entry that a commit changed.

    For removed entries, `entry` is None and the label is a title or a count, such as "3 lessons".
    """

    label: str
    kind: str
    entry: Entry | None = None


@dataclass
class News:
    """The changes that one commit made to current knowledge, and any crowd of events, by verb."""

    commit: Commit
    items: dict[str, list[Item]] = field(default_factory=dict)

    @property
    def date(self) -> str:
        return self.commit.arrived

    @property
    def by_verb(self) -> list[tuple[str, list[Item]]]:
        return [(verb, self.items[verb]) for verb in _VERBS if verb in self.items]

    @property
    def all_items(self) -> list[Item]:
        return [item for _, items in self.by_verb for item in items]


def has_any(catalog: Catalog) -> bool:
    return bool(catalog.removed_entries) or any(map(_is_newsworthy, catalog.versions))


def of(catalog: Catalog, folded: Iterable[Event]) -> list[News]:
    """Return the news of each commit that has any, the last to reach the main line first.

    The `folded` events have no rows of their own, and are listed under their commits.
    """
    found: dict[Commit, News] = {}
    changes = (*_of_entries(catalog), *_of_events(folded, catalog), *_of_departures(catalog))
    for commit, verb, item in changes:
        news = found.get(commit) or found.setdefault(commit, News(commit))
        news.items.setdefault(verb, []).append(item)
    return sorted(found.values(), key=lambda news: news.commit.order)


def _is_changelog(entry: Entry) -> bool:
    name = PurePosixPath(entry.source).stem.lower()
    return KINDS[entry.kind].is_secondary and name in _CHANGELOG_NAMES


def _is_newsworthy(entry: Entry) -> bool:
    return entry.section in CURRENT_SECTIONS and not _is_changelog(entry)


def _of_entries(catalog: Catalog) -> Iterator[tuple[Commit, Verb, Item]]:
    """Yield the commit, verb and item for each version of each newsworthy entry.

    A row shows only its first items, so records of the past, secondary documents and entries with
    a parent come last.
    """

    def sort_key(entry: Entry) -> tuple[bool, bool, bool]:
        return entry.is_historical_record, KINDS[entry.kind].is_secondary, bool(entry.parent)

    for entry in sorted(filter(_is_newsworthy, catalog.versions), key=sort_key):
        item = Item(entry.title, entry.kind, entry)
        for version in catalog.versions[entry]:
            yield version.commit, version.verb, item


def _of_events(folded: Iterable[Event], catalog: Catalog) -> Iterator[tuple[Commit, str, Item]]:
    """Yield the commit, verb and item for each event that its entry's versions do not tell."""
    for event in folded:
        entry = event.entry
        if event.commit and not (_is_newsworthy(entry) and entry in catalog.versions):
            verb = _CLOSED_EARLIER if event.is_estimate else event.verb or "added"
            yield event.commit, verb, Item(entry.title, entry.kind, entry)


def _of_departures(catalog: Catalog) -> Iterator[tuple[Commit, Verb, Item]]:
    """Yield the commit, verb and item for removed entries. Untitled entries are counted by kind."""
    for (commit, kind, title), number in Counter(catalog.removed_entries).items():
        label = title or count(number, _NOUNS.get(kind, KINDS[kind].label.lower()))
        yield commit, "removed", Item(label, kind)


def in_words(news: News, max_titles: int) -> str:
    """Return a commit's news as one line, with at most `max_titles` titles for each verb."""
    parts = []
    for verb, items in news.by_verb:
        titles = [title_text(item.label) for item in items[:max_titles]]
        more = f" and {len(items) - max_titles:,} more" if items[max_titles:] else ""
        parts.append(f"{verb.capitalize()}: {', '.join(titles)}{more}")
    return ". ".join(parts)
