"""What git ignores or leaves out of a checkout, in the repository and in those nested inside it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from learnsite.model.problem import Problem
from learnsite.source.git import Git, GitError

if TYPE_CHECKING:
    from learnsite.source.ignore_files import IgnoreFiles

_SUBMODULE_MODE = "160000"
_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)


class Ignores:
    """Git answers where it can. Where it cannot, whatever matches an ignore rule counts as ignored."""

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
        folder = self._nested_folder(path)
        if not folder:
            return self._covers_own(path)
        if self._covers_own(f"{folder}/"):
            return True
        # Git does not look into a repository that merely lies here, yet the rules around it were meant to apply.
        if folder not in self._submodules and self._files.match(path):
            return True
        return self._inside(folder).covers(path.removeprefix(f"{folder}/"))

    def surely_covers(self, path: str) -> bool:
        """Return whether git itself says so. A rule alone may match a file that is tracked all the same."""
        folder = self._nested_folder(path)
        if self._listed is None:
            return False
        if not folder:
            return self._covers_own(path)
        return self._covers_own(f"{folder}/") or self._inside(folder).surely_covers(
            path.removeprefix(f"{folder}/")
        )

    def is_nested(self, path: str) -> bool:
        """Return whether the path belongs to a submodule, or to another repository inside this one."""
        return bool(self._nested_folder(path))

    def would_cover(self, paths: Collection[str]) -> set[str]:
        """Return those of the paths that git ignores, whether or not they exist here."""
        divided = self._by_repository(paths)
        own, found = divided.pop("", set()), set[str]()
        for folder, inner in divided.items():
            found.update(f"{folder}/{path}" for path in self._inside(folder).would_cover(inner))
        if not own:
            return found
        try:
            listed = self.git.ask(
                "check-ignore", "-z", "--stdin", feed="\0".join(sorted(own)), accept=(0, 1)
            )
        except (
            GitError
        ):  # it also refuses a path behind a symlink, or in a submodule that is not there
            return found | set(filter(self._files.match, own))
        return found | set(filter(None, listed.split("\0")))

    def may_be_absent(self, paths: Collection[str]) -> set[str]:
        """Return those of the paths that another checkout of the same commit may well have."""
        return self.would_cover(paths) | self._not_checked_out(paths)

    def problems(self) -> Iterator[Problem]:
        """Warn of each repository in which a file was withheld on the word of a rule alone."""
        if self._failure and self._has_guessed:
            message = f"Whatever matches an ignore rule is withheld, because git cannot be asked: {self._failure}."
            yield Problem("warning", "git-failed", ".", 1, message, "Make `git status` work here.")
        for nested in self._nested.values():
            yield from nested.problems()

    @cached_property
    def _files(self) -> IgnoreFiles:
        from learnsite.source.ignore_files import IgnoreFiles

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
        return frozenset(path.rstrip("/") for path in listed.split("\0") if path)

    def _covers_own(self, path: str) -> bool:
        if self._listed is None:
            matched = self._files.match(path)
            self._has_guessed |= matched
            return matched
        while self._listed and path:
            if path in self._listed:
                return True
            path = path.rpartition("/")[0]
        return "." in self._listed

    def _nested_folder(self, path: str) -> str:
        """Return the outermost folder above the path that is a repository of its own, or the empty path."""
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
            self._nested[folder] = Ignores(
                Git(self.git.root / folder, self.git.answers), self._read
            )
        return self._nested[folder]

    def _by_repository(self, paths: Collection[str]) -> dict[str, set[str]]:
        """Return the paths under the folder of their repository, each relative to that folder."""
        divided: dict[str, set[str]] = {}
        for path in paths:
            folder = self._nested_folder(path.rstrip("/"))
            divided.setdefault(folder, set()).add(path.removeprefix(f"{folder}/"))
        return divided

    def _not_checked_out(self, paths: Collection[str]) -> set[str]:
        """Return the paths that lie in a submodule which is not there, or outside a sparse checkout."""
        divided = self._by_repository(paths)
        found = {
            path
            for path in divided.pop("", ())
            if self._is_in_submodule(path) or path in self._sparse
        }
        for folder, inner in divided.items():
            found.update(
                f"{folder}/{path}" for path in self._inside(folder)._not_checked_out(inner)
            )
        return found

    def _is_in_submodule(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self._submodules)

    @cached_property
    def _index(self) -> list[tuple[str, str, str]]:
        """The state letter, mode and path of everything that is tracked."""
        records = (self.git.run("ls-files", "-z", "--stage", "-t") or "").split("\0")
        pairs = (record.split("\t", 1) for record in records if record)
        return [(facts[0], facts.split()[1], path) for facts, path in pairs]

    @cached_property
    def _sparse(self) -> frozenset[str]:
        return frozenset(path for letter, _, path in self._index if letter == "S")

    @cached_property
    def _submodules(self) -> list[str]:
        if self._listed is not None:
            return [path for _, mode, path in self._index if mode == _SUBMODULE_MODE]
        # An archive of the repository has this file, and empty folders.
        declared = self._read(self.git.root / ".gitmodules") or b""
        return _SUBMODULE_PATH.findall(declared.decode(errors="replace"))
