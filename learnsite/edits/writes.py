"""Changing a file so that a crash, or another writer, loses nothing."""

from __future__ import annotations

import os
import re
import stat
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from learnsite.model.problem import Refusal
from learnsite.source.files import normalise
from learnsite.source.worktree import WorkTree

_REMEDY = "Allow writing, or make room."
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def in_original_form(original: str, new: str) -> str:
    """`new`, which has LF line ends, with the byte-order mark and line ends of the text it replaces."""
    mark = "\ufeff" if original.startswith("\ufeff") else ""
    if "\r" not in original:
        return mark + new
    typed = _LINE.findall(original.removeprefix(mark))
    old, lines = [normalise(line) for line in typed], _LINE.findall(new)
    head = len(os.path.commonprefix([old, lines]))  # noqa: RUF071 (lists of lines, not paths)
    tail = len(os.path.commonprefix([old[head:][::-1], lines[head:][::-1]]))  # noqa: RUF071
    usual = Counter(re.findall(r"\r\n|\r|\n", original)).most_common(1)[0][0]
    kept: dict[str, list[str]] = {}
    for index in reversed(range(head, len(old) - tail)):
        kept.setdefault(old[index], []).append(typed[index])
    middle = [
        kept[line].pop() if kept.get(line) else line.replace("\n", usual)
        for line in lines[head : len(lines) - tail]
    ]
    return mark + "".join([*typed[:head], *middle, *typed[len(typed) - tail :]])


def refuse_read_only(file: Path) -> None:
    # The mode counts even for root, and a rename would otherwise replace a file that its owner protected.
    there = next(path for path in (file, *file.parents) if path.exists())
    if not (there.stat().st_mode & 0o222 and os.access(there, os.W_OK)):
        raise Refusal(
            "unwritable",
            f"The {'file' if there == file else 'folder'} is read-only.",
            "Give it write permission.",
        )


def replace(source: WorkTree, file: Path, data: bytes) -> None:
    """Write by temporary file and rename, keeping mode and owner. The caller holds the repository's lock."""
    refuse_read_only(file)
    beside = file.with_name(f".{file.name}.learnsite.tmp")
    git_folder = source.git.common_folder
    # Inside .git, what a killed run leaves behind is never seen; but a rename cannot cross file systems.
    places = [git_folder / "learnsite.tmp", beside] if git_folder else [beside]
    for temporary in places:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            _fill(temporary, data, file)
            temporary.replace(file)
            return
        except OSError as error:
            with suppress(OSError):
                temporary.unlink()
            if temporary == beside:
                raise Refusal(
                    "unwritable", f"Cannot write the file: {error.strerror}.", _REMEDY
                ) from None


def _fill(temporary: Path, data: bytes, like: Path) -> None:
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if like.exists():
        status = like.stat()
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(temporary, status.st_uid, status.st_gid)
        temporary.chmod(stat.S_IMODE(status.st_mode))


def write_tree(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Output, which can always be made again. A Path for each file would cost as much as writing it."""
    for name, content in files:
        path = f"{folder}/{name}"
        if not os.path.isdir(parent := path.rpartition("/")[0]):  # noqa: PTH112
            os.makedirs(parent, exist_ok=True)  # noqa: PTH103
        with open(path, "wb") as stream:  # noqa: PTH123
            stream.write(content)
