"""What a run has read or looked for, so that a change can be noticed. Light to import: the edit hook starts here."""

from __future__ import annotations

import os
import time

Stamp = int | None  # None for what is not there

_SCRATCH = ("~", ".swp", ".swx", ".tmp", ".lock", ".log")  # of editors and other writers
_CLOCK_STEP_SECONDS = 2  # of the coarsest file systems


class Seen:
    """Paths are relative to the root, or absolute if they lie outside it. `vars()` of it is JSON, and its arguments."""

    def __init__(
        self,
        root: str,
        files: dict[str, Stamp] | None = None,
        folders: dict[str, tuple[Stamp, str]] | None = None,
        sought: list[str] | None = None,
    ) -> None:
        self.root, self.files, self.folders = root, files or {}, folders or {}
        self.sought = sought or []  # names that look like scratch files, but were looked for

    def seek(self, name: str) -> None:
        """Note that this name was looked for, so that it counts when such a file comes or goes."""
        if name.endswith(_SCRATCH) and name.lower() not in self.sought:
            self.sought.append(name.lower())

    def _stamp(self, path: str, *, settled: bool = False) -> Stamp:
        """With `settled`, there is none for what could still change again within one step of the clock."""
        try:
            status = os.stat(os.path.join(self.root, path))  # noqa: PTH116, PTH118 (called for every file at every look)
        except (OSError, ValueError):
            return None
        if settled and time.time() - status.st_mtime < _CLOCK_STEP_SECONDS:
            return None
        return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))

    def stamp(self, path: str) -> None:
        self.files[path] = self._stamp(path)

    def scan(self, folder: str) -> list[os.DirEntry[str]] | OSError:
        """Return what a folder holds, by name, or why it cannot be listed."""
        self.folders[folder], found = self._scanned(folder)
        return found

    def _scanned(self, folder: str) -> tuple[tuple[Stamp, str], list[os.DirEntry[str]] | OSError]:
        stamp = self._stamp(folder, settled=True)
        try:
            with os.scandir(f"{self.root}/{folder}") as items:
                found = sorted(items, key=lambda item: item.name)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            found = []
        except OSError as error:
            return (None, "/"), error
        names = []
        for item in found:
            if item.is_symlink():  # its target may come, go or move, and leave this folder's time as it is
                names.append(f"{item.name}>{os.path.realpath(item)}>{os.path.isdir(item)}/")  # noqa: PTH112
                stamp = None
            else:
                names.append(item.name + "/" * item.is_dir())
        return (stamp, "\0".join(names)), found

    def _is_same_listing(self, before: str, now: str) -> bool:
        """Scratch files come and go all the time, and count only if they were looked for."""
        if before == now:
            return True
        different = set(before.split("\0")).symmetric_difference(now.split("\0")) - {""}
        return all(name.endswith(_SCRATCH) and name.lower() not in self.sought for name in different)

    def edited(self, among: set[str] | None = None) -> list[str]:
        paths = self.files if among is None else self.files.keys() & among
        return [path for path in paths if self._stamp(path) != self.files[path]]

    def relisted(self, among: set[str] | None = None) -> list[str]:
        """The folders in which something has come or gone. Others get a new stamp, to spare the next scan."""
        found = []
        for folder in self.folders if among is None else self.folders.keys() & among:
            stamp, names = self.folders[folder]
            if stamp is None or self._stamp(folder) != stamp:
                now, _ = self._scanned(folder)
                if self._is_same_listing(names, now[1]):
                    self.folders[folder] = (now[0] if now[1] == names else None, names)
                else:
                    found.append(folder)
        return found

    def changed(self) -> bool:
        return bool(self.edited() or self.relisted())
