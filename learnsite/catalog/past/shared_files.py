"""The versions of entries that share a file, such as the bullets of KNOWLEDGE.md."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from learnsite.cache import cached
from learnsite.catalog.diff.comparison import Pair, paired
from learnsite.catalog.past.notes import earlier_text, of_one_life
from learnsite.model.entry import RETIRED_STATUSES, Entry
from learnsite.model.history import Commit, FileChange, Stored
from learnsite.model.past import Departure, Version, Wording
from learnsite.source import old_content
from learnsite.source.old_content import Blob
from learnsite.source.overlay import Overlay
from learnsite.source.paths import folder_of, join
from learnsite.source.tree import Tree
from learnsite.systems.table import SYSTEMS, System
from learnsite.text.privacy import hidden, marks

_MOST_CHANGES = 300  # of one file
_BEFORE_A_TOPIC = re.compile(r"^(?=## )", re.MULTILINE)
_RETIRED = re.compile("|".join(RETIRED_STATUSES), re.IGNORECASE)


@dataclass(frozen=True)
class _Reader:
    """It reads some texts as if nothing else were there. It can be a cached function's argument."""

    system: System
    path: str
    options: str
    tree: Tree = field(compare=False)


@cached
def _entries(reader: _Reader, text: str, *beside: tuple[str, str]) -> list[Entry]:
    texts = {reader.path: text, **dict(beside)}
    tree = Tree(Overlay(reader.tree.source, texts, alone=True), reader.tree.options, masked=True)
    found = reader.system.read(tree)
    return [one for one in found if isinstance(one, Entry) and one.source == reader.path]


@cached
def _differences(reader: _Reader, old: str, new: str) -> list[Pair]:
    pairs = paired(_entries(reader, old), _entries(reader, new))
    return [pair for pair in pairs if pair.verb or pair.has_moved]


@cached
def _topics_that_differ(old: Blob | None, new: Blob) -> tuple[str, str] | None:
    """Return two versions of a file, less the topics that are the same in both.

    A commit seldom touches more than one, and reading all of each version would take minutes.
    """
    before, after = old.text() if old else "", new.text()
    if before is None or after is None:
        return None
    old_head, *old_topics = _BEFORE_A_TOPIC.split(before)
    new_head, *new_topics = _BEFORE_A_TOPIC.split(after)
    same = set(old_topics) & set(new_topics)
    return (
        old_head + "".join(topic for topic in old_topics if topic not in same),
        new_head + "".join(topic for topic in new_topics if topic not in same),
    )


def _unmarked(text: str) -> str:
    """Return a version whose marks are mere comments, so that its private entries can be named."""
    return marks.START.sub("<!--", text)


def _name(entry: Entry) -> Hashable:
    return entry.kind, entry.group, entry.title


def _content(entry: Entry) -> Hashable:
    return _name(entry), entry.body


class SharedFile:
    """It follows a file's entries back through the commits, across new titles and topics."""

    def __init__(self, entries: Sequence[Entry], tree: Tree) -> None:
        """`entries` are those of one file that are published now."""
        path = entries[0].source
        system = next(system for system in SYSTEMS if system.name == entries[0].system)
        self._tree = tree
        self._reader = _Reader(system, path, tree.options.typed, tree)
        self.versions: dict[Entry, list[Version]] = defaultdict(list)
        self.departures: list[Departure] = []
        self.silent: set[Commit] = set()  # those that touched something private

        # Nothing earlier shows of an entry that is private now, or has a part that is.
        self._private = {_name(entry) for entry in self._withheld_in(tree.peek(path))}
        self._followed = {_name(one): one for one in entries if _name(one) not in self._private}
        self._add_retirements([entry for entry in entries if entry.retired])
        for change in self._changes_of(path):
            if not self._add(change):
                break
        for versions in self.versions.values():
            versions.sort(key=lambda version: version.commit.age)

    def _changes_of(self, path: str) -> list[FileChange]:
        edits = self._tree.source.log.history.edits.get(self._tree.source.real(path) or path, ())
        return list(islice(of_one_life(edits), _MOST_CHANGES))

    def _blob(self, stored: Stored) -> Blob:
        return old_content.blob(self._tree.source, stored)

    def _add(self, change: FileChange) -> bool:
        """Add what one commit did. Return False if the file was unpublished before or after it."""
        assert change.new
        texts = _topics_that_differ(change.old and self._blob(change.old), self._blob(change.new))
        names = [stored.path for stored in (change.old, change.new) if stored]
        policy = self._tree.policy
        if texts is None or any(map(policy.why_by_name, names)):
            return False
        if any(policy.why_by_text(name, text) for name in names for text in texts):
            return False
        for text in texts:
            self._private.update(map(_name, self._withheld_in(text)))
        for pair in _differences(self._reader, *map(_unmarked, texts)):
            self._add_pair(pair, change.commit)
        return True

    def _withheld_in(self, text: str) -> list[Entry]:
        """Return the entries of a version that the site would not show whole."""
        withheld, _ = self._tree.gate.passages(self._reader.path, text)
        if not withheld:
            return []
        screened = _unmarked(hidden.without_lines(text, withheld))
        shown = set(map(_content, _entries(self._reader, screened)))
        return [
            one for one in _entries(self._reader, _unmarked(text)) if _content(one) not in shown
        ]

    def _add_pair(self, pair: Pair, commit: Commit) -> None:
        old, new = pair
        names = [_name(one) for one in pair if one]
        said = "\n".join(f"{one.title}\n{one.body}" for one in pair if one)
        is_hidden_now = self._tree.gate.repeats_hidden_text(said, self._reader.path)
        if is_hidden_now or not self._private.isdisjoint(names):
            self._private.update(names)
            self.silent.add(commit)
        elif new is None:
            assert old
            if old.section in self._tree.options.sections:
                self.departures.append(Departure(commit, old.kind, old.title))
        elif entry := self._followed.get(_name(new)):
            if pair.verb:
                self.versions[entry].append(Version(commit, pair.verb, *map(_wording, pair)))
            if old:
                self._followed.setdefault(_name(old), entry)

    def _add_retirements(self, retired: list[Entry]) -> None:
        """Add the commits that retired entries by the file which holds their statuses."""
        name = self._reader.system.status_file
        if not (name and retired):
            return
        path = join(folder_of(self._reader.path), name)
        waiting = {_name(entry): entry for entry in retired}
        for change in self._changes_of(path):
            old, new = (earlier_text(self._blob(one)) or "" if one else "" for one in change[1:])
            if _RETIRED.findall(old) == _RETIRED.findall(new):  # as after a mere hit
                continue
            for found in self._retired_by(path, new) - self._retired_by(path, old):
                if entry := waiting.pop(found, None):
                    after = Wording(entry.title, entry.status, "")
                    version = Version(change.commit, "retired", after._replace(status=None), after)
                    self.versions[entry].append(version)

    def _retired_by(self, path: str, statuses: str) -> set[Hashable]:
        text = _unmarked(self._tree.peek(self._reader.path))
        return {_name(one) for one in _entries(self._reader, text, (path, statuses)) if one.retired}


def _wording(entry: Entry | None) -> Wording | None:
    return Wording(entry.title, entry.status, entry.body) if entry else None
