"""The repository's commits, and the changes that each made to files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from learnsite.model.problem import Problem

_SHORT_HASH = 7


@dataclass(frozen=True, slots=True, eq=False)
class Commit:
    """One git commit.

    The subject is left out because it may be private. `Catalog.subjects` has the published ones.
    """

    hash: str
    day: str
    age: int  # its index in the log, where 0 is the newest
    committed: str  # the commit date; a rebase changes it, but not `day`
    merge: Commit | None = None  # the merge that brought it to the main line, if any

    def follows(self, other: Commit) -> bool:
        """Return whether this commit was made, or reached the main line, after the other."""
        return self.age < other.age or self.arrival_age < other.arrival_age

    @property
    def arrival_age(self) -> int:
        """The `age` of the commit's merge, or its own if it was made on the main line."""
        return (self.merge or self).age

    @property
    def order(self) -> tuple[int, int]:
        """The sort key that puts the last commit to reach the main line first."""
        return self.arrival_age, self.age

    @property
    def arrived(self) -> str:
        """The day on which the commit reached the main line."""
        return (self.merge or self).committed


class Removal(NamedTuple):
    """The commit that deleted or renamed a file."""

    commit: Commit
    new_name: str | None  # the file's present name, if it was only renamed


class FileVersion(NamedTuple):
    """One version of a file in git."""

    path: str
    blob: str


class FileChange(NamedTuple):
    """One commit's change to a file. `old` is None if it added the file, `new` if it removed it."""

    commit: Commit
    old: FileVersion | None
    new: FileVersion | None


@dataclass(frozen=True, eq=False)
class History:
    """The git log, indexed by file.

    Paths are relative to the root. A renamed file keeps the commits of its earlier names.
    """

    commits: Sequence[Commit] = ()
    # Each file's commits, newest first, excluding renames that left the content unchanged.
    changes: Mapping[str, Sequence[Commit]] = field(default_factory=dict)
    removals: Mapping[str, Removal] = field(default_factory=dict)
    # The changes to each note and status file, newest first, including such renames.
    edits: Mapping[str, Sequence[FileChange]] = field(default_factory=dict)
    code_edits: Mapping[str, Sequence[FileChange]] = field(default_factory=dict)  # all other files
    problem: Problem | None = None  # why the history is missing or incomplete

    def commit(self, prefix: str | None) -> Commit | None:
        """Return the commit whose hash starts with the prefix, or None unless exactly one does."""
        if not prefix:
            return None
        candidates = self._by_short_hash.get(prefix[:_SHORT_HASH], ())
        found = [commit for commit in candidates if commit.hash.startswith(prefix)]
        return found[0] if len(found) == 1 else None

    def knew(self, path: str) -> bool:
        """Return whether a missing file or folder existed in an earlier commit."""
        return path in self.removals or path in self.removed_folders

    def edits_of(self, path: str) -> Sequence[FileChange]:
        """Return the changes to any file, newest first. A renamed file goes by its present name."""
        return self.edits.get(path) or self.code_edits.get(path, ())

    @cached_property
    def paths(self) -> frozenset[str]:
        """Every file that git has known."""
        return frozenset(self.changes.keys() | self.removals.keys())

    @cached_property
    def by_commit(self) -> Mapping[Commit, Mapping[str, FileChange]]:
        """Each commit's changes, by the present name of the file."""
        found: dict[Commit, dict[str, FileChange]] = {}
        for path, changes in (*self.edits.items(), *self.code_edits.items()):
            for change in changes:
                found.setdefault(change.commit, {})[path] = change
        return found

    @cached_property
    def removed_folders(self) -> Mapping[str, Commit]:
        """Each folder from which a file was removed, with the last commit that removed one."""
        found: dict[str, Commit] = {}
        for path, removal in self.removals.items():
            while (path := path.rpartition("/")[0]) and path not in found:
                found[path] = removal.commit
        return found

    @cached_property
    def later_names(self) -> Mapping[str, set[str]]:
        """Each earlier path of a renamed note, with the latest paths of the notes that had it."""
        found: dict[str, set[str]] = {}
        for name, changes in self.edits.items():
            for change in changes:
                if change.old and change.old.path != name:
                    found.setdefault(change.old.path, set()).add(name)
        return found

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        """The paths of the files that still exist, by file name."""
        found: dict[str, list[str]] = {}
        for path in self.changes.keys() - self.removals.keys():
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    @cached_property
    def _by_short_hash(self) -> dict[str, list[Commit]]:
        found: dict[str, list[Commit]] = {}
        for commit in self.commits:
            found.setdefault(commit.hash[:_SHORT_HASH], []).append(commit)
        return found
