"""What git ignores or leaves out of a checkout, in the repository and those nested in it."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from learnsite.cache import cached
from learnsite.model.problem import Problem
from learnsite.source.config.repository_root import path_inside
from learnsite.source.git.command import Git, GitError
from learnsite.text.paths import folder_of, folders_above, join

_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
_OUTSIDE_SPARSE_CHECKOUT = "S"  # the state letter that `git ls-files -t` gives such a file
_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.+?)\s*$", re.MULTILINE)
_ANY_FILE = "learnsite-probe"  # git is asked about a folder by the name of a file in it
_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


class _IndexEntry(NamedTuple):
    state: str
    mode: str


class Ignores:
    """Git's answers about which paths are ignored, tracked or not checked out.

    Without a repository that git accepts, a scratch repository applies the rules, and nothing is
    known to be tracked. Where git is not installed, `_may_match` makes a safe guess.
    """

    def __init__(self, git: Git, read: Callable[[Path], bytes | None]) -> None:
        """`read` returns a file's bytes or None, and watches the file for changes."""
        self.git = git
        self._read = read
        self._nested: dict[str, Ignores] = {}
        self._repository_above: dict[str, str] = {}
        # By folder, the paths in it that a rule matches, or None if git failed.
        self._matches: dict[str, set[str] | None] = {}
        self._nested_matches: dict[str, set[str]] = {}  # the same, by nested repository
        self._is_home = git.root == Path.home()
        self._gitignores: dict[str, list[bytes | None]] = {}
        self._failure: GitError | None = None
        self._has_guessed = False

    def is_ignored(self, path: str) -> bool:
        """Return whether this existing file is, or may be, untracked and ignored."""
        folder = self.nested_folder(path)
        if not folder:
            return self._ignores_own(path)
        inner = path.removeprefix(f"{folder}/")
        if self._ignores_own(f"{folder}/") or self._inside(folder).is_ignored(inner):
            return True
        if not inner or folder in self._submodules:
            return False
        # Git stops at a nested repository, but the outer rules were meant for its files too.
        if folder not in self._nested_matches:
            paths = (f"{folder}/{one}" for one in self._inside(folder)._walk())
            self._nested_matches[folder] = set(map(_nfc, self._match_rules(paths)))
        return _is_listed(path, self._nested_matches[folder])

    def is_surely_ignored(self, path: str) -> bool:
        """Return whether the file is known to be ignored: a rule matches, and it is untracked."""
        folder = self.nested_folder(path)
        if self._ignored is None:
            return False
        if not folder:
            return self._ignores_own(path)
        inner = path.removeprefix(f"{folder}/")
        return self._ignores_own(f"{folder}/") or self._inside(folder).is_surely_ignored(inner)

    def is_tracked(self, path: str) -> bool:
        """Return whether git tracks this file. Without a repository, any unignored file counts."""
        return not self.is_ignored(path) if self._ignored is None else _nfc(path) in self._index

    def is_link_as_file(self, real: str, text: str) -> bool:
        """Return whether this is a symlink that git checked out as a file naming its target.

        Git does that where it may not make links, as is usual on Windows.
        """
        entry = self._index.get(_nfc(real)) if text and "\n" not in text else None
        return entry is not None and entry.mode == _LINK_MODE

    def is_nested(self, path: str) -> bool:
        """Return whether the path is in a submodule, or in another repository inside this one."""
        return bool(self.nested_folder(path))

    def nested_folder(self, path: str) -> str:
        """Return the outermost folder above the path that is a nested repository, or else ''."""
        folder = folder_of(path)
        if folder not in self._repository_above:
            above = filter(None, reversed(list(folders_above(path))))
            nested = (one for one in above if os.path.lexists(f"{self.git.root}/{one}/.git"))
            self._repository_above[folder] = next(nested, "")
        return self._repository_above[folder]

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        """Return the paths that git ignores, whether or not they exist."""
        return self._filter_by_repository(paths, Ignores._ignored_among_own)

    def may_be_absent(self, paths: Collection[str]) -> set[str]:
        """Return the paths that another checkout of the same commit could have."""
        return self.ignored_among(paths) | self._filter_by_repository(
            paths, Ignores._not_checked_out
        )

    def problems(self) -> Iterator[Problem]:
        """Yield a warning for each repository in which a file was withheld because git failed."""
        if self._failure and self._has_guessed:
            message = (
                "Whatever an ignore rule may match is withheld, "
                f"because git cannot be asked: {self._failure}."
            )
            yield Problem("warning", "git-failed", ".", 1, message, "Make `git status` work here.")
        for nested in self._nested.values():
            yield from nested.problems()

    # Nested repositories

    def repositories_asked(self) -> Iterator[str]:
        """Yield the folder of each nested repository that an answer so far rests on."""
        for folder, nested in self._nested.items():
            yield folder
            yield from (f"{folder}/{inner}" for inner in nested.repositories_asked())

    def _inside(self, folder: str) -> Ignores:
        if folder not in self._nested:
            self._nested[folder] = Ignores(Git(self.git.root / folder), self._read)
        return self._nested[folder]

    def _filter_by_repository(
        self, paths: Collection[str], select: Callable[[Ignores, set[str]], set[str]]
    ) -> set[str]:
        """Call `select` once for each repository with its own paths, and return all it selects."""
        by_folder: dict[str, set[str]] = {}
        for path in paths:
            folder = self.nested_folder(path.rstrip("/"))
            by_folder.setdefault(folder, set()).add(path.removeprefix(f"{folder}/"))
        found = select(self, by_folder.pop("")) if "" in by_folder else set()
        for folder, inner in by_folder.items():
            selected = self._inside(folder)._filter_by_repository(inner, select)
            found.update(f"{folder}/{path}" for path in selected)
        return found

    def _walk(self) -> Iterator[str]:
        """Yield every file and folder, without entering the ignored folders."""
        for place, folders, files in os.walk(self.git.root):
            folder = path_inside(Path(place), self.git.root) or ""
            yield from (join(folder, name) for name in folders + files)
            folders[:] = [
                one for one in folders if one != ".git" and not self.is_ignored(join(folder, one))
            ]

    # This repository

    @cached_property
    def _ignored(self) -> set[str] | None:
        """The ignored files and folders, or None without a repository that git accepts."""
        try:
            return _parse_listing(self.git.ask(*_LIST_IGNORED))
        except GitError as error:
            self._failure = error if self.git.top else None
            return None

    def _ignores_own(self, path: str) -> bool:
        if self._ignored is not None:
            return _is_listed(path, self._ignored)
        matched = None in self._gitignores_above(path)  # an unreadable one may match anything
        matched = matched or (self._may_have_rules(path) and self._matches_existing(path))
        self._has_guessed |= matched
        return matched

    def _ignored_among_own(self, paths: set[str]) -> set[str]:
        try:
            return _check_ignore(self.git, paths)
        except GitError:  # also for a path behind a symlink, or in a submodule that is absent
            return self._match_rules(paths)

    def _not_checked_out(self, paths: set[str]) -> set[str]:
        """Return the paths in a submodule that is absent, or outside a sparse checkout."""
        submodules = tuple(f"{folder}/" for folder in self._submodules)
        index = self._index.items()
        sparse = {path for path, entry in index if entry.state == _OUTSIDE_SPARSE_CHECKOUT}
        return {path for path in paths if path.startswith(submodules) or _nfc(path) in sparse}

    @cached_property
    def _index(self) -> dict[str, _IndexEntry]:
        """Everything that git tracks, by path."""
        listed = self.git.run("ls-files", "-z", "--stage", "-t") or ""
        records = (record.split("\t", 1) for record in _nfc(listed).split("\0") if record)
        return {path: _IndexEntry(*facts.split()[:2]) for facts, path in records}

    @cached_property
    def _submodules(self) -> list[str]:
        if self._ignored is not None:
            return [path for path, entry in self._index.items() if entry.mode == _SUBMODULE_MODE]
        # An archive of the repository has this file, and empty folders.
        declared = self._read(self.git.root / ".gitmodules") or b""
        return _SUBMODULE_PATH.findall(declared.decode(errors="replace"))

    # The rules alone, whether or not a path is tracked

    def _matches_existing(self, path: str) -> bool:
        """Return whether a rule matches an existing path. Git lists all such paths at once."""
        # In the home folder, git must not walk through all that the user has.
        folder = path.partition("/")[0] if self._is_home else "."
        if folder not in self._matches:
            try:
                listed = self.git.ask(*_LIST_IGNORED, f":(literal){folder}", scratch=True)
                self._matches[folder] = _parse_listing(listed)
            except GitError as error:
                self._failure = self._failure or error
                self._matches[folder] = None
        matches = self._matches[folder]
        return self._may_match(path) if matches is None else _is_listed(path, matches)

    def _match_rules(self, paths: Iterable[str]) -> set[str]:
        """Return the paths that a rule matches, whether or not they exist."""
        names = {path: self._names_for_git(path) for path in paths if self._may_have_rules(path)}
        asked = set[str]().union(*names.values())
        try:
            matched = _check_ignore(self.git, asked, "--no-index", scratch=self._ignored is None)
        except GitError as error:
            self._failure = self._failure or error
            guessed = set(filter(self._may_match, names))
            self._has_guessed |= bool(guessed)
            return guessed
        return {path for path in names if names[path] & matched}

    def _may_match(self, path: str) -> bool:
        """Guess without git, as in a CI image that lacks it, whether a rule matches a path.

        Each file of rules is applied alone. So a `!` in one cannot publish what another ignores.
        """
        top, git_folder = self.git.top or self.git.root, self.git.common_folder
        full = join(self.git.prefix, path)
        files = [(top / folder / ".gitignore", folder) for folder in folders_above(full)]
        if git_folder:
            if b"excludesfile" in (self._read(git_folder / "config") or b"").lower():
                return True
            files.append((git_folder / "info/exclude", ""))
        return any(
            _matches(self._read(file), full.removeprefix(folder).lstrip("/"))
            for file, folder in files
            if os.path.isfile(file)  # noqa: PTH113 (it raises nothing)
        )

    def _names_for_git(self, path: str) -> set[str]:
        """Return the path, or its link and real path if it is behind a symlink.

        Git refuses the whole batch for one path that is behind a symlink or outside the root.
        """
        root = self.git.root
        links = [one for one in folders_above(path) if one and os.path.islink(f"{root}/{one}")]  # noqa: PTH114
        real = path_inside(Path(os.path.realpath(root / path)), root) if links else path
        return {name for name in (real, *links[-1:]) if name and ".." not in name.split("/")}

    def _may_have_rules(self, path: str) -> bool:
        """Outside a repository, only .gitignore files count. Without one, git is not needed."""
        return bool(self.git.top or self._gitignores_above(path))

    def _gitignores_above(self, path: str) -> list[bytes | None]:
        """Return the content of each .gitignore above the path, or None if it is unreadable."""
        folder = folder_of(path)
        if folder not in self._gitignores:
            files = (self.git.root / one / ".gitignore" for one in folders_above(path))
            self._gitignores[folder] = [self._read(file) for file in files if os.path.isfile(file)]  # noqa: PTH113
        return self._gitignores[folder]


