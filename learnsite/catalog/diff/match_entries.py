"""Matching the entries of two snapshots of a repository, and classifying each change."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.past import Verb
from learnsite.systems.notes.managed_blocks import comparable_text
from learnsite.text.strings import lower_words

_MIN_SIMILARITY = 0.6  # the share of common words from which two texts count as one entry, reworded
_MIN_WORDS = 4
_MAX_ENTRIES_PER_WORD = 20  # a word in more entries than this is not used to find candidates
_CANDIDATES = 3


class Pair(NamedTuple):
    """One entry in the old and the new snapshot. Either side may be None."""

    old: Entry | None
    new: Entry | None

    @property
    def verb(self) -> Verb | None:
        """How the entry changed, or None if its content is the same."""
        if self.old is None or self.new is None:
            return "added" if self.new else "removed"
        if self.new.retired and not self.old.retired:
            return "retired"
        return None if _has_same_content(self.old, self.new) else "changed"

    @property
    def has_moved(self) -> bool:
        if self.old is None or self.new is None:
            return False
        is_in_other_topic = bool(self.new.anchor) and self.old.group != self.new.group
        return self.old.source != self.new.source or is_in_other_topic


def _has_same_content(old: Entry, new: Entry) -> bool:
    is_same_text = old.body == new.body or comparable_text(old.source, old.body) == comparable_text(
        new.source, new.body
    )
    return is_same_text and _metadata(old) == _metadata(new)


def _metadata(entry: Entry) -> tuple[object, ...]:
    """Return the fields to compare besides the body.

    A whole file's title and date are left out, because they may be derived from its name or from
    git.
    """
    properties = {prop.name: prop.value for prop in entry.properties}
    check = entry.checked and entry.checked.tag
    if entry.whole_file:
        return entry.status, properties, check
    events = entry.details.count if isinstance(entry.details, LedgerPeriod) else None
    stamp = (entry.date, entry.commit, check)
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
    """Pair the entries of two snapshots: first those of `after` in order, then the removed ones."""
    old = dict.fromkeys(before)  # sets that keep their order
    new = dict.fromkeys(after)
    earlier: dict[Entry, Entry] = {}

    def take(matches: Iterator[tuple[Entry, Entry]]) -> None:
        for old_entry, new_entry in list(matches):
            earlier[new_entry] = old_entry
            del old[old_entry], new[new_entry]

    for key in (_location_and_text_key, _location_key, _text_key, _title_key):
        take(_match_by_key(key, list(old), list(new)))
    take(_match_by_similarity(list(old), list(new)))
    return [
        *(Pair(earlier.get(entry), entry) for entry in after),
        *(Pair(old_entry, None) for old_entry in old),
    ]


def _location_and_text_key(entry: Entry) -> Hashable:
    """Return a key of location and body, since two bullets of a topic may share a title."""
    return _location_key(entry), entry.body


def _location_key(entry: Entry) -> Hashable:
    if entry.whole_file:
        return entry.source
    if entry.anchor:
        return entry.kind, entry.source, entry.group, entry.title
    return entry.kind, entry.key


def _text_key(entry: Entry) -> Hashable:
    text = comparable_text(entry.source, entry.body)
    # Short bodies are often alike, and then only the title tells them apart.
    return entry.whole_file, text, entry.title if len(text.split()) < _MIN_WORDS else ""


def _title_key(entry: Entry) -> Hashable:
    # Every skill has its "Examples", and every ticket its "Plan".
    return entry.kind, entry.title, entry.parent.title if entry.parent else ""


def _match_by_key(
    key: Callable[[Entry], Hashable], old: list[Entry], new: list[Entry]
) -> Iterator[tuple[Entry, Entry]]:
    """Yield the pairs of an old and a new entry that have the same key."""
    unmatched = defaultdict(list)
    for entry in reversed(old if new else []):
        unmatched[key(entry)].append(entry)
    for entry in new if old else []:
        if same := unmatched.get(key(entry)):
            yield same.pop(), entry


def _match_by_similarity(old: list[Entry], new: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Yield the pairs that share most of their words, the closest first."""
    if not (old and new):
        return
    words = {entry: _words(entry) for entry in (*old, *new)}
    entries_by_word = defaultdict(list)
    for entry in old:
        for word in words[entry]:
            entries_by_word[word].append(entry)
    close = []
    for entry in new:
        rare = (
            entries_by_word[word]
            for word in sorted(words[entry])
            if len(entries_by_word[word]) <= _MAX_ENTRIES_PER_WORD
        )
        sharing = Counter(other for others in rare for other in others)
        for other, _ in sharing.most_common(_CANDIDATES):
            share = len(words[entry] & words[other]) / len(words[entry] | words[other])
            if share >= _MIN_SIMILARITY and entry.whole_file == other.whole_file:
                close.append((share, other, entry))
    taken: set[Entry] = set()
    for _, one, other in sorted(close, key=lambda found: -found[0]):
        if taken.isdisjoint((one, other)):
            taken.update((one, other))
            yield one, other


def _words(entry: Entry) -> set[str]:
    found = set(lower_words(f"{entry.title} {comparable_text(entry.source, entry.body)}"))
    return found if len(found) >= _MIN_WORDS else set()
