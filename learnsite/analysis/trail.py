"""The history behind each piece of current truth."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from learnsite.analysis.links import Connections
from learnsite.details import Event, LedgerPeriod
from learnsite.model import HISTORY_SECTIONS, Entry
from learnsite.repo.history import Commit, History
from learnsite.text.document import parse
from learnsite.text.words import lower_words, sentence_at

# In prose one word is too common to mean a page. It counts as a list item's label, or after `topic:`.
_LABELS = (re.compile(r"\n([^\W_]+)(?=\s*[:(—–|]|$)"), re.compile(r"topic: ?([^\W_]+)"))
_MAX_WORDS = 16
_MAX_NAMESAKES = 20  # a name that more entries share, such as `index`, names none of them

Phrase = tuple[str, ...]
Subject = Entry | str  # an entry, or the page of a topic that several share
Telling = tuple[str, Event | None]  # a sentence, and the ledger event that it is from


@dataclass(frozen=True, slots=True)
class Step:
    date: str | None
    entry: Entry | None = None
    commit: Commit | None = None
    context: str = ""


def _phrase(text: str) -> Phrase:
    return tuple(lower_words(text))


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
        words, lines = _phrase(text), f"\n{text.lower()}"
        alone = words if terse else [word for label in _LABELS for word in label.findall(lines)]
        found: set[Phrase] = {(word,) for word in alone}
        if not self.lengths.keys().isdisjoint(pairwise(words)):  # most texts name nothing
            for index, pair in enumerate(pairwise(words)):
                for length in self.lengths.get(pair, ()):
                    found.add(words[index : index + length])
        for phrase in sorted(found & self.named.keys()):
            place = re.search(r"(?<![^\W_])" + r"[\W_]+".join(map(re.escape, phrase)), text, re.IGNORECASE)
            context = sentence_at(text, place.start() if place else 0)
            yield from ((subject, context) for subject in self.named[phrase])


def _is_past(entry: Entry) -> bool:
    return entry.section in HISTORY_SECTIONS or entry.historic


class Trails:
    """The past is searched when the first trail is asked for."""

    def __init__(self, entries: list[Entry], connections: Connections, history: History) -> None:
        self._entries, self._connections, self._history = entries, connections, history
        self._unread = dict.fromkeys(filter(_is_past, entries))
        self._told: dict[Subject, dict[Entry, list[Telling]]] = {}
        self._subjects: dict[Entry, set[Subject]] = {}

    def forget(self, entry: Entry) -> None:
        """For when its text has changed."""
        for subject in self._subjects.pop(entry, ()):
            del self._told[subject][entry]
        if _is_past(entry):
            self._unread[entry] = None

    @cached_property
    def _topics(self) -> _Topics:
        return _Topics([entry for entry in self._entries if not _is_past(entry)])

    def _read(self, entry: Entry) -> dict[Subject, list[Telling]]:
        """What a piece of history says of current truth."""
        told: dict[Subject, list[Telling]] = defaultdict(list)
        events = entry.details.events if isinstance(entry.details, LedgerPeriod) and entry.details.counted else []
        for event in events:
            for subject, _ in self._topics.in_text(event.reason, terse=True):
                if isinstance(subject, Entry):  # a whole topic would collect half the ledger
                    told[subject].append((event.reason, event))
        for link in self._connections.outgoing[entry]:
            if not _is_past(link.target) and link.target not in told:
                told[link.target].append((link.context, None))
        for subject, context in self._topics.in_text(parse(entry.body).text):
            told[subject].append((context, None))
        for text in (entry.title, *entry.tags):
            for subject, _ in self._topics.in_text(text, terse=True):
                told[subject].append(("", None))
        return told

    def _tellings(self, subject: Subject) -> Iterator[tuple[Entry, Telling]]:
        while self._unread:
            entry, _ = self._unread.popitem()
            told = self._read(entry)
            self._subjects[entry] = set(told)
            for other, tellings in told.items():
                self._told.setdefault(other, {})[entry] = tellings
        for entry in sorted(self._told.get(subject, ()), key=self._connections.places.__getitem__):
            yield from ((entry, telling) for telling in self._told[subject][entry])
        for link in self._connections.outgoing[subject] if isinstance(subject, Entry) else ():
            if _is_past(link.target):
                yield link.target, (link.target.summary, None)

    def of(self, subject: Subject) -> list[Step]:
        """Oldest first."""
        if isinstance(subject, Entry) and _is_past(subject):
            return []
        steps: dict[Entry | Event | Commit, Step] = {}
        for entry, (context, event) in self._tellings(subject):
            entry = entry.parent if entry.kind == "ticket-doc" and entry.parent else entry
            steps.setdefault(event or entry, Step(entry.date, entry, context=context))
        if isinstance(subject, Entry):
            stamp = self._history.commit(subject.facts.get("Commit", ""))
            commits = self._history.changes.get(subject.source, []) if subject.whole_file else [stamp] if stamp else []
            steps.update({commit: Step(commit.day, commit=commit) for commit in reversed(commits)})
        return sorted(steps.values(), key=lambda step: step.date or "9")
