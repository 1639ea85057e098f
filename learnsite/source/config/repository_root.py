"""Finding a repository's root. The edit hook imports this module, so keep its imports cheap."""

from __future__ import annotations

import os
from pathlib import Path

MKDOCS_NAMES = ("mkdocs.yml", "mkdocs.yaml")
CONFIG_NAMES = (*MKDOCS_NAMES, "properdocs.yml", "properdocs.yaml")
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
    if _has_root_marker(folder):
        return True
    return any(may_list_the_plugin(folder / name) for name in CONFIG_NAMES)


def _has_root_marker(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in _ROOT_MARKERS)


def repositories_in(folder: Path) -> list[str]:
    """Return the names of the subfolders that are repositories, if any of them is a git one."""
    names = sorted(name for name in os.listdir(folder) if name[0] != ".")  # noqa: PTH208
    # Unlike `Path.exists`, this does not raise for a subfolder that may not be entered.
    if not any(os.path.exists(folder / name / ".git") for name in names):  # noqa: PTH110
        return []
    return [name for name in names if _is_open_repository(folder / name)]


def _is_open_repository(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK) and looks_like_root(folder)


def hub_folders(folder: Path) -> list[str]:
    """Return the members of a hub that has no list of them, or none if the folder is no such hub.

    A repository is none: those inside it are other people's code. Nor is the home folder.
    """
    return [] if _has_root_marker(folder) or folder == Path.home() else repositories_in(folder)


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
