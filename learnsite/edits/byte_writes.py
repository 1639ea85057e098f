"""Applying a plan's writes, deletions and appends. The caller holds the repository's lock."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from learnsite.edits import writes
from learnsite.edits.plan import Plan
from learnsite.model.edit import Append, ByteEdit, Delete, Write
from learnsite.model.problem import Refusal
from learnsite.source.windows_retry import retry_if_denied
from learnsite.source.worktree import WorkTree


class AppendsUndone(Refusal):
    """One append of a plan failed, so all of its appends were rolled back."""


def apply(source: WorkTree, edits: Sequence[ByteEdit], done: Plan) -> bool:
    """Make the edits, and add them to `done`. Return False if they must be planned again.

    A refusal stops all that follows it, so a file is deleted only once everything planned before
    that has been written and read back. A deletion that fails raises OSError.
    """
    for edit in edits:
        if isinstance(edit, Append):
            continue
        try:
            if WorkTree(source.root).version(edit.path) != edit.version:
                return False
            _write_or_delete(source, edit)
        except Refusal as refusal:
            done.stop(refusal, edit.path)
            return True
        _record(source, edit, done)
    # Appends come last, since planning again after them would make them twice.
    _append_all(source, [edit for edit in edits if isinstance(edit, Append)], done)
    return True


def _record(source: WorkTree, edit: ByteEdit, done: Plan) -> None:
    source.record_own_write(source.real(edit.path) or edit.path)
    done.byte_edits.append(edit)


def _write_or_delete(source: WorkTree, edit: Write | Delete) -> None:
    if isinstance(edit, Delete):
        retry_if_denied(lambda: (source.root / edit.path).unlink(missing_ok=True))
        return
    file = source.locate(edit.path)
    writes.replace(source, file, edit.data)
    if file.read_bytes() != edit.data:
        message = f"{edit.path} did not read back as it was written."
        raise Refusal("unwritable", message, "Check the disk.")


def _append_all(source: WorkTree, appends: Sequence[Append], done: Plan) -> None:
    """Make every append, or leave every file as it was, so that they can be made again."""
    try:
        for edit in appends:
            writes.refuse_read_only(source.locate(edit.path))
        with ExitStack() as undo:
            for edit in appends:
                _append(source.locate(edit.path), edit, undo)
            undo.pop_all()
    except Refusal as refusal:
        done.stop(refusal, edit.path)
        return
    for edit in appends:
        _record(source, edit, done)


def _append(file: Path, edit: Append, undo: ExitStack) -> None:
    """Append to a file, reading only its last byte, and register the rollback in `undo`."""
    try:
        undo.callback(_restore, file, file.stat().st_size if file.exists() else None)
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a+b") as stream:
            stream.seek(max(0, stream.tell() - 1))
            if stream.read(1) not in (b"", b"\n"):
                stream.write(b"\n")  # the new lines must not be joined to an unfinished line
            stream.write(edit.data)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        message = f"Cannot write {edit.path}: {error.strerror}."
        raise AppendsUndone("unwritable", message, "Allow writing, or make room.") from None


def _restore(file: Path, size: int | None) -> None:
    """Truncate a file to its earlier size, or remove it if it did not exist."""
    with suppress(OSError):
        if size is None:
            file.unlink()
        else:
            os.truncate(file, size)
