"""Writing an export to its folder, without deleting files that the user added or edited there."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from learnsite.edits.writes import write_tree
from learnsite.errors import LearnsiteError

MARKER = ".learnsite-export"  # marks an export's folder, and lists the files that the export wrote

_REPLACED = ("docs", "mkdocs.yml")
_BACKUP_FOLDER = "before-this-export"
_HASH_LENGTH = 16
_MAX_NAMED = 10

_Hashes = dict[str, list[str]]  # for each file, the hashes of the contents that exports wrote


def write(folder: Path, files: Mapping[str, bytes], *, dry_run: bool) -> list[str]:
    """Replace the last export with these files, and return the messages for the user."""
    new = {name: [_hash(content)] for name, content in files.items()}
    recorded = _read_marker(folder)
    known = {
        name: [*(recorded or {}).get(name, ()), *new.get(name, ())]
        for name in {*(recorded or ()), *new}
    }
    foreign = sorted(
        name
        for name, file in _existing_files(folder)
        if not _is_from_export(file, known.get(name, []), files.get(name))
    )
    if foreign and recorded is not None:
        named = ", ".join(foreign[:_MAX_NAMED]) + (", …" if foreign[_MAX_NAMED:] else "")
        raise LearnsiteError(
            f"These files in '{folder}' were added or edited after the last export: {named}. "
            "Move them, or choose an empty folder."
        )
    if not dry_run:
        for name in foreign:  # the marker lists no files, so any of them may be the user's
            (folder / _BACKUP_FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(folder / _BACKUP_FOLDER / name)
        _write_marker(folder, known)  # first, so that an interrupted export can be repeated
        shutil.rmtree(folder / "docs", ignore_errors=True)
        write_tree(folder, files.items())
        _write_marker(folder, new)
    if not foreign:
        return []
    return [
        f"The last export's files go to {_BACKUP_FOLDER}/. "
        "Delete that unless you edited any of them."
    ]


def _read_marker(folder: Path) -> _Hashes | None:
    """Return the file hashes of the last export, or None if its marker does not list them."""
    try:
        return dict(json.loads((folder / MARKER).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _write_marker(folder: Path, hashes: _Hashes) -> None:
    marker = json.dumps({"version": 1, "files": hashes}, indent=0, sort_keys=True)
    write_tree(folder, [(MARKER, f"{marker}\n".encode())])


def _existing_files(folder: Path) -> list[tuple[str, Path]]:
    """Return the files that an export would replace or delete, each with its name."""
    paths = (path for name in _REPLACED for path in (folder / name, *(folder / name).rglob("*")))
    files = (path for path in paths if path.is_file() or path.is_symlink())
    return [(file.relative_to(folder).as_posix(), file) for file in files]


def _is_from_export(file: Path, hashes: list[str], new: bytes | None) -> bool:
    """Return whether an export wrote this file, or was interrupted while writing `new` to it."""
    if file.is_symlink():
        return False
    content = file.read_bytes()
    is_truncated = new is not None and new.startswith(content)
    return _hash(content) in hashes or is_truncated or file.name == ".DS_Store"


def _hash(content: bytes) -> str:
    """Hash the content with CRLF read as LF, since git may convert a committed export's lines."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:_HASH_LENGTH]
