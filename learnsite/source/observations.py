"""A record of the files and folders behind a result, to check that it is fresh.

The edit hook starts here, so this module must stay light to import.
"""

from __future__ import annotations

import os
import re
import stat
import sys
import time
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from learnsite.cache import cached
from learnsite.text.code_words import words_in
from learnsite.text.paths import MARKDOWN, stem_of

Stamp = int | None  # a hash of a file's times, size and inode; None if the file is absent
# A folder's listing. A subfolder's name ends in a slash. A link's name is followed by NUL, its
# target, and then a slash for a folder or another NUL.
Names = tuple[str, ...]

_SCRATCH_SUFFIXES = ("~", ".swp", ".swx", ".tmp", ".lock", ".log")  # suffixes of temporary files
_CLOCK_STEP_SECONDS = 2  # the timestamp resolution of the coarsest file systems
_NANOSECONDS = 10**9
_MAX_CODE_BYTES = 5 * 2**20  # no larger file is searched for a claim's words
_UNLISTABLE: Names = ("/",)
# In a skimmed folder, only names with these endings count: those that the survey looks for.
_SKIMMED_SUFFIXES = (
    *("/", *MARKDOWN, "rules"),  # folders and notes
    *(".gitignore", ".git", ".cfg", ".xml.gz"),  # marker files
    *("backlog.config.yml", ".adr-dir"),  # settings files
)