def _check_ignore(git: Git, paths: set[str], *flags: str, scratch: bool = False) -> set[str]:
    """Return the paths that one run of `git check-ignore` finds. It exits with 1 for none."""
    # To git, a blank line of a .gitignore with CRLF line ends matches every `folder/`.
    asked = {path + _ANY_FILE if path.endswith("/") else path: path for path in paths}
    feed = "\0".join(f"./{path}" for path in sorted(asked))  # a leading `:` would be pathspec magic
    question = ("check-ignore", "-z", "--stdin", *flags)
    listed = git.ask(*question, feed=feed, accept=(0, 1), scratch=scratch) if paths else ""
    names = (path.removeprefix("./") for path in listed.split("\0") if path)
    return {asked.get(name, name) for name in names}


def _matches(rules: bytes | None, path: str) -> bool:
    """Return whether rules match a path or a folder above it. Unreadable rules match everything."""
    names = (path, *(f"{folder}/" for folder in folders_above(path) if folder))
    try:
        return rules is None or any(map(_compiled(rules).match_file, names))
    except ValueError:  # a malformed pattern
        return True


@cached
def _compiled(rules: bytes) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(rules.decode("utf-8-sig", "replace").splitlines())


def _parse_listing(listed: str) -> set[str]:
    return {path.rstrip("/") for path in _nfc(listed).split("\0") if path}


def _is_listed(path: str, listed: set[str]) -> bool:
    """Return whether the path or a folder above it is listed. Git lists the root as `.`."""
    path = _nfc(path)
    return "." in listed or path in listed or not listed.isdisjoint(folders_above(path))


def _nfc(path: str) -> str:
    """Return a path with its accents composed, as git gives it on macOS whatever is on disk."""
    return unicodedata.normalize("NFC", path)
