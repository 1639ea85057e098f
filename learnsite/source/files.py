"""The base class of every `Source`: path lookup in folder listings, and size-limited reads."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from learnsite.model.problem import Refusal
from learnsite.source.git.ignores import Ignores
from learnsite.source.protocol import MAX_TEXT_BYTES, MEGABYTE, Item
from learnsite.source.survey import Survey, may_descend
from learnsite.text.paths import MAX_DEPTH, join
from learnsite.text.strings import folded

FOLDER, FILE = Item(is_folder=True), Item(is_folder=False)

_NOT_UTF8 = re.compile("[\ud800-\udfff]")  # surrogates: Python's form of invalid bytes in a name


def decode(data: bytes) -> str:
    """Return a file's text with its line ends and byte-order mark as they are."""
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal("not-utf8", "The file is not UTF-8.", "Save it as UTF-8.", line) from None
    if "\0" in text:
        message = "The file is not UTF-8 text: it holds NUL bytes."
        raise Refusal("not-utf8", message, "Save it as UTF-8.")
    return text


def normalise(text: str) -> str:
    """Return a text with LF line ends and no byte-order mark."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


class NotAFile(OSError):
    """A path that was to be read leads to a folder, a device, or nothing."""


class Files(ABC):
    """Implements most of the `Source` protocol on top of five abstract methods."""

    ignores: Ignores

    def __init__(self, root: Path) -> None:
        self.root = root
        self.unlistable: dict[str, OSError] = {}
        self._listings: dict[str, Mapping[str, Item]] = {}
        self._spellings: dict[str, dict[str, str]] = {}
        self._real: dict[str, str | None] = {"": ""}

    @abstractmethod
    def _list(self, folder: str) -> Mapping[str, Item]:
        """Return a folder's items, or none if it is absent. This may raise OSError."""

    @abstractmethod
    def _link_target(self, link: str) -> str | None:
        """Return the real path that a symlink leads to, or None if that is outside the root."""

    @abstractmethod
    def size(self, path: str) -> int: ...

    @abstractmethod
    def open(self, path: str) -> IO[bytes]: ...

    @abstractmethod
    def text(self, path: str) -> str: ...

    def listing(self, folder: str) -> Mapping[str, Item]:
        if folder not in self._listings:
            try:
                self._listings[folder] = {} if self.real(folder) is None else self._list(folder)
            except OSError as error:
                self.unlistable[folder] = error
                self._listings[folder] = {}
        return self._listings[folder]

    def skim(self, folder: str) -> Mapping[str, Item]:
        """Return the listing for a caller that looks only for notes and further folders."""
        return self.listing(folder)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.skim, self.ignores.is_ignored, descends=may_descend(self.root))

    def item(self, path: str) -> Item | None:
        if not path:
            return FOLDER
        folder, _, name = path.rpartition("/")
        if folder not in self._listings:
            parent = self.item(folder) if path.count("/") <= MAX_DEPTH else None
            if parent is None or not parent.is_folder:
                return None
        return self.listing(folder).get(name)

    def spelling(self, folder: str, name: str) -> str | None:
        listing = self.listing(folder)
        if name in listing:
            return name
        if folder not in self._spellings:
            self._spellings[folder] = {folded(typed): typed for typed in reversed(list(listing))}
        return self._spellings[folder].get(folded(name))

    def find(self, folder: str, *names: str) -> str | None:
        for name in names:
            path = folder
            for segment in name.removesuffix("/").split("/"):
                actual = self.spelling(path, segment)
                if actual is None:
                    break
                path = f"{path}/{actual}" if path else actual
            else:
                return path
        return None

    def real(self, path: str) -> str | None:
        if path not in self._real:
            self._real[path] = self._find_real(path)
        return self._real[path]

    def _find_real(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        if name in ("..", ".git") or path.count("/") > MAX_DEPTH:
            return None
        parent = self.real(folder)
        if parent is None:
            return None
        item = self.item(path)
        if item is None or not item.is_link:
            return path if parent == folder else join(parent, name)
        target = self._link_target(join(parent, name))
        return None if target is None or ".git" in target.split("/") else target

    def _inside(self, path: str) -> str:
        """Return a path with its symlinks followed, or raise Refusal if it leaves the root."""
        real = self.real(path)
        if real is None:
            message = "This link leads out of the repository."
            raise Refusal("outside-root", message, "Move its target inside.")
        return real

    def peek(self, path: str) -> str:
        try:
            return self.text(path)
        except Refusal:
            with suppress(Refusal):
                return normalise(self.read(path).decode(errors="ignore").replace("\0", ""))
        return ""

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        if not path.isascii() and _NOT_UTF8.search(path):
            raise Refusal("not-utf8", "The file's name is not UTF-8.", "Rename it.")
        try:
            if self.size(path) > limit:
                message = f"The file is over the limit of {limit // MEGABYTE} MB."
                raise Refusal("too-large", message, "Split it.")
            with self.open(path) as stream:
                return stream.read()
        except NotAFile:
            message = "This is not a regular file, or a link to one."
            raise Refusal("unreadable", message, "Remove or mend it.") from None
        except OSError as error:
            message = f"Cannot read the file: {error.strerror}."
            raise Refusal("unreadable", message, "Check its permissions.") from None
