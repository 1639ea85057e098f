"""Choosing the notes that the overview offers to a newcomer. No card repeats another."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.site.context import Context
from learnsite.site.parts import events
from learnsite.site.parts.listings import newest_first
from learnsite.text.paths import folder_of, name_of, without_extension
from learnsite.text.strings import lower_words

_READMES = ("readme", ".github/readme", "docs/readme")  # as GitHub looks for them
_FRONT_PAGES = ("readme", "index", "overview")  # of a folder, whose name says what they are about
# The kinds of entry that may describe the project as a whole.
_DESCRIBING_KINDS = ("doc", "wiki", "note", "spec", "instruction")
# A document in any other folder is about one package or one feature.
_GENERAL_FOLDER = re.compile(
    r"\..*|[\d_-]*(docs?|documentation|(web)?site|content|architecture|design|specs?|internals?|"
    r"(dev|contribut)\w*|guides?|reference|codebase|project|overview)",
    re.IGNORECASE,
)


class Topic(NamedTuple):
    """A question that a newcomer has, and the names of the notes that answer it, the best first."""

    label: str
    names: tuple[str, ...]  # regular expressions for a whole file name or title, as words
    most: int


_PURPOSE = Topic(
    "What it is for",
    ("project( ?brief| overview)?|product( brief| ?context| overview)?|vision", "prd"),
    most=1,
)
_STRUCTURE = Topic(
    "How it is built",
    (
        r"((system|technical|software|project) )?architecture( (overview|guide|v?\d+))?",
        r"(system|technical) (design|overview|patterns)|internals|how it works|codebase( \w+)?",
        r"(\w+ )?architecture( \w+)?|(project |code |repo )?structure|design",
        r"tech( ?stack| ?context)?|stack",
    ),
    most=2,
)


class Card(NamedTuple):
    label: str
    entry: Entry


class StartingPoints:
    """Picks the overview's entries. Call the methods in the order in which the page shows them."""

    def __init__(self, site: Context) -> None:
        self._site = site
        copies = site.catalog.copies
        self._current = [
            entry
            for entry in site.catalog.entries
            if entry.layer == "current" and entry not in copies
        ]
        self._seen: set[Hashable] = set()

    def readme(self) -> Entry | None:
        """Return the README's entry, or None if it is missing, unpublished or has no summary."""
        by_path = {without_extension(entry.source).lower(): entry for entry in self._whole_files()}
        readmes = (by_path[path] for path in _READMES if path in by_path)
        return next(self._unseen(entry for entry in readmes if entry.summary), None)

    def cards(self) -> list[Card]:
        """Return the notes on what the project is, how it is built, and what agents are told."""
        found = [
            Card(topic.label, entry)
            for topic in (_PURPOSE, _STRUCTURE)
            for entry in self._on(topic)
        ]
        return found + [Card("What agents are told", entry) for entry in self._instructions()]

    def decisions(self, most: int) -> list[Entry]:
        """Return the newest decisions that are in force."""
        decisions = (entry for entry in self._current if entry.kind == "decision")
        in_force = [one for one in decisions if not one.is_undecided]
        # Records are numbered, so of those with one date the last is the newest.
        return self._first(newest_first(reversed(in_force)), most)

    def newest(self, entries: Iterable[Entry], most: int) -> list[events.Event]:
        """Return the last event of the newest entries that are not shown above.

        They may still get a card below.
        """
        copies = self._site.catalog.copies
        latest = (
            self._last_event(one) for one in entries if one not in self._seen and one not in copies
        )
        return events.newest_first(event for event in latest if event.date)[:most]

    def _last_event(self, entry: Entry) -> events.Event:
        on_timeline = self._site.events_of(entry) if entry.layer == "history" else []
        return next(iter(events.newest_first(on_timeline)), events.Event(entry, entry.date))

    def most_linked(self, most: int) -> list[tuple[Entry, int]]:
        """Return the current entries with the most incoming links, each with its link count.

        Ties go to the entry with more members, so such entries fill the list when few are linked.
        """
        catalog, members = self._site.catalog, self._site.members

        def weight(entry: Entry) -> tuple[int, int]:
            origins = (link.origin for link in catalog.incoming.get(entry, ()))
            # An instruction file's index links to every note, so its links do not count.
            links = sum(one.kind != "instruction" and one not in catalog.copies for one in origins)
            return links, len(members.get(entry, ()))

        weights = {entry: weight(entry) for entry in self._current}
        linked = [entry for entry in weights if any(weights[entry])]
        best = self._first(sorted(linked, key=weights.__getitem__, reverse=True), most)
        return [(entry, weights[entry][0]) for entry in best]

    def _first(self, entries: Iterable[Entry], most: int) -> list[Entry]:
        """Return the first entries that the page does not show yet."""
        return list(islice(self._unseen(entries), most))

    def _unseen(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            # Two cards with the same summary would read as one, whatever their files.
            marks = {self._site.catalog.original_of(entry), entry.summary or entry.title}
            if self._seen.isdisjoint(marks):
                self._seen |= marks
                yield entry

    def _whole_files(self) -> Iterator[Entry]:
        return (entry for entry in self._current if entry.whole_file)

    def _on(self, topic: Topic) -> list[Entry]:
        """Return the notes that best answer a question: by name, then the nearest to the root."""
        ranks: dict[Entry, tuple[int, int, int]] = {}
        for entry in self._whole_files():
            depth = entry.source.count("/")
            if entry.kind in _DESCRIBING_KINDS and _is_about_the_project(entry):
                names = [_name_in_words(entry), " ".join(lower_words(entry.title))]
                for rank, pattern in enumerate(topic.names):
                    if any(re.fullmatch(pattern, name) for name in names):
                        ranks.setdefault(entry, (rank, depth, -len(entry.body)))
        return self._first(_one_of_each_title(sorted(ranks, key=ranks.__getitem__)), topic.most)

    def _instructions(self) -> list[Entry]:
        """Return the instruction file that says most, of those that agents load in each session."""
        always = {load.path for load in self._site.catalog.loads if load.when == "always"}
        files = [entry for entry in self._whole_files() if entry.kind == "instruction"]

        def rank(entry: Entry) -> tuple[bool, int, int]:
            return entry.source not in always, entry.source.count("/"), -len(entry.body)

        return self._first(sorted(files, key=rank), 1)


def _is_about_the_project(entry: Entry) -> bool:
    folders = filter(None, folder_of(entry.source).split("/"))
    return entry.kind != "doc" or all(map(_GENERAL_FOLDER.fullmatch, folders))


def _name_in_words(entry: Entry) -> str:
    """Return a file's name without its number, or its folder's name if it is the front page."""
    name = without_extension(name_of(entry.source))
    if name.lower() in _FRONT_PAGES:
        name = name_of(folder_of(entry.source))
    return " ".join(lower_words(name.lstrip("0123456789")))


def _one_of_each_title(entries: list[Entry]) -> Iterable[Entry]:
    by_title: dict[str, Entry] = {}
    for entry in entries:
        by_title.setdefault(entry.title.casefold(), entry)
    return by_title.values()
