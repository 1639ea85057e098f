"""Finding a repository's root. The edit hook imports this module, so keep its imports cheap."""

from __future__ import annotations

import os
from pathlib import Path

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_ROTA_FOLDERS = (".rota", ".hv")
_ROOT_MARKERS = (".git", ".tickets", ".atl", *_ROTA_FOLDERS, ".learning-ledger")


def nearest_root(start: Path) -> Path:
    """Return the closest folder at or above `start` that looks like a repository, or `start`."""
    if looks_like_root(start):
        return start
    for folder in start.parents:
        # Skip the home folder: tools keep their global state there, under the same names.
        if folder != Path.home() and looks_like_root(folder):
            return folder
    return start


def looks_like_root(folder: Path) -> bool:
    if any((folder / marker).exists() for marker in _ROOT_MARKERS):
        return True
    return any(may_list_the_plugin(folder / name) for name in CONFIG_NAMES)


def may_list_the_plugin(config: Path) -> bool:
    """Return whether a mkdocs.yml names the plugin, or inherits from a file that could."""
    return contains(config, b"learnsite", b"INHERIT")


def contains(config: Path, *words: bytes) -> bool:
    """Return whether a mkdocs.yml exists and has any of these words, without parsing it."""
    # Without its zero bytes, a file in UTF-16, which YAML allows, can be searched too.
    text = config.read_bytes().replace(b"\0", b"") if config.is_file() else b""
    return any(word in text for word in words)


def umbrella_of(root: Path) -> Path:
    """Return the rota umbrella folder above a repository, or else the repository's root.

    An umbrella groups several repositories, and has a `repos.json` in its rota folder.
    A repository that has its own rota folder uses no umbrella.
    """
    if any((root / name).is_dir() for name in _ROTA_FOLDERS):
        return root
    for folder in root.parents:
        if any((folder / name / "repos.json").is_file() for name in _ROTA_FOLDERS):
            return folder
    return root


def path_inside(path: Path, root: Path) -> str | None:
    """Convert an absolute path to one relative to the root, with forward slashes.

    Return None if the path is outside the root, such as on another drive.
    """
    if not path.is_relative_to(root):
        return None
    return "/".join(path.relative_to(root).parts)


def readable_name(folder: Path) -> str:
    """Return a folder's name, with any bytes that are not valid UTF-8 replaced."""
    return os.fsencode(folder.name).decode(errors="replace")
