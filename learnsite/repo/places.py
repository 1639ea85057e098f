"""Where a repository starts, and where its cache lies. Light to import: the edit hook needs nothing else."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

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
