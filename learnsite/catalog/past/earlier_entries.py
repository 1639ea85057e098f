"""Reading an entry as it stood at an earlier commit, with the reader that made it.

Only that reader knows what ends a ticket: a ticked box, a move, or a line in another file.
Reading all its files at many commits would be slow, so it sees only those near the entry.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.errors import LearnsiteError
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import KINDS
from learnsite.source.revision import Excerpt
from learnsite.source.tree import Tree
from learnsite.systems.table import reader_of
from learnsite.text.paths import folder_of, folders_above, is_note

# The limit on all reading, in bytes of Markdown. It keeps a long history from slowing a build.
_BUDGET = 5_000_000
_COST_OF_A_READING = 10_000
_COST_OF_AN_ENTRY = 100  # even if its file has been parsed before
_DATA_IS_QUICKER = 4  # a file such as JSON is read about this many times as fast as Markdown


class CannotTellError(Exception):
    """An earlier commit cannot be read, because git lacks its files or the budget is spent."""


@dataclass(frozen=True)
class Scope:
    """The part of a repository that one system or layout is given to read."""

    system: str
    shown: frozenset[str]  # files and folders
    options: str
    others: AbstractSet[str] = field(compare=False)  # these are hidden, unless they are `shown`
    tree: Tree = field(compare=False)

    def hides(self, path: str) -> bool:
        return path in self.others and path not in self.shown


class _Reading(NamedTuple):
    by_id: Mapping[str, Entry]
    by_source: Mapping[str, Entry]  # the whole-file entries
    costs: Mapping[Hashable, int]  # by the version of each file that gave an entry


class EarlierEntries:
    """Finds today's entries in earlier commits."""

    def __init__(self, entries: Sequence[Entry], tree: Tree) -> None:
        self._tree = tree
        self._history = tree.source.log.history
        self._attachments: dict[Entry, list[Entry]] = defaultdict(list)
        self._by_system: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_system[entry.system].append(entry)
            if entry.parent and KINDS[entry.kind].is_attachment:
                self._attachments[entry.parent].append(entry)
        self._places: dict[str, tuple[set[str], set[str]]] = {}
        self._readings: dict[tuple[Scope, Commit], _Reading] = {}
        self._paid_for: set[Hashable] = set()
        self._budget = _BUDGET

    def files_of(self, entry: Entry) -> set[str]:
        """Return the files of an entry and of its attachments."""
        return {one.source for one in (entry, *self._attachments.get(entry, ()))}

    def scopes(self, entry: Entry) -> list[Scope]:
        """Return the scopes in which to look for an entry, the narrowest first.

        The first hides the files of all other entries. The second hides only their folders, for a
        reader that needs a note beside or above the entry, such as a roadmap.
        The last hides nothing.
        """
        if entry.system not in self._places:
            sources = {one.source for one in self._by_system[entry.system]}
            notes = self._with_earlier_names(filter(is_note, sources))
            folders = _folders_of(notes)
            self._places[entry.system] = (notes | folders, folders)
        notes_and_folders, folders = self._places[entry.system]
        own = self._with_earlier_names(self.files_of(entry))
        own_folders = frozenset(_folders_of(own))
        options = self._tree.options.cache_key
        return [
            Scope(entry.system, own_folders | own, options, notes_and_folders, self._tree),
            Scope(entry.system, own_folders, options, folders, self._tree),
            Scope(entry.system, frozenset(), options, frozenset(), self._tree),
        ]

    def at(self, commit: Commit, entry: Entry, scope: Scope) -> Entry | None:
        """Return an entry as it stood at a commit, or None if it was not there."""
        reading = self._readings.get((scope, commit)) or self._read(scope, commit)
        if entry.id in reading.by_id or not entry.whole_file:
            return reading.by_id.get(entry.id)
        # A move, such as to an archive, may have changed its id.
        names = sorted(self._with_earlier_names([entry.source]))
        return next(filter(None, map(reading.by_source.get, names)), None)

    def _read(self, scope: Scope, commit: Commit) -> _Reading:
        if self._budget <= 0 or self._tree.source.objects.has_given_up:
            raise CannotTellError
        try:
            reading = self._readings[scope, commit] = _reading(scope, commit.hash)
        except LearnsiteError:
            raise CannotTellError from None
        self._budget -= _COST_OF_A_READING + _COST_OF_AN_ENTRY * len(reading.by_id)
        if commit.age:  # the newest commit's files have been parsed already
            self._budget -= sum(reading.costs[new] for new in reading.costs.keys() - self._paid_for)
        self._paid_for.update(reading.costs)
        return reading

    def _with_earlier_names(self, paths: Iterable[str]) -> set[str]:
        names = set(paths)
        changes = [change for path in names for change in self._history.edits.get(path, ())]
        return names | {change.old.path for change in changes if change.old}


def _folders_of(paths: Iterable[str]) -> set[str]:
    parents = set(map(folder_of, paths))
    return parents.union(*map(folders_above, parents))


@cached
def _reading(scope: Scope, commit: str) -> _Reading:
    source = Excerpt(scope.tree.source, commit, scope.hides)
    tree = Tree(source, scope.tree.options, masked=True)
    entries = [found for found in reader_of(scope.system).read(tree) if isinstance(found, Entry)]
    costs = {
        source.version(path): source.size(path) // (1 if is_note(path) else _DATA_IS_QUICKER)
        for path in filter(source.item, {entry.source for entry in entries})
    }
    by_source = {entry.source: entry for entry in entries if entry.whole_file}
    return _Reading({entry.id: entry for entry in entries}, by_source, costs)
