"""Where a repository starts. The edit hook imports this module, so it must stay light."""

from __future__ import annotations

import os
from pathlib import Path

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_ROTA_FOLDERS = (".rota", ".hv")
_ROOT_SIGNS = (".git", ".tickets", ".atl", *_ROTA_FOLDERS, ".learning-ledger")


def nearest_root(start: Path) -> Path:
    """Return the closest folder at or above `start` that looks like a repository, or `start`."""
    if looks_like_root(start):
        return start
    for folder in start.parents:
        # The home folder has the same names in it, for the tools' own state.
        if folder != Path.home() and looks_like_root(folder):
            return folder
    return start


def looks_like_root(folder: Path) -> bool:
    if any((folder / sign).exists() for sign in _ROOT_SIGNS):
        return True
    return any(may_list_the_plugin(folder / name) for name in CONFIG_NAMES)


def may_list_the_plugin(config: Path) -> bool:
    """Return whether a mkdocs.yml names the plugin, or inherits from a file that could."""
    text = config.read_bytes() if config.is_file() else b""
    return b"learnsite" in text or b"INHERIT" in text


def umbrella_of(root: Path) -> Path:
    """Return the rota umbrella above a repository that has no rota folder, or else the root."""
    if any((root / name).is_dir() for name in _ROTA_FOLDERS):
        return root
    for folder in root.parents:
        if any((folder / name / "repos.json").is_file() for name in _ROTA_FOLDERS):
            return folder
    return root


def path_inside(path: Path, root: Path) -> str | None:
    """Return an absolute path as seen from the root.

    Return None if it lies elsewhere, such as on another drive.
    """
    if not path.is_relative_to(root):
        return None
    return "/".join(path.relative_to(root).parts)


def readable_name(folder: Path) -> str:
    """Return a folder's name as text that can be written anywhere, even if it is not UTF-8."""
    return os.fsencode(folder.name).decode(errors="replace")