class Observations:
    """Everything that was read or looked for. Paths are relative to the root, or else absolute."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: dict[str, Stamp] = {}
        self.folders: dict[str, tuple[Stamp, Names]] = {}
        # Code that claims were checked against: each file's stamp, and the words found in it.
        self._code: dict[str, tuple[Stamp, list[str]]] = {}
        self.missing_words: list[str] = []  # sought in all of the code, and not found
        self.missing_names: set[str] = (
            set()
        )  # likewise, of files and folders, as `stem_of` has them
        self.sought_files: set[str] = set()  # file names that a note has, whether or not they exist
        self.sought_kinds: list[str] = []  # patterns of file names, of which all were looked at
        self._sought: set[str] = set()  # names with a scratch suffix that were looked for
        self._skimmed: set[str] = set()  # the folders that were listed only by `skim`

    def as_json(self) -> dict[str, Any]:
        """Return the record of the files and folders, as JSON data."""
        return {
            "root": self.root,
            "files": self.files,
            "folders": self.folders,
            "code": self._code,
            "missing_words": self.missing_words,
            "missing_names": sorted(self.missing_names),
            "sought_files": sorted(self.sought_files),
            "sought_kinds": self.sought_kinds,
            "sought": sorted(self._sought),
            "skimmed": sorted(self._skimmed),
        }

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> Observations:
        observations = cls(kept["root"])
        observations.files = kept["files"]
        observations.folders = kept["folders"]
        observations._code = kept["code"]
        observations.missing_words = kept["missing_words"]
        observations.missing_names = set(kept["missing_names"])
        observations.sought_files = set(kept["sought_files"])
        observations.sought_kinds = kept["sought_kinds"]
        observations._sought = set(kept["sought"])
        observations._skimmed = set(kept["skimmed"])
        return observations

    def file(self, path: str) -> Stamp:
        """Record a file, and return its stamp from the time that it was first recorded."""
        if path not in self.files:
            self.files[path] = self._stamp(path)
        return self.files[path]

    def code(self, path: str, words: Iterable[str] = ()) -> None:
        """Record whether a path of the code exists, and some words that it has.

        Code is edited all the time. So an edit counts only if it takes away one of these words, or
        adds one of `missing_words`.
        """
        if path not in self._code:
            self._code[path] = (self._stamp(path), [])
        self._code[path][1].extend(words)

    def folder(self, path: str) -> Names:
        """Record a folder, and return its names or raise OSError."""
        if path in self._skimmed:
            self._skimmed.remove(path)
            return self.folders[path][1]
        return self._list(path)

    def skim(self, path: str) -> Names:
        """Like `folder`, but adding or removing code in the folder will not count as a change."""
        names = self._list(path)
        self._skimmed.add(path)
        return names

    def _list(self, path: str) -> Names:
        self.folders[path] = (None, _UNLISTABLE)
        self.folders[path] = self._scan(path)
        return self.folders[path][1]

    def name(self, name: str) -> None:
        """Record that a name was looked for, so that it counts even with a scratch suffix."""
        if name.endswith(_SCRATCH_SUFFIXES):
            self._sought.add(name.lower())

    def is_recorded(self, path: str) -> bool:
        return path in self.files or path in self._code

    def has_missing_word(self, path: str) -> bool:
        """Return whether a file has one of `missing_words`."""
        present = words_in(_content(f"{self.root}/{path}", _MAX_CODE_BYTES))
        return not present.isdisjoint(map(str.encode, self.missing_words))

    def has_missing_name(self, path: str) -> bool:
        """Return whether a path has one of `missing_names`, or is a file that was sought."""
        parts = path.split("/")
        if parts[-1] in self.sought_files:
            return True
        is_sought = any(re.fullmatch(one, parts[-1], re.IGNORECASE) for one in self.sought_kinds)
        return is_sought or not self.missing_names.isdisjoint(map(stem_of, parts))

    def files_have_changed(self, among: Collection[str] | None = None) -> bool:
        """Return whether a recorded file or folder has changed. `among` limits the check."""
        files: Collection[str] = self.files
        folders: Collection[str] = self.folders
        code: Collection[str] = self._code
        if among is not None:
            code = self._code.keys() & among
            files = self.files.keys() & among
            folders = self.folders.keys() & {path.rpartition("/")[0] for path in among}
        if any(self._stamp(path) != self.files[path] for path in files):
            return True
        return any(map(self._folder_has_changed, folders)) or any(map(self._code_has_changed, code))

    def refresh(self) -> None:
        """Record every file and folder again, so that only a later change counts."""
        self.files = {path: self._stamp(path) for path in self.files}
        self._code = {path: (self._stamp(path), words) for path, (_, words) in self._code.items()}
        for path in list(self.folders):
            with suppress(OSError):
                self._list(path)

    def _code_has_changed(self, path: str) -> bool:
        stamp, words = self._code[path]
        new_stamp = self._stamp(path)
        if new_stamp == stamp or None in (stamp, new_stamp):
            return new_stamp != stamp
        present = words_in(_content(f"{self.root}/{path}", _MAX_CODE_BYTES))
        is_lost = not present.issuperset(map(str.encode, words))
        if is_lost or not present.isdisjoint(map(str.encode, self.missing_words)):
            return True
        self._code[path] = (new_stamp, words)  # so the next check need not read it
        return False

    def _folder_has_changed(self, path: str) -> bool:
        stamp, names = self.folders[path]
        if stamp is not None and self._stamp(path) == stamp:
            return False
        try:
            new_stamp, new_names = self._scan(path)
        except OSError:
            new_stamp, new_names = None, _UNLISTABLE
        different = set(names).symmetric_difference(new_names)
        if path in self._skimmed:
            different = {name for name in different if _counts_when_skimmed(name)}
        if not different:
            self.folders[path] = (new_stamp, names)  # so the next check needs no scan
        return not all(map(self._is_scratch, different))

    def _is_scratch(self, name: str) -> bool:
        return name.endswith(_SCRATCH_SUFFIXES) and name.lower() not in self._sought

    def _stamp(self, path: str, *, settled: bool = False) -> Stamp:
        """Return a path's stamp, or None if it is absent.

        With `settled`, also return None if it changed so recently that a further change could
        get the same timestamp.
        """
        try:
            # This runs for every file at every check, where making a Path would double the time.
            status = os.stat(path if os.path.isabs(path) else f"{self.root}/{path}")  # noqa: PTH116, PTH117
        except (OSError, ValueError):
            return None
        stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        if time.time() - status.st_mtime >= _CLOCK_STEP_SECONDS:
            return stamp
        if settled:
            return None
        # With whole-second timestamps the next edit may get the same stamp, so hash the content.
        is_coarse = status.st_mtime_ns % _NANOSECONDS == 0 and stat.S_ISREG(status.st_mode)
        if is_coarse:
            return hash((stamp, zlib.crc32(_content(os.path.join(self.root, path)))))  # noqa: PTH118
        return stamp

    def _scan(self, path: str) -> tuple[Stamp, Names]:
        folder = f"{self.root}/{path}"
        stamp = self._stamp(path, settled=True)
        if stamp is not None:
            names, has_links = _names_at(folder, stamp)
            if not has_links:  # a link's target can change without changing the folder's stamp
                return stamp, names
        return None, _names_in(folder)


def _content(file: str, limit: int = -1) -> bytes:
    """Return a regular file's first bytes, or none if it is something else or cannot be read."""
    with suppress(OSError):
        if stat.S_ISREG(os.stat(file).st_mode):  # noqa: PTH116 (opening a pipe would wait for ever)
            with open(file, "rb") as stream:  # noqa: PTH123
                return stream.read(limit)
    return b""


def _counts_when_skimmed(name: str) -> bool:
    return "\0" in name or name.lower().endswith(_SKIMMED_SUFFIXES)


@cached
def _names_at(folder: str, stamp: Stamp) -> tuple[Names, bool]:
    """Return a folder's names, and whether any is a link. The stamp is only a cache key."""
    names = _names_in(folder)
    return names, any("\0" in name for name in names)


def _names_in(folder: str) -> Names:
    try:
        with os.scandir(folder) as items:
            return tuple(map(_encode_name, sorted(items, key=lambda item: item.name)))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return ()


def _encode_name(item: os.DirEntry[str]) -> str:
    if _is_link(item):
        ending = "/" if os.path.isdir(item) else "\0"  # noqa: PTH112 (False for a link loop)
        return f"{item.name}\0{os.path.realpath(item)}{ending}"
    return f"{item.name}/" if item.is_dir() else item.name


def _is_link(item: os.DirEntry[str]) -> bool:
    """Return whether this is a symlink or, on Windows, a junction."""
    if sys.platform == "win32":
        tag = item.stat(follow_symlinks=False).st_reparse_tag
        return tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
    return item.is_symlink()
