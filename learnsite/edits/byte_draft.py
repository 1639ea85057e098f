"""Writes and deletions of whole files, gathered in memory before any is made."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import IO

from learnsite.model.edit import Delete, Write
from learnsite.source.files import NotAFile
from learnsite.source.protocol import Source


class ByteDraft:
    """Pending writes and deletions. Reads include them, so a step can build on earlier steps."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._edits: dict[str, Write | Delete] = {}

    def edits(self) -> list[Write | Delete]:
        """Return one edit for each changed file, in the order of their first changes."""
        return list(self._edits.values())

    def write(self, path: str, data: bytes) -> None:
        """Draft a write, unless the file already has this content."""
        if not self._has_content(path, data):
            self._edits[path] = Write(path, data, self._source.version(path))

    def delete(self, path: str) -> None:
        """Draft a deletion, ordered after every edit drafted so far."""
        self._edits.pop(path, None)
        self._edits[path] = Delete(path, self._source.version(path))

    def open(self, path: str) -> IO[bytes]:
        """Return a file as a stream. This raises OSError or Refusal."""
        edit = self._edits.get(path)
        if edit is None:
            return self._source.open(path)
        if isinstance(edit, Delete):
            raise NotAFile("not a regular file")
        return io.BytesIO(edit.data)

    def files(self, folder: str, on_disk: Iterable[str]) -> list[str]:
        """Return the sorted paths of a folder's files: `on_disk` with the drafted edits applied."""
        paths = set(on_disk)
        for path, edit in self._edits.items():
            if isinstance(edit, Delete):
                paths.discard(path)
            elif path.rpartition("/")[0] == folder:
                paths.add(path)
        return sorted(paths)

    def _has_content(self, path: str, data: bytes) -> bool:
        try:
            with self.open(path) as stream:
                return stream.read(len(data) + 1) == data  # one more byte shows a longer file
        except NotAFile:
            return False
