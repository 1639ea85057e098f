"""The history behind each piece of current truth."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from learnsite.analysis.links import Connections
from learnsite.details import Event, LedgerPeriod
from learnsite.model import HISTORY_SECTIONS, Catalog, Entry
from learnsite.repo.history import Commit, History
from learnsite.text.document import parse
from learnsite.text.words import sentence_at

_WORD = re.compile(r"[^\W_]+")
# In prose one word is too common to mean a page. It counts as a list item's label, or after `topic:`.
_LABELLED = re.compile(r"(?:^|\n|topic: ?)([^\W_]+)(?=\s*[:(—–|]|$)|topic: ?([^\W_]+)", re.IGNORECASE)
_MAX_WORDS = 16
_MAX_NAMESAKES = 20  # a name that more entries share, such as `index`, names none of them

Phrase = tuple[str, ...]
Subject = Entry | str  # an entry, or the page of a topic that several share


@dataclass(frozen=True, slots=True)
class Step:
    date: str | None
    entry: Entry | None = None
    commit: Commit | None = None
    context: str = ""


def _phrase(text: str) -> Phrase:
    return tuple(_WORD.findall(text.lower()))


class _Topics:
    """Finds names in a text in one pass, however many names there are."""

    def __init__(self, entries: list[Entry]) -> None:
        named: dict[Phrase, dict[Subject, None]] = {}
        for entry in entries:
            for name in (entry.title, *entry.names, "" if entry.anchor else entry.key.rpartition("/")[2]):
                named.setdefault(_phrase(name), {})[entry] = None
            if entry.anchor and entry.group:
                named.setdefault(_phrase(entry.group), {})[entry.page] = None
        self.named = {p: s for p, s in named.items() if 0 < len(p) <= _MAX_WORDS and len(s) <= _MAX_NAMESAKES}
        self.lengths: dict[Phrase, set[int]] = {}
        for phrase in self.named:
            if len(phrase) > 1:
                self.lengths.setdefault(phrase[:2], set()).add(len(phrase))

    def in_text(self, text: str, *, terse: bool = False) -> Iterator[tuple[Subject, str]]:
        """With the sentence that names each. In a `terse` text, such as a title, any one word counts."""
        words = _phrase(text)
        found: set[Phrase] = (
            {(word,) for word in words} if terse else {_phrase(m[1] or m[2]) for m in _LABELLED.finditer(text)}
        )
        for index, pair in enumerate(zip(words, words[1:], strict=False)):  # noqa: RUF007
            for length in self.lengths.get(pair, ()):
                found.add(words[index : index + length])
        for phrase in sorted(found & self.named.keys()):
            place = re.search(r"(?<![^\W_])" + r"[\W_]+".join(map(re.escape, phrase)), text, re.IGNORECASE)
            context = sentence_at(text, place.start() if place else 0)
            yield from ((subject, context) for subject in self.named[phrase])


def _is_past(entry: Entry) -> bool:
    return entry.section in HISTORY_SECTIONS or entry.historic


def trails(catalog: Catalog, connections: Connections, history: History) -> dict[Subject, list[Step]]:
    """Oldest first."""
    present = [entry for entry in catalog.entries if not _is_past(entry)]
    steps: dict[Subject, dict[Entry | Event | Commit, Step]] = {}

    def add(subject: Subject, entry: Entry, context: str, event: Event | None = None) -> None:
        entry = entry.parent if entry.kind == "ticket-doc" and entry.parent else entry
        steps.setdefault(subject, {}).setdefault(event or entry, Step(entry.date, entry, context=context))

    topics = _Topics(present)
    for entry in filter(_is_past, catalog.entries):
        events = entry.details.events if isinstance(entry.details, LedgerPeriod) and entry.details.counted else []
        for event in events:
            for subject, _ in topics.in_text(event.reason, terse=True):
                if isinstance(subject, Entry):  # a whole topic would collect half the ledger
                    add(subject, entry, event.reason, event)
        for link in connections.outgoing[entry]:
            told = any(step.entry is entry for step in steps.get(link.target, {}).values()) if events else False
            if not _is_past(link.target) and not told:
                add(link.target, entry, link.context)
        for subject, context in topics.in_text(parse(entry.body).text):
            add(subject, entry, context)
        for text in (entry.title, *entry.tags):
            for subject, _ in topics.in_text(text, terse=True):
                add(subject, entry, "")
    for entry in present:
        for link in connections.outgoing[entry]:
            if _is_past(link.target):
                add(entry, link.target, link.target.summary)
        stamp = history.commit(entry.facts.get("Commit", ""))
        for commit in reversed(history.changes.get(entry.source, []) if entry.whole_file else [stamp] if stamp else []):
            steps.setdefault(entry, {})[commit] = Step(commit.day, commit=commit)
    return {subject: sorted(found.values(), key=lambda step: step.date or "9") for subject, found in steps.items()}
