"""Where a rota project keeps its files, and how it is configured."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mergedeep import merge

from learnsite.source.places import path_inside
from learnsite.source.tree import Tree
from learnsite.text import numbers

NAME = "rota"
UMBRELLA = "umbrella"


@dataclass(frozen=True)
class Scope:
    """The root's knowledge, or that of one repository under an umbrella."""

    name: str
    folder: str  # holds its KNOWLEDGE.md
    code: str | None  # where its code lies; unknown without repos.json, which is git-ignored


@dataclass(frozen=True)
class Project:
    folder: str
    scopes: list[Scope]
    config: dict[str, Any]

    @property
    def word(self) -> str:
        """`rota` or `hv`, as markers and fixed strings spell it."""
        return self.folder.lower().lstrip(".")

    def setting(self, name: str) -> object:
        value: object = self.config
        for part in name.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return value

    @property
    def threshold(self) -> int:
        value = numbers.whole(self.setting("learn.promoteThreshold"))
        return value if value >= 1 else 3


def find(tree: Tree) -> Project | None:
    folder = tree.folder("", ".rota") or tree.folder("", ".hv")
    if folder is None:
        return None
    state = tree.state()
    layers = [state.json(state.find(folder, name)) for name in ("config.json", "config.local.json")]
    code = _registry(state, folder)
    names = {
        path.rpartition("/")[2] for path in tree.folders(tree.folder(folder, "knowledge"))
    } | code.keys()
    scopes = [Scope(name, f"{folder}/knowledge/{name}", code.get(name)) for name in sorted(names)]
    return Project(
        folder, [Scope(UMBRELLA, folder, ""), *scopes], merge(_global_config(tree), *layers)
    )


def _registry(tree: Tree, folder: str) -> dict[str, str | None]:
    """Each registered repository's folder, or None for one outside the root."""
    listed = tree.json(tree.find(folder, "repos.json")).get("repos")
    found: dict[str, str | None] = {}
    for repo in listed if isinstance(listed, list) else []:
        name, path = (
            (repo.get("name"), repo.get("path")) if isinstance(repo, dict) else (None, None)
        )
        if (
            isinstance(name, str)
            and isinstance(path, str)
            and path
            and name.strip(".")
            and "/" not in name
        ):
            relative = path_inside(
                Path(os.path.normpath(tree.source.root / path)), tree.source.root
            )
            found[name] = tree.source.real(relative) if relative else None
    return found


def _global_config(tree: Tree) -> dict[str, Any]:
    own, shared = (
        Path(os.environ.get(name, "")) for name in ("ROTA_CONFIG_DIR", "XDG_CONFIG_HOME")
    )
    folder = (
        own
        if own.is_absolute()
        else (shared if shared.is_absolute() else Path.home() / ".config") / "rota"
    )
    with suppress(ValueError):
        config = json.loads(tree.source.read_outside(folder / "config.json") or "{}")
        return config if isinstance(config, dict) else {}
    return {}
