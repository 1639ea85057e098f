"""Telling which entries of one moment are those of another, and what became of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.past import Verb
from learnsite.systems.notes.managed import gist
from learnsite.text.words import lower_words

_SAME_WORDS = 0.6  # the share from which two texts are one entry, reworded
_FEWEST_WORDS = 4
_COMMON = 20  # entries; a word that more have is no sign of which one is meant
_CANDIDATES = 3


class Pair(NamedTuple):
    """One entry at both moments. It may be absent at one of them."""

    old: Entry | None
    new: Entry | None

    @property
    def verb(self) -> Verb | None:
        """What became of it, or None if it says the same as before."""
        if self.old is None or self.new is None:
            return "added" if self.new else "removed"
        if self.new.retired and not self.old.retired:
            return "retired"
        return None if _says_the_same(self.old, self.new) else "changed"

    @property
    def has_moved(self) -> bool:
        if self.old is None or self.new is None:
            return False
        is_in_other_topic = bool(self.new.anchor) and self.old.group != self.new.group
        return self.old.source != self.new.source or is_in_other_topic


def _says_the_same(old: Entry, new: Entry) -> bool:
    is_same_text = old.body == new.body or gist(old.source, old.body) == gist(new.source, new.body)
    return is_same_text and _stated(old) == _stated(new)


def _stated(entry: Entry) -> tuple[object, ...]:
    """Return what an entry states beside its body. A file's title and date may be only derived."""
    properties = {one.name: one.value for one in entry.properties}
    if entry.whole_file:
        return entry.status, properties
    events = entry.details.count if isinstance(entry.details, LedgerPeriod) else None
    stamp = (entry.date, entry.commit)
    return (
        entry.title,
        entry.status,
        entry.summary,
        entry.paths,
        entry.facts,
        properties,
        stamp,
        events,
    )


def paired(before: Sequence[Entry], after: Sequence[Entry]) -> list[Pair]:
    """Return every entry of both moments once, in the later order and then the removed ones."""
    old = dict.fromkeys(before)  # sets that keep their order
    new = dict.fromkeys(after)
    earlier: dict[Entry, Entry] = {}

    def take(matches: Iterator[tuple[Entry, Entry]]) -> None:
        for one, other in list(matches):
            earlier[other] = one
            del old[one], new[other]

    for key in (_place_and_text, _place, _text, _title):
        take(_with_same(key, list(old), list(new)))
    take(_reworded(list(old), list(new)))
    return [
        *(Pair(earlier.get(entry), entry) for entry in after),
        *(Pair(one, None) for one in old),
    ]


def _place_and_text(entry: Entry) -> Hashable:
    """Two bullets of one topic may have the same title."""
    return _place(entry), entry.body


def _place(entry: Entry) -> Hashable:
    if entry.whole_file:
        return entry.source
    if entry.anchor:
        return entry.kind, entry.source, entry.group, entry.title
    return entry.kind, entry.key


def _text(entry: Entry) -> Hashable:
    text = gist(entry.source, entry.body)
    # Short bodies are often alike, and then only the title tells them apart.
    return entry.whole_file, text, entry.title if len(text.split()) < _FEWEST_WORDS else ""


def _title(entry: Entry) -> Hashable:
    # Every skill has its "Examples", and every ticket its "Plan".
    return entry.kind, entry.title, entry.parent.title if entry.parent else ""


def _with_same(
    key: Callable[[Entry], Hashable], old: list[Entry], new: list[Entry]
) -> Iterator[tuple[Entry, Entry]]:
    waiting = defaultdict(list)
    for entry in reversed(old if new else []):
        waiting[key(entry)].append(entry)
    for entry in new if old else []:
        if same := waiting.get(key(entry)):
            yield same.pop(), entry


def _reworded(old: list[Entry], new: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Yield the pairs that share most of their words, the closest first."""
    if not (old and new):
        return
    words = {entry: _words(entry) for entry in (*old, *new)}
    having = defaultdict(list)
    for entry in old:
        for word in words[entry]:
            having[word].append(entry)
    close = []
    for entry in new:
        rare = (having[word] for word in sorted(words[entry]) if len(having[word]) <= _COMMON)
        sharing = Counter(other for others in rare for other in others)
        for other, _ in sharing.most_common(_CANDIDATES):
            share = len(words[entry] & words[other]) / len(words[entry] | words[other])
            if share >= _SAME_WORDS and entry.whole_file == other.whole_file:
                close.append((share, other, entry))
    taken: set[Entry] = set()
    for _, one, other in sorted(close, key=lambda found: -found[0]):
        if taken.isdisjoint((one, other)):
            taken.update((one, other))
            yield one, other


def _words(entry: Entry) -> set[str]:
    found = set(lower_words(f"{entry.title} {gist(entry.source, entry.body)}"))
    return found if len(found) >= _FEWEST_WORDS else set()
