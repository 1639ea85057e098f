"""Where a repository starts, and where its cache lies. Light to import: the edit hook needs nothing else."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_ROOT_SIGNS = (*CONFIG_NAMES, ".git", ".tickets", ".atl", ".rota", ".hv", ".learning-ledger")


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


def program_stamp() -> int:
    """Changes when learnsite is installed anew, or edited."""
    folders = [str(Path(__file__).parents[1])]
    newest = 0
    for folder in folders:
        for item in os.scandir(folder):
            if not item.is_dir():
                newest = max(newest, item.stat().st_ctime_ns)
            elif item.name != "__pycache__":
                folders.append(item.path)
    return newest


def store(file: Path, chunks: Iterable[bytes]) -> None:
    """Put a file in the cache, whole or not at all. A cache that cannot be written only costs time."""
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        temporary = file.with_name(f".{file.name}.{os.getpid()}")
        with temporary.open("wb") as stream:
            stream.writelines(chunks)
        temporary.replace(file)


def store_checked(file: Path, data: bytes) -> None:
    """After a line with its digest."""
    store(file, [hashlib.sha256(data).hexdigest().encode(), b"\n", data])


def stored(file: Path) -> bytes | None:
    """None if it is absent or damaged."""
    with suppress(OSError):
        digest, _, data = file.read_bytes().partition(b"\n")
        if digest == hashlib.sha256(data).hexdigest().encode():
            return data
    return None


def store_json(file: Path, value: object) -> None:
    store_checked(file, json.dumps(value).encode())


def stored_json(file: Path) -> Any:
    return json.loads(stored(file) or "null")
