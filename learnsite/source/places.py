"""Where a repository starts. The edit hook imports this module, so it must stay light."""

from __future__ import annotations

import os
from pathlib import Path

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_ROOT_SIGNS = (*CONFIG_NAMES, ".git", ".tickets", ".atl", ".rota", ".hv", ".learning-ledger")


def nearest_root(start: Path) -> Path:
    """The closest folder at or above `start` that looks like a repository. The home folder holds tools' own state."""
    above = (folder for folder in start.parents if folder != Path.home())
    return next(
        (f for f in (start, *above) if any((f / sign).exists() for sign in _ROOT_SIGNS)), start
    )


def umbrella_of(root: Path) -> Path:
    """A repository with no rota folder of its own belongs to the umbrella above it, if there is one."""
    if any((root / name).is_dir() for name in (".rota", ".hv")):
        return root
    registries = (
        folder / name / "repos.json" for folder in root.parents for name in (".rota", ".hv")
    )
    return next((registry.parents[1] for registry in registries if registry.is_file()), root)


def path_inside(path: Path, root: Path) -> str | None:
    """Return an absolute path as seen from the root, or None if it lies elsewhere, such as on another drive."""
    return "/".join(path.relative_to(root).parts) if path.is_relative_to(root) else None


def readable_name(folder: Path) -> str:
    """Return a folder's name as text that can be written anywhere, even if its bytes are not UTF-8."""
    return os.fsencode(folder.name).decode(errors="replace")
