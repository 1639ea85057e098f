"""Where a repository starts, and where its cache lies. Light to import: the edit hook needs nothing else."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_ROOT_SIGNS = (*CONFIG_NAMES, ".git", ".tickets", ".atl", ".rota", ".hv", ".learning-ledger")
_CHECKSUM_BYTES = 4


def nearest_root(start: Path) -> Path:
    """The closest folder at or above `start` that looks like a repository. The home folder holds tools' own state."""
    above = (folder for folder in start.parents if folder != Path.home())
    return next((f for f in (start, *above) if any((f / sign).exists() for sign in _ROOT_SIGNS)), start)


def umbrella_of(root: Path) -> Path:
    """A repository with no rota folder of its own belongs to the umbrella above it, if there is one."""
    if any((root / name).is_dir() for name in (".rota", ".hv")):
        return root
    registries = (folder / name / "repos.json" for folder in root.parents for name in (".rota", ".hv"))
    return next((registry.parents[1] for registry in registries if registry.is_file()), root)


def cache_folder(root: Path) -> Path:
    """This repository's folder in the user's cache."""
    from platformdirs import user_cache_path

    return user_cache_path("learnsite") / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def path_inside(path: Path, root: Path) -> str | None:
    """Return an absolute path as seen from the root, or None if it lies elsewhere, such as on another drive."""
    return "/".join(path.relative_to(root).parts) if path.is_relative_to(root) else None


def readable_name(folder: Path) -> str:
    """Return a folder's name as text that can be written anywhere, even if its bytes are not UTF-8."""
    return os.fsencode(folder.name).decode(errors="replace")


def program_stamp() -> str:
    """Return a text that changes when learnsite is edited, or when it, Python or any library is installed anew."""
    folders = [str(Path(__file__).parents[1])]
    newest = 0
    for folder in folders:
        for item in os.scandir(folder):
            if not item.is_dir():
                newest = max(newest, item.stat().st_ctime_ns)
            elif item.name != "__pycache__":
                folders.append(item.path)
    return hashlib.sha256(repr((newest, sys.version, _installed())).encode()).hexdigest()


def _installed() -> list[str]:
    """Return the libraries' metadata folders. Their names hold the versions, and are far quicker to get."""
    names: list[str] = []
    for folder in sys.path:
        with suppress(OSError):
            names += (name for name in os.listdir(folder) if name.endswith(".dist-info"))  # noqa: PTH208
    return sorted(names)


def store(file: Path, chunks: Iterable[bytes]) -> None:
    """Put a file in the cache, whole or not at all. A cache that cannot be written only costs time."""
    temporary = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with temporary.open("wb") as stream:
            stream.writelines(chunks)
        temporary.replace(file)
    except OSError:
        with suppress(OSError):  # on a full disk, it would hold the last free space
            temporary.unlink()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(_CHECKSUM_BYTES)  # from 1, so that a file of zeros is not whole


def store_checked(file: Path, data: bytes) -> None:
    """Put data in the cache, followed by its checksum."""
    store(file, [data, _checksum(data)])


def stored(file: Path) -> bytes | None:
    """Return what `store_checked` put there, or None if it is absent or damaged."""
    with suppress(OSError), file.open("rb") as stream:
        data = stream.read(max(0, os.fstat(stream.fileno()).st_size - _CHECKSUM_BYTES))
        if stream.read() == _checksum(data):
            return data
    return None


def store_json(file: Path, value: object) -> None:
    store_checked(file, json.dumps(value).encode())


def stored_json(file: Path) -> Any:
    return json.loads(stored(file) or "null")
