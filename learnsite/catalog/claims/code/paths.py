"""The paths that a repository has or had, looked up by their last segments."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.history import Commit, History
from learnsite.source import survey
from learnsite.source.code_files import CodeFiles
from learnsite.text.paths import folder_of, folders_above, name_of, stem_of

_MANY_FILES = 5
_DATA = re.compile(
    r"\.(jsonl?|ya?ml|toml|ini|conf|cfg|xml|txt|md|log|db|sqlite3?|csv|html|lock|pid|sock|env)$"
    r"|(^|/)\.[^/]+$"
)


class Gone(NamedTuple):
    """A file or folder that was removed or renamed."""

    path: str
    commit: Commit | None  # None if that is not committed yet
    new_path: str | None


class PathSet:
    """Some files, and the folders above them."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = frozenset(files)
        self.folders = {folder for file in self.files for folder in folders_above(file)}
        self._by_name: dict[str, list[str]] = {}
        for path in sorted(self.files | self.folders):
            self._by_name.setdefault(name_of(path), []).append(path)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached
    def ending_in(self, tail: str) -> list[str]:
        """Return the paths whose last segments are `tail`."""
        same_name = self._by_name.get(name_of(tail), [])
        return [path for path in same_name if path == tail or path.endswith(f"/{tail}")]

    @cached_property
    def sorted_files(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def endings(self) -> frozenset[str]:
        """The extensions that several files have."""
        counts = Counter(name_of(file).rpartition(".")[2] for file in self.files)
        return frozenset(ending for ending, count in counts.items() if count >= _MANY_FILES)

    @cached_property
    def stems(self) -> frozenset[str]:
        """Every file's and folder's name, without its extensions and in lower case."""
        return frozenset(map(stem_of, self._by_name))


@cached
def path_set(files: frozenset[str]) -> PathSet:
    return PathSet(files)


def is_data(path: str) -> bool:
    """Return whether a file holds settings or data. A program may make such a file as it runs."""
    return bool(_DATA.search(path))


@cached
def is_own(path: str) -> bool:
    """Return whether a path is outside third-party code, generated files, samples and templates."""
    return not path or (is_own(folder_of(path)) and not survey.why_skipped(folder_of(path), {}))


class Paths:
    """The present and the former paths of a repository."""

    def __init__(self, files: CodeFiles, history: History) -> None:
        self._files = files
        self._history = history

    @cached_property
    def present(self) -> PathSet:
        return path_set(self._files.paths)

    @cached_property
    def former(self) -> PathSet:
        """The files that were removed or renamed, and their folders, some of which remain."""
        return path_set(frozenset(self._new_paths.keys() - self.present.files))

    def gone(self, path: str) -> Gone | None:
        """Return how a path went, or None if it exists or never did."""
        if path in self.present or path not in self.former:
            return None
        if path in self.former.files:
            return Gone(path, self._commit_of(path), self._new_path(path))
        files = self._former_files_below[path]
        commits = [commit for file in files if (commit := self._commit_of(file))]
        last = min(commits, key=lambda one: one.age) if len(commits) == len(files) else None
        last_files = [file for file in files if self._commit_of(file) is last]
        return Gone(path, last, self._new_folder(path, last_files))

    def held_only_data(self, path: str) -> bool:
        """Return whether a file is data, or a former folder held nothing else."""
        return all(map(is_data, self._former_files_below.get(path, [path])))

    def _commit_of(self, file: str) -> Commit | None:
        """Return the commit that renamed a file or, if it was removed afterwards, that one."""
        if file in self._files.uncommitted.removed:
            return None
        commit, new_path = self._history.removals[file]
        return (
            self._history.removals[new_path].commit
            if new_path and new_path in self._history.removals
            else commit
        )

    def _new_path(self, file: str) -> str | None:
        new_path = self._new_paths[file]
        if new_path:
            new_path = self._files.uncommitted.removed.get(new_path, new_path)
        return new_path if new_path in self.present.files else None

    def _new_folder(self, folder: str, files: list[str]) -> str | None:
        """Return where a folder's last files went, if most of them moved together."""
        moves = [(file.removeprefix(folder), self._new_path(file)) for file in files]
        places = [
            new.removesuffix(tail) if new.endswith(tail) else "" for tail, new in moves if new
        ]
        return places[0] or None if len(set(places)) == 1 and 2 * len(places) > len(files) else None

    @cached_property
    def _new_paths(self) -> Mapping[str, str | None]:
        committed = {path: new for path, (_, new) in self._history.removals.items()}
        return {**committed, **self._files.uncommitted.removed}

    @cached_property
    def _former_files_below(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file in self.former.files:
            for folder in folders_above(file):
                found.setdefault(folder, []).append(file)
        return found
