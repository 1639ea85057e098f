"""Writing files atomically, and keeping their line ends, mode and owner."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from learnsite.model.problem import Refusal
from learnsite.source.files import normalise
from learnsite.source.windows_retry import retry_if_denied
from learnsite.source.worktree import WorkTree

_ANY_WRITE_PERMISSION = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_BYTE_ORDER_MARK = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")  # with its end, which the last may lack


def in_original_form(original: str, new: str) -> str:
    """Return `new`, which has LF line ends, with the original's byte-order mark and line ends.

    A line that the original has keeps its own end. A new line gets the most common end.
    """
    mark = _BYTE_ORDER_MARK if original.startswith(_BYTE_ORDER_MARK) else ""
    if "\r" not in original:
        return mark + new
    raw_lines = _LINE.findall(original.removeprefix(mark))
    old_lines = [normalise(line) for line in raw_lines]
    new_lines = _LINE.findall(new)
    head = _common_length(old_lines, new_lines)
    tail = _common_length(reversed(old_lines[head:]), reversed(new_lines[head:]))
    old_end = len(old_lines) - tail
    new_end = len(new_lines) - tail

    raw_forms: dict[str, deque[str]] = defaultdict(deque)
    for index in range(head, old_end):
        raw_forms[old_lines[index]].append(raw_lines[index])
    usual_end = Counter(_LINE_END.findall(original)).most_common(1)[0][0]
    middle = [
        raw_forms[line].popleft() if raw_forms[line] else line.replace("\n", usual_end)
        for line in new_lines[head:new_end]
    ]
    return mark + "".join(raw_lines[:head] + middle + raw_lines[old_end:])


def _common_length(some: Iterable[str], others: Iterable[str]) -> int:
    """Return the length of the common prefix of two sequences of lines."""
    length = 0
    for one, other in zip(some, others, strict=False):
        if one != other:
            break
        length += 1
    return length


def refuse_read_only(file: Path) -> None:
    """Raise Refusal if the file is read-only or, for a new file, the nearest folder is."""
    nearest = next(path for path in (file, *file.parents) if path.exists())
    if sys.platform == "win32" and nearest.is_dir():  # Windows ignores a folder's read-only flag
        return
    # The mode counts even for root, and a rename would otherwise replace a file that its owner
    # protected.
    if nearest.stat().st_mode & _ANY_WRITE_PERMISSION and os.access(nearest, os.W_OK):
        return
    what = "file" if nearest == file else "folder"
    raise Refusal("unwritable", f"The {what} is read-only.", "Give it write permission.")


def replace(source: WorkTree, file: Path, data: bytes) -> None:
    """Write by temporary file and rename, keeping mode and owner. The caller holds the lock."""
    refuse_read_only(file)
    beside = file.with_name(f".{file.name}.learnsite.tmp")
    git_folder = source.git.common_folder
    # Try .git first, where a killed run's leftover file stays out of sight. A rename cannot cross
    # file systems, so fall back to the file's own folder.
    places = [git_folder / "learnsite.tmp", beside] if git_folder else [beside]
    for temporary in places:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            _write_temporary(temporary, data, file)
            retry_if_denied(partial(temporary.replace, file))
            return
        except OSError as error:
            with suppress(OSError):
                temporary.unlink()
            if temporary == beside:
                message = f"Cannot write the file: {error.strerror}."
                raise Refusal("unwritable", message, "Allow writing, or make room.") from None


def _write_temporary(temporary: Path, data: bytes, like: Path) -> None:
    """Write and fsync a temporary file, with the mode and owner of `like`."""
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if like.exists():
        status = like.stat()
        if sys.platform != "win32" and os.geteuid() == 0:
            os.chown(temporary, status.st_uid, status.st_gid)
        temporary.chmod(stat.S_IMODE(status.st_mode))


def write_tree(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Write generated files into a folder. They can be rebuilt, so no lock or rename is used."""
    # A Path for each file would cost as much as writing it.
    for name, content in files:
        path = f"{folder}/{name}"
        parent = path.rpartition("/")[0]
        if not os.path.isdir(parent):  # noqa: PTH112
            os.makedirs(parent, exist_ok=True)  # noqa: PTH103
        with open(path, "wb") as stream:  # noqa: PTH123
            stream.write(content)
