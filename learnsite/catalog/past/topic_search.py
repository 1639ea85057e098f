"""An index that finds where history entries name a current entry or topic."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from learnsite.cache import cached
from learnsite.model.details import Event, LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.text.markdown.document import parse
from learnsite.text.strings import lower_words, sentence_at

# In prose, one word is too common to mean a page. It counts only as an item's label, or after
# `topic:`.
_LABELS = (re.compile(r"\n([^\W_]+)(?=\s*[:(—–|]|$)"), re.compile(r"topic: ?([^\W_]+)"))
_MAX_WORDS = 16
_MAX_SUBJECTS_PER_NAME = 20  # a name that more entries share, such as `index`, is ignored

Phrase = tuple[str, ...]
Subject = Entry | str  # an entry, or the page of a topic that several entries share


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """One searchable text of a history entry: its body, its title, a tag or an event's reason."""

    entry: Entry
    text: str
    is_body: bool
    event: Event | None
    words: str  # in lower case, each between spaces
    keys: array[int]  # the hashes of its word pairs, and of the words that count alone

    def sentence(self, phrase: Phrase) -> str:
        """Return the sentence of the passage that contains the phrase."""
        pattern = r"(?<![^\W_])" + r"[\W_]+".join(map(re.escape, phrase))
        match = re.search(pattern, self.text, re.IGNORECASE)
        return sentence_at(self.text, match.start() if match else 0)


class TopicIndex:
    """An inverted index from the names of current entries and topics to passages of history."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._phrases = _phrases_of([entry for entry in entries if _is_topic(entry)])
        phrases = chain.from_iterable(self._phrases.values())
        wanted = {key for phrase in phrases for key in _keys_of(phrase)}
        past = (entry for entry in entries if entry.is_historical_record)
        self._passages = [passage for entry in past for passage in _passages(entry)]
        self._postings: dict[int, set[int]] = {}  # the indexes of the passages with each key
        for index, passage in enumerate(self._passages):
            for key in wanted.intersection(passage.keys):
                self._postings.setdefault(key, set()).add(index)

    def passages_naming(self, subject: Subject) -> Iterator[tuple[Passage, Phrase]]:
        """Yield each passage that names the subject, in order, with the name that it uses."""
        found: dict[int, Phrase] = {}
        for phrase in sorted(self._phrases.get(subject, ())):
            first, *others = sorted(
                (self._postings.get(key, set()) for key in _keys_of(phrase)), key=len
            )
            spaced = _spaced(phrase)
            for index in first.intersection(*others):
                if spaced in self._passages[index].words:
                    found.setdefault(index, phrase)
        for index in sorted(found):
            yield self._passages[index], found[index]


def _is_topic(entry: Entry) -> bool:
    return KINDS[entry.kind].is_topic and not entry.is_historical_record


def _phrases_of(entries: Sequence[Entry]) -> dict[Subject, list[Phrase]]:
    """Return the names of each subject, excluding names that are too long or too common."""
    named: dict[Phrase, set[Subject]] = {}
    for entry in entries:
        for phrase, subject in _names(entry):
            named.setdefault(phrase, set()).add(subject)
    phrases: dict[Subject, list[Phrase]] = {}
    for phrase, subjects in named.items():
        if 0 < len(phrase) <= _MAX_WORDS and len(subjects) <= _MAX_SUBJECTS_PER_NAME:
            for subject in subjects:
                phrases.setdefault(subject, []).append(phrase)
    return phrases


@cached
def _names(entry: Entry) -> list[tuple[Phrase, Subject]]:
    names: list[tuple[str, Subject]] = [(name, entry) for name in (entry.title, *entry.names)]
    if not entry.anchor:
        names.append((entry.key.rpartition("/")[2], entry))
    elif entry.group:
        names.append((entry.group, entry.page))
    return [(tuple(lower_words(name)), subject) for name, subject in names]


def _keys_of(phrase: Phrase) -> Iterator[int]:
    return map(hash, phrase if len(phrase) == 1 else pairwise(phrase))


def _spaced(words: Sequence[str]) -> str:
    return f" {' '.join(words)} "


@cached
def _passages(entry: Entry) -> list[Passage]:
    period = entry.details if isinstance(entry.details, LedgerPeriod) else None
    events = period.events if period and period.counted else ()
    return [
        *(_passage(entry, event.reason, event=event) for event in events),
        _passage(entry, parse(entry.body).text, is_body=True),
        *(_passage(entry, text) for text in (entry.title, *entry.tags)),
    ]


def _passage(
    entry: Entry, text: str, *, is_body: bool = False, event: Event | None = None
) -> Passage:
    words = alone = lower_words(text)
    if is_body:
        lines = f"\n{text.lower()}"
        alone = [word for label in _LABELS for word in label.findall(lines)]
    keys = array("q", map(hash, chain(alone, pairwise(words))))
    return Passage(entry, text, is_body, event, _spaced(words), keys)
