"""The versions of entries that share a file, such as the bullets of KNOWLEDGE.md."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from learnsite.cache import cached
from learnsite.catalog.diff.match_entries import Pair, paired
from learnsite.catalog.past.note_versions import earlier_text, since_creation
from learnsite.model.entry import RETIRED_STATUSES, Entry
from learnsite.model.history import Commit, FileChange, FileVersion
from learnsite.model.past import EntryText, RemovedEntry, Version
from learnsite.source import old_content
from learnsite.source.old_content import Blob
from learnsite.source.overlay import Overlay
from learnsite.source.tree import Tree
from learnsite.systems.notes import stamped
from learnsite.systems.table import System, reader_of
from learnsite.text.paths import folder_of, join
from learnsite.text.privacy import hidden, marks

_MAX_CHANGES = 300  # of one file
_BEFORE_A_TOPIC = re.compile(r"^(?=## )", re.MULTILINE)
_RETIRED = re.compile("|".join(RETIRED_STATUSES), re.IGNORECASE)


@dataclass(frozen=True)
class _Reader:
    """The system and settings with which to read a file in isolation. It is part of cache keys."""

    system: System
    path: str
    options: str
    tree: Tree = field(compare=False)


@cached
def _entries(reader: _Reader, text: str, *beside: tuple[str, str]) -> list[Entry]:
    """Return the entries in one version of the file. `beside` adds other files as (path, text)."""
    texts = {reader.path: text, **dict(beside)}
    tree = Tree(Overlay(reader.tree.source, texts, alone=True), reader.tree.options, masked=True)
    found = reader.system.read(tree)
    entries = [entry for entry in found if isinstance(entry, Entry) and entry.source == reader.path]
    return stamped.all_revised(entries, tree)


@cached
def _differences(reader: _Reader, old: str, new: str) -> list[Pair]:
    pairs = paired(_entries(reader, old), _entries(reader, new))
    return [pair for pair in pairs if pair.verb or pair.has_moved]


@cached
def _topics_that_differ(old: Blob | None, new: Blob) -> tuple[str, str] | None:
    """Return two versions of a file, excluding the topics that are the same in both.

    A commit seldom touches more than one topic, and parsing every version in full would take
    minutes. Returns None if either version cannot be read.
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
    """Turn the privacy marks into plain comments, so that private entries can be identified."""
    return marks.START.sub("<!--", text)


def _identity(entry: Entry) -> Hashable:
    return entry.kind, entry.group, entry.title


def _content(entry: Entry) -> Hashable:
    return _identity(entry), entry.body


class SharedFileHistory:
    """The versions of the entries in one shared file, traced across changes of title and topic."""

    def __init__(self, entries: Sequence[Entry], tree: Tree) -> None:
        """Trace the history of `entries`, which are the currently published entries of one file."""
        path = entries[0].source
        self._tree = tree
        self._reader = _Reader(reader_of(entries[0].system), path, tree.options.cache_key, tree)
        self.versions: dict[Entry, list[Version]] = defaultdict(list)
        self.removed_entries: list[RemovedEntry] = []
        self.private_commits: set[Commit] = set()  # the commits that touched a private entry

        # An entry that is now private, even in part, shows no earlier versions.
        self._private = {_identity(entry) for entry in self._withheld_in(tree.peek(path))}
        self._followed = {
            _identity(entry): entry for entry in entries if _identity(entry) not in self._private
        }
        self._add_retirements([entry for entry in entries if entry.retired])
        for change in self._changes_of(path):
            if not self._add_change(change):
                break
        for versions in self.versions.values():
            versions.sort(key=lambda version: version.commit.age)

    def _changes_of(self, path: str) -> list[FileChange]:
        edits = self._tree.source.log.history.edits.get(self._tree.source.real(path) or path, ())
        return list(islice(since_creation(edits), _MAX_CHANGES))

    def _blob(self, stored: FileVersion) -> Blob:
        return old_content.blob(self._tree.source, stored)

    def _add_change(self, change: FileChange) -> bool:
        """Record one commit's changes. Return False if the file was unpublished before or after."""
        assert change.new
        texts = _topics_that_differ(change.old and self._blob(change.old), self._blob(change.new))
        names = [stored.path for stored in (change.old, change.new) if stored]
        policy = self._tree.policy
        if texts is None or any(map(policy.why_by_name, names)):
            return False
        if any(policy.why_by_text(name, text) for name in names for text in texts):
            return False
        for text in texts:
            self._private.update(map(_identity, self._withheld_in(text)))
        for pair in _differences(self._reader, *map(_unmarked, texts)):
            self._add_pair(pair, change.commit)
        return True

    def _withheld_in(self, text: str) -> list[Entry]:
        """Return the entries of a version that the site would withhold, wholly or in part."""
        withheld, _ = self._tree.gate.passages(self._reader.path, text)
        if not withheld:
            return []
        screened = _unmarked(hidden.without_lines(text, withheld))
        shown = set(map(_content, _entries(self._reader, screened)))
        return [
            entry
            for entry in _entries(self._reader, _unmarked(text))
            if _content(entry) not in shown
        ]

    def _add_pair(self, pair: Pair, commit: Commit) -> None:
        """Record one entry's change as a version or a removal, or mark the commit as private."""
        old, new = pair
        names = [_identity(one) for one in pair if one]
        text_of_both = "\n".join(f"{one.title}\n{one.body}" for one in pair if one)
        is_hidden_now = self._tree.gate.repeats_hidden_text(text_of_both, self._reader.path)
        if is_hidden_now or not self._private.isdisjoint(names):
            self._private.update(names)
            self.private_commits.add(commit)
        elif new is None:
            assert old
            if old.section in self._tree.options.sections:
                self.removed_entries.append(RemovedEntry(commit, old.kind, old.title))
        elif entry := self._followed.get(_identity(new)):
            if pair.verb:
                self.versions[entry].append(Version(commit, pair.verb, *map(_wording, pair)))
            if old:
                self._followed.setdefault(_identity(old), entry)

    def _add_retirements(self, retired: list[Entry]) -> None:
        """Record the commits that retired entries by changing the system's status file."""
        name = self._reader.system.status_file
        if not (name and retired):
            return
        path = join(folder_of(self._reader.path), name)
        waiting = {_identity(entry): entry for entry in retired}
        for change in self._changes_of(path):
            old, new = (
                earlier_text(self._blob(stored)) or "" if stored else "" for stored in change[1:]
            )
            if _RETIRED.findall(old) == _RETIRED.findall(new):  # such as a new hit count
                continue
            for found in self._retired_by(path, new) - self._retired_by(path, old):
                if entry := waiting.pop(found, None):
                    after = EntryText(entry.title, entry.status, "")
                    version = Version(change.commit, "retired", after._replace(status=None), after)
                    self.versions[entry].append(version)

    def _retired_by(self, path: str, statuses: str) -> set[Hashable]:
        """Return the identities of the entries that this text of the status file retires."""
        text = _unmarked(self._tree.peek(self._reader.path))
        return {
            _identity(entry)
            for entry in _entries(self._reader, text, (path, statuses))
            if entry.retired
        }


def _wording(entry: Entry | None) -> EntryText | None:
    return EntryText(entry.title, entry.status, entry.body) if entry else None
