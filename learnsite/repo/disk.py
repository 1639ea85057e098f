"""The repository's files as one run sees them: never outside the root, and remembered, so a change can be noticed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from learnsite.model import Refusal
from learnsite.repo.git import Git
from learnsite.repo.ignores import Ignores
from learnsite.repo.places import path_inside
from learnsite.repo.seen import Seen

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 5 * MEGABYTE
MAX_DEPTH = 100  # folders

_NOT_UTF8 = re.compile("[\ud800-\udfff]")  # how Python spells such bytes in a file's name

Value = TypeVar("Value")


class Item(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool


def join(*parts: str) -> str:
    return "/".join(part for part in parts if part)


def folders_above(path: str) -> Iterator[str]:
    """The deepest first, and the root last."""
    while path:
        yield (path := path.rpartition("/")[0])


def decode(data: bytes) -> str:
    """Text with its line ends and byte-order mark as they are."""
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal("not-utf8", "The file is not UTF-8.", "Save it as UTF-8.", line) from None
    if "\0" in text:
        raise Refusal("not-utf8", "The file is not UTF-8 text: it holds NUL bytes.", "Save it as UTF-8.")
    return text


def normalise(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@dataclass
class Reads:
    """The files that one piece of work read."""

    since: int
    paths: set[str] = field(default_factory=set)
    checks: dict[str, list[Callable[[], bool]]] = field(default_factory=dict)  # for files of which only a part counts


class Disk:
    """Paths are relative to the root, with forward slashes; the root itself is the empty path."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.git = Git(root)
        self.ignores = Ignores(self.git)
        self.unlistable: dict[str, OSError] = {}  # such a folder reads as empty, but nothing in it counts as deleted
        self.seen = Seen(str(root))
        self._listings: dict[str, dict[str, Item]] = {}
        self._spellings: dict[str, dict[str, str]] = {}
        self._texts: dict[str, str] = {}
        self._real: dict[str, str | None] = {"": ""}
        self._links: dict[str, set[str]] = {}  # a file -> the other names by which it was read
        self._rules: set[str] = set()
        self._changes: list[str | None] = []  # an edited file, or None for what may bear on anything
        self._recordings: list[Reads] = []
        self._standing: list[object] = []

    def listing(self, folder: str) -> dict[str, Item]:
        if folder not in self._listings:
            found = self.seen.scan(folder) if self.real(folder) is not None else []
            self.unlistable.pop(folder, None)
            if isinstance(found, OSError):
                self.unlistable[folder], found = found, []
            self._listings[folder] = {item.name: Item(item.name, _is_folder(item), item.is_symlink()) for item in found}
            if ".gitignore" in self._listings[folder]:
                self.watch(join(folder, ".gitignore"))
        return self._listings[folder]

    def spelling(self, folder: str, name: str) -> str | None:
        """What the folder calls this name, in whatever letter case."""
        self.seen.seek(name)
        if name in self.listing(folder):
            return name
        if folder not in self._spellings:
            self._spellings[folder] = {name.lower(): name for name in reversed(self.listing(folder))}
        return self._spellings[folder].get(name.lower())

    def item(self, path: str) -> Item | None:
        folder, _, name = path.rpartition("/")
        if not path:
            return Item("", True, False)
        self.seen.seek(name)
        if folder in self._listings:
            return self._listings[folder].get(name)
        if path.count("/") > MAX_DEPTH or (folder and not ((parent := self.item(folder)) and parent.is_folder)):
            return None
        return self.listing(folder).get(name)

    def real(self, path: str) -> str | None:
        """The path with its symlinks followed, or None if that leaves the root or enters .git."""
        if path.count("/") > MAX_DEPTH:
            return None
        if path not in self._real:
            folder, _, name = path.rpartition("/")
            parent, item = self.real(folder), self.item(path)
            if parent is None or name in ("..", ".git"):
                self._real[path] = None
            elif item and item.is_link:
                target = Path(os.path.realpath(self.root / path))
                parts = target.relative_to(self.root).parts if target.is_relative_to(self.root) else None
                self._real[path] = None if parts is None or ".git" in parts else join(*parts)
            else:
                self._real[path] = join(parent, name)
        return self._real[path]

    def locate(self, path: str) -> Path:
        """Where to open a file. From now on, a change to it counts as a change to the site."""
        return self.root / self._follow(path)

    def _follow(self, path: str) -> str:
        real = self.real(path)
        if real is None:
            raise Refusal("outside-root", "This link leads out of the repository.", "Move its target inside.")
        if path not in self.seen.files:
            self.seen.stamp(path)
        if real != path:
            self.seen.files.setdefault(real, self.seen.files[path])  # events come under that name
            self._links.setdefault(real, set()).add(path)
        if self._recordings:
            self._recordings[-1].paths.add(path)
        return real

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        file = self.locate(path)
        if not path.isascii() and _NOT_UTF8.search(path):
            raise Refusal("not-utf8", "The file's name is not UTF-8.", "Rename it.")
        try:
            if not file.is_file():
                raise Refusal("unreadable", "This is not a regular file, or a link to one.", "Remove or mend it.")
            if file.stat().st_size > limit:
                raise Refusal("too-large", f"The file is over the limit of {limit // MEGABYTE} MB.", "Split it.")
            return file.read_bytes()
        except OSError as error:
            raise Refusal("unreadable", f"Cannot read the file: {error.strerror}.", "Check its permissions.") from None

    def text(self, path: str) -> str:
        """With LF line ends and no byte-order mark, as it was when first read."""
        self._follow(path)
        if path not in self._texts:
            self._texts[path] = normalise(decode(self.read(path)))
        return self._texts[path]

    def watch(self, path: str) -> None:
        """A file that is not read through here, and that may bear on anything."""
        self._rules.add(path)
        if path not in self.seen.files:
            self.seen.stamp(path)

    def watch_anywhere(self, file: Path) -> None:
        """Watch a file that may lie outside the root."""
        self.watch(path_inside(file, self.root) or file.as_posix())

    def watch_git(self) -> None:
        for file in self.git.own_files():
            self.watch_anywhere(file)
        self._standing = self._git_standing()  # now, for `refresh` to compare with

    def _git_standing(self) -> list[object]:
        return [self.git.head, self.git.is_shallow, self.ignores.state()]

    def git_state(self) -> list[object]:
        """Return what changes whenever any of git's answers about the repository could."""
        listed = self.git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.gitignore") or ""
        rules = [*self.git.own_files()[-1:], *(self.root / path for path in listed.split("\0"))]
        texts = [rule.read_bytes() for rule in rules if os.access(rule, os.R_OK) and rule.is_file()]
        return [*self._git_standing(), sorted(self.git.uncommitted), self.git.run("ls-files"), texts]

    @contextmanager
    def recording(self) -> Iterator[Reads]:
        """What an inner recording takes, an outer one does not."""
        self._recordings.append(Reads(len(self._changes)))
        try:
            yield self._recordings[-1]
        finally:
            self._recordings.pop()

    def derived(self, path: str, derive: Callable[[], Value]) -> Value:
        """A value from this one file. An edit that leaves it the same is no change to the work being recorded."""
        with self.recording():
            value = derive()
        if self._recordings:
            self._recordings[-1].checks.setdefault(path, []).append(lambda: derive() == value)
        return value

    def edited_since(self, reads: Reads) -> set[str] | None:
        """The files edited since that work was last asked about; None if it would now come out otherwise."""
        paths = set(filter(None, self._changes[reads.since :]))
        if self._is_rearranged(reads.since) or paths & reads.paths:
            return None
        if not all(check() for path in paths for check in reads.checks.get(path, ())):
            return None
        reads.since = len(self._changes)
        return paths

    def wrote(self, real: str) -> None:
        """Take a write of our own as seen, so that it starts no rebuild."""
        parts = real.split("/")
        above = (("/".join(parts[:depth]), name) for depth, name in enumerate(parts))
        grown = [folder for folder, name in above if folder in self._listings and name not in self._listings[folder]]
        self._take_in([real, *self._links.get(real, ())], grown)

    def refresh(self, suspects: set[str] | None = None) -> bool:
        """Catch up with the files and with git; first with these paths. False if nothing had changed."""
        known = len(self._changes)
        if suspects:
            suspects = suspects.union(*(self._links.get(path, ()) for path in suspects))
            folders = {path.rpartition("/")[0] for path in suspects}
            self._take_in(self.seen.edited(suspects | self._rules), self.seen.relisted(folders))
        if not suspects or self._is_rearranged(known):  # a folder that moves takes its files along
            self._take_in(self.seen.edited(), self.seen.relisted())
        self._ask_git_again(only_edits=bool(suspects) and not self._is_rearranged(known))
        return len(self._changes) > known

    def _ask_git_again(self, *, only_edits: bool) -> None:
        head, self.git = self.git.head, Git(self.root)
        if only_edits:  # which change neither the commit nor what is ignored
            self.git.head = head
            return
        nested, self.ignores = self.ignores.nested_states(), Ignores(self.git)
        before, self._standing = self._standing, self._git_standing()
        if self._standing != before or not self.ignores.has_nested_states(nested):
            self._changes.append(None)

    def _is_rearranged(self, since: int) -> bool:
        """Has more happened than edits to files?"""
        return None in self._changes[since:]

    def _take_in(self, edited: list[str], relisted: list[str]) -> None:
        for path in edited:
            self.seen.stamp(path)
            self._texts.pop(path, None)
        self._changes += edited
        if relisted or self._rules.intersection(edited):
            self._changes.append(None)
            self._listings, self._spellings, self._real = {}, {}, {"": ""}
            for folder in relisted:
                self.seen.scan(folder)


def _is_folder(item: os.DirEntry[str]) -> bool:
    try:
        return item.is_dir()
    except OSError:  # a symlink loop
        return False
