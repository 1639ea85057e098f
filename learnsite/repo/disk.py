"""The repository's files as one run sees them: never outside the root, and remembered, so a change can be noticed."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from learnsite.model import Refusal
from learnsite.repo.git import Git

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 5 * MEGABYTE

Stamp = tuple[int, int, int] | None


class Item(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool


def join(*parts: str) -> str:
    return "/".join(part for part in parts if part)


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


class Disk:
    """Paths are relative to the root, with forward slashes; the root itself is the empty path."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.git = Git(root)
        self._listings: dict[str, dict[str, Item]] = {}
        self._stamps: dict[str, Stamp] = {}
        self._real: dict[str, str | None] = {"": ""}

    def listing(self, folder: str) -> dict[str, Item]:
        if folder not in self._listings:
            self._listings[folder] = self._scan(folder) if self.real(folder) is not None else {}
        return self._listings[folder]

    def _scan(self, folder: str) -> dict[str, Item]:
        try:
            with os.scandir(self.root / folder) as found:
                return {
                    i.name: Item(i.name, _is_folder(i), i.is_symlink()) for i in sorted(found, key=lambda i: i.name)
                }
        except (OSError, ValueError):
            return {}

    def item(self, path: str) -> Item | None:
        folder, _, name = path.rpartition("/")
        if not path:
            return Item("", True, False)
        if folder and not ((parent := self.item(folder)) and parent.is_folder):
            return None
        return self.listing(folder).get(name)

    def real(self, path: str) -> str | None:
        """The path with its symlinks followed, or None if that leaves the root or enters .git."""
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
        real = self.real(path)
        if real is None:
            raise Refusal("outside-root", "This link leads out of the repository.", "Move its target inside.")
        self.watch(path)
        return self.root / real

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        file = self.locate(path)
        try:
            if not file.is_file():
                raise Refusal("unreadable", "This is not a regular file, or a link to one.", "Remove or mend it.")
            if file.stat().st_size > limit:
                raise Refusal("too-large", f"The file is over the limit of {limit // MEGABYTE} MB.", "Split it.")
            return file.read_bytes()
        except OSError as error:
            raise Refusal("unreadable", f"Cannot read the file: {error.strerror}.", "Check its permissions.") from None

    def watch(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = self._stamp(path)

    def _stamp(self, path: str) -> Stamp:
        try:
            status = os.stat(f"{self.root}/{path}")  # noqa: PTH116 (called for every file on every poll)
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size

    def wrote(self, real: str) -> None:
        """Take a write of our own as seen, so that it starts no rebuild."""
        for path in [path for path in self._stamps if self.real(path) == real]:
            self._stamps[path] = self._stamp(path)
        folder = ""
        for name in real.split("/"):
            if folder in self._listings and name not in self._listings[folder]:
                self._listings[folder] = self._scan(folder)
            folder = join(folder, name)

    def seen(self) -> dict[str, Any]:
        """What `changed` compares with, as JSON."""
        listings = {folder: list(listing.values()) for folder, listing in self._listings.items()}
        return {"stamps": self._stamps, "listings": listings}

    @classmethod
    def remembering(cls, root: Path, seen: dict[str, Any]) -> Disk:
        disk = cls(root)
        disk._stamps = {path: stamp and tuple(stamp) for path, stamp in seen["stamps"].items()}
        disk._listings = {
            folder: {item[0]: Item(*item) for item in items} for folder, items in seen["listings"].items()
        }
        return disk

    def changed(self) -> bool:
        """Would anything that was read, or looked for, be different now?"""
        return any(self._stamp(path) != stamp for path, stamp in list(self._stamps.items())) or any(
            _lasting(self._scan(folder)) != _lasting(listing)
            for folder, listing in list(self._listings.items())
            if self.real(folder) is not None
        )


def _is_folder(item: os.DirEntry[str]) -> bool:
    try:
        return item.is_dir()
    except OSError:  # a symlink loop
        return False


def _lasting(listing: dict[str, Item]) -> list[Item]:
    """Without the scratch files of editors and other writers."""
    return [item for name, item in listing.items() if not name.endswith(("~", ".swp", ".swx", ".tmp", ".lock", ".log"))]
