"""What git ignores or leaves out of a checkout, in the repository and those nested in it."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from learnsite.model.problem import Problem
from learnsite.source.git.command import Git, GitError

if TYPE_CHECKING:
    from learnsite.source.git.ignore_files import IgnoreFiles

_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
_OUTSIDE_SPARSE_CHECKOUT = "S"  # the state letter that `git ls-files -t` gives such a file
_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)


class _IndexEntry(NamedTuple):
    """One thing that git tracks."""

    state: str
    mode: str
    path: str


class Ignores:
    """Git answers where it can. Elsewhere, whatever matches an ignore rule counts as ignored."""

    def __init__(self, git: Git, read: Callable[[Path], bytes | None]) -> None:
        """`read` returns the bytes of a file of rules, or None."""
        self.git = git
        self._read = read
        self._nested: dict[str, Ignores] = {}
        self._repository_above: dict[str, str] = {"": ""}
        self._failure: GitError | None = None
        self._has_guessed = False

    def covers(self, path: str) -> bool:
        """Return whether this existing file is, or may be, untracked and ignored."""
        folder = self.nested_folder(path)
        if not folder:
            return self._covers_own(path)
        if self._covers_own(f"{folder}/"):
            return True
        # Git does not look into a repository that merely lies here, yet the rules around it
        # were meant to apply.
        if folder not in self._submodules and self._files.match(path):
            return True
        return self._inside(folder).covers(path.removeprefix(f"{folder}/"))

    def surely_covers(self, path: str) -> bool:
        """Return whether git itself says that the file is ignored.

        A rule alone may match a file that is tracked all the same.
        """
        folder = self.nested_folder(path)
        if self._listed is None:
            return False
        if not folder:
            return self._covers_own(path)
        if self._covers_own(f"{folder}/"):
            return True
        return self._inside(folder).surely_covers(path.removeprefix(f"{folder}/"))

    def is_tracked(self, path: str) -> bool:
        """Return whether git tracks this file. Where git cannot say, whether no rule ignores it."""
        return not self.covers(path) if self._listed is None else _composed(path) in self._tracked

    def is_link_as_file(self, real: str, text: str) -> bool:
        """Return whether this file only stands in for a symlink, and holds its target.

        Git checks one out so where it may not make links, as is usual on Windows.
        """
        if not text or "\n" in text:
            return False
        return any(entry.path == real and entry.mode == _LINK_MODE for entry in self._index)

    def is_nested(self, path: str) -> bool:
        """Return whether the path is in a submodule, or in another repository inside this one."""
        return bool(self.nested_folder(path))

    def would_cover(self, paths: Collection[str]) -> set[str]:
        """Return those of the paths that git ignores, whether or not they exist here."""
        divided = self._by_repository(paths)
        own = divided.pop("", set())
        found: set[str] = set()
        for folder, inner in divided.items():
            found.update(f"{folder}/{path}" for path in self._inside(folder).would_cover(inner))
        return found | self._would_cover_own(own)

    def may_be_absent(self, paths: Collection[str]) -> set[str]:
        """Return those of the paths that another checkout of the same commit may well have."""
        return self.would_cover(paths) | self._not_checked_out(paths)

    def problems(self) -> Iterator[Problem]:
        """Warn of each repository in which a file was withheld on the word of a rule alone."""
        if self._failure and self._has_guessed:
            message = (
                "Whatever matches an ignore rule is withheld, "
                f"because git cannot be asked: {self._failure}."
            )
            yield Problem("warning", "git-failed", ".", 1, message, "Make `git status` work here.")
        for nested in self._nested.values():
            yield from nested.problems()

    @cached_property
    def _files(self) -> IgnoreFiles:
        from learnsite.source.git.ignore_files import IgnoreFiles

        return IgnoreFiles(self.git, self._read)

    @cached_property
    def _listed(self) -> frozenset[str] | None:
        """The ignored files and folders, or None if git cannot list them."""
        try:
            listed = self.git.ask(
                "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
            )
        except GitError as error:
            self._failure = error if self.git.top else None
            return None
        return frozenset(path.rstrip("/") for path in _composed(listed).split("\0") if path)

    def _would_cover_own(self, paths: set[str]) -> set[str]:
        if not paths:
            return set()
        feed = "\0".join(sorted(paths))
        try:
            # The status is 1 when none of them is ignored.
            listed = self.git.ask("check-ignore", "-z", "--stdin", feed=feed, accept=(0, 1))
        except GitError:
            # Git also refuses a path behind a symlink, or in a submodule that is not there.
            return {path for path in paths if self._files.match(path)}
        return {path for path in listed.split("\0") if path}

    def _covers_own(self, path: str) -> bool:
        """Return whether this repository ignores the path or a folder above it."""
        if self._listed is None:
            matched = self._files.match(path)
            if matched:
                self._has_guessed = True
            return matched
        path = _composed(path)
        while self._listed and path:
            if path in self._listed:
                return True
            path = path.rpartition("/")[0]
        return "." in self._listed

    def nested_folder(self, path: str) -> str:
        """Return the outermost folder above the path that is a nested repository, or else ''."""
        folder = path.rpartition("/")[0]
        unknown = []
        while folder not in self._repository_above:
            unknown.append(folder)
            folder = folder.rpartition("/")[0]
        found = self._repository_above[folder]
        for folder in reversed(unknown):
            if not found and os.path.lexists(f"{self.git.root}/{folder}/.git"):
                found = folder
            self._repository_above[folder] = found
        return found

    def _inside(self, folder: str) -> Ignores:
        if folder not in self._nested:
            git = Git(self.git.root / folder, self.git.answers)
            self._nested[folder] = Ignores(git, self._read)
        return self._nested[folder]

    def _by_repository(self, paths: Collection[str]) -> dict[str, set[str]]:
        """Return the paths under the folder of their repository, each relative to that folder."""
        divided: dict[str, set[str]] = {}
        for path in paths:
            folder = self.nested_folder(path.rstrip("/"))
            divided.setdefault(folder, set()).add(path.removeprefix(f"{folder}/"))
        return divided

    def _not_checked_out(self, paths: Collection[str]) -> set[str]:
        """Return the paths in a submodule that is not there, or outside a sparse checkout."""
        divided = self._by_repository(paths)
        own = divided.pop("", set())
        found = {path for path in own if self._is_in_submodule(path) or path in self._sparse}
        for folder, inner in divided.items():
            absent = self._inside(folder)._not_checked_out(inner)
            found.update(f"{folder}/{path}" for path in absent)
        return found

    def _is_in_submodule(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self._submodules)

    @cached_property
    def _index(self) -> list[_IndexEntry]:
        listed = self.git.run("ls-files", "-z", "--stage", "-t") or ""
        entries = []
        for record in filter(None, listed.split("\0")):
            facts, _, path = record.partition("\t")
            state, mode = facts.split()[:2]
            entries.append(_IndexEntry(state, mode, path))
        return entries

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return frozenset(_composed(entry.path) for entry in self._index)

    @cached_property
    def _sparse(self) -> frozenset[str]:
        """The tracked files that a sparse checkout leaves out."""
        return frozenset(
            entry.path for entry in self._index if entry.state == _OUTSIDE_SPARSE_CHECKOUT
        )

    @cached_property
    def _submodules(self) -> list[str]:
        if self._listed is not None:
            return [entry.path for entry in self._index if entry.mode == _SUBMODULE_MODE]
        # An archive of the repository has this file, and empty folders.
        declared = self._read(self.git.root / ".gitmodules") or b""
        return _SUBMODULE_PATH.findall(declared.decode(errors="replace"))


def _composed(path: str) -> str:
    """Return a path with its accents composed, as git gives it on macOS whatever is on disk."""
    return unicodedata.normalize("NFC", path)
