"""Adding a batch of events to the days' files: all of it, or none."""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from learnsite.edits import writes
from learnsite.errors import LearnsiteError
from learnsite.source.worktree import WorkTree


def append(disk: WorkTree, batches: dict[str, bytes]) -> None:
    """If one write fails, every file is as it was, so the batch can be logged again. The caller holds the lock."""
    for path in batches:
        writes.refuse_read_only(disk.locate(path))
    with ExitStack() as undo:
        for path, data in batches.items():
            file = disk.locate(path)
            try:
                undo.callback(_restore, file, file.stat().st_size if file.exists() else None)
                _write(file, data)
            except OSError as error:
                raise LearnsiteError(
                    f"Cannot write {path}: {error.strerror}. No event was logged."
                ) from None
        undo.pop_all()


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a+b") as stream:
        stream.seek(max(0, stream.tell() - 1))
        if stream.read(1) not in (b"", b"\n"):  # the new events must not be joined to a torn line
            stream.write(b"\n")
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _restore(file: Path, size: int | None) -> None:
    with suppress(OSError):
        if size is None:
            file.unlink()
        else:
            os.truncate(file, size)
