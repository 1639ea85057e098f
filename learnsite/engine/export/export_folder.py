"""Writing an export into its folder, without deleting what a person has put there since."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from learnsite.edits.writes import write_tree
from learnsite.errors import LearnsiteError

MARKER = ".learnsite-export"  # by which the next export knows the folder, and its own files in it

_REPLACED = ("docs", "mkdocs.yml")
_SET_ASIDE = "before-this-export"
_HASH_LENGTH = 16
_MOST_NAMED = 10

_Hashes = dict[str, list[str]]  # each file, with those of the contents that an export gave it


def write(folder: Path, files: Mapping[str, bytes], *, dry_run: bool) -> list[str]:
    """Put these files in the place of the last export, and return what to tell the user."""
    new = {name: [_hash(content)] for name, content in files.items()}
    recorded = _recorded(folder)
    known = {
        name: [*(recorded or {}).get(name, ()), *new.get(name, ())]
        for name in {*(recorded or ()), *new}
    }
    foreign = sorted(
        name
        for name, file in _present(folder)
        if not _is_ours(file, known.get(name, []), files.get(name))
    )
    if foreign and recorded is not None:
        named = ", ".join(foreign[:_MOST_NAMED]) + (", …" if foreign[_MOST_NAMED:] else "")
        raise LearnsiteError(
            f"These files in '{folder}' were added or edited after the last export: {named}. "
            "Move them, or choose an empty folder."
        )
    if not dry_run:
        for name in foreign:  # the marker names no files, so any may be a person's
            (folder / _SET_ASIDE / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(folder / _SET_ASIDE / name)
        _mark(folder, known)  # first, so that an export which is cut off can be repeated
        shutil.rmtree(folder / "docs", ignore_errors=True)
        write_tree(folder, files.items())
        _mark(folder, new)
    if not foreign:
        return []
    return [
        f"The last export's files go to {_SET_ASIDE}/. Delete that unless you edited any of them."
    ]


def _recorded(folder: Path) -> _Hashes | None:
    """Return the files of the last export, or None if its marker does not list them."""
    try:
        return dict(json.loads((folder / MARKER).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _mark(folder: Path, hashes: _Hashes) -> None:
    marker = json.dumps({"version": 1, "files": hashes}, indent=0, sort_keys=True)
    write_tree(folder, [(MARKER, f"{marker}\n".encode())])


def _present(folder: Path) -> list[tuple[str, Path]]:
    """Return the files that an export would replace or delete, each with its name."""
    paths = (path for name in _REPLACED for path in (folder / name, *(folder / name).rglob("*")))
    files = (path for path in paths if path.is_file() or path.is_symlink())
    return [(file.relative_to(folder).as_posix(), file) for file in files]


def _is_ours(file: Path, hashes: list[str], new: bytes | None) -> bool:
    """Return whether an export wrote this file, or was cut off as it wrote its `new` content."""
    if file.is_symlink():
        return False
    content = file.read_bytes()
    is_cut_off = new is not None and new.startswith(content)
    return _hash(content) in hashes or is_cut_off or file.name == ".DS_Store"


def _hash(content: bytes) -> str:
    """Git may change the line ends of an export that is committed, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:_HASH_LENGTH]
