"""Where a rota project keeps its files, and how it is configured."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mergedeep import merge

from learnsite.source.config.places import path_inside
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.text import numbers

NAME = "rota"
UMBRELLA = "umbrella"
FOLDERS = (".rota", ".hv")  # of the two, the first that is there counts

KNOWLEDGE = "KNOWLEDGE.md"
DECISIONS = "DECISIONS.md"
SIDECAR = "knowledge-tier.json"
HIT_BUFFER = "knowledge-hits.jsonl"
QUEUE = "knowledge-contradictions.json"

_CONFIG_FILES = ("config.json", "config.local.json")  # each overrides those before it
_DEFAULT_THRESHOLD = 3


@dataclass(frozen=True)
class Scope:
    """The root's knowledge, or that of one repository under an umbrella."""

    name: str
    folder: str  # holds its KNOWLEDGE.md
    code: str | None  # where its code lies; unknown without repos.json, which is git-ignored

    @property
    def repository(self) -> str | None:
        """The name of its repository, or None for the root's scope."""
        return None if self.name == UMBRELLA else self.name


@dataclass(frozen=True)
class Project:
    """A rota folder with its settings."""

    folder: str
    repositories: tuple[Scope, ...]  # those under the umbrella, if it is one
    config: dict[str, Any]

    @property
    def root_scope(self) -> Scope:
        return Scope(UMBRELLA, self.folder, code="")

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (self.root_scope, *self.repositories)

    @property
    def tool_name(self) -> str:
        """The word `rota` or `hv`, as markers and fixed strings spell it."""
        return self.folder.lower().lstrip(".")

    @property
    def threshold(self) -> int:
        """The number of hits at which a provisional bullet is confirmed."""
        value = numbers.whole(self.setting("learn.promoteThreshold"))
        return value if value >= 1 else _DEFAULT_THRESHOLD

    def setting(self, name: str) -> object:
        """Return the value of a dotted name in the configuration, or None."""
        value: object = self.config
        for part in name.split("."):
            if not isinstance(value, dict):
                return None
            value = value.get(part)
        return value


def new_project() -> Project:
    """Return the project that a first recording command creates."""
    return Project(FOLDERS[0], repositories=(), config={})


def find(tree: Tree) -> Project | None:
    """Return the project at the root of the tree, if there is one."""
    folder = next(filter(None, (tree.folder("", name) for name in FOLDERS)), None)
    if folder is None:
        return None
    state = tree.fork(view=View.ALL, shares_problems=True)
    layers = [state.json(state.find(folder, name)) for name in _CONFIG_FILES]
    code_folders = _registry(state, folder)
    knowledge_folders = tree.folders(tree.folder(folder, "knowledge"))
    names = {path.rpartition("/")[2] for path in knowledge_folders} | code_folders.keys()
    repositories = tuple(
        Scope(name, f"{folder}/knowledge/{name}", code_folders.get(name)) for name in sorted(names)
    )
    return Project(folder, repositories, config=merge(_global_config(tree), *layers))


def _registry(tree: Tree, folder: str) -> dict[str, str | None]:
    """Return each registered repository's folder, or None for one outside the root."""
    listed = tree.json(tree.find(folder, "repos.json")).get("repos")
    if not isinstance(listed, list):
        return {}
    return {repo["name"]: _code_folder(tree, repo["path"]) for repo in listed if _is_valid(repo)}


def _is_valid(repo: object) -> bool:
    """Return whether an item of the registry has a path, and a name that a folder can have."""
    if not isinstance(repo, dict):
        return False
    name = repo.get("name")
    path = repo.get("path")
    if not isinstance(name, str) or not isinstance(path, str):
        return False
    return path != "" and name.strip(".") != "" and "/" not in name


def _code_folder(tree: Tree, typed: str) -> str | None:
    """Return a registered path, which may be absolute, as seen from the root."""
    root = tree.source.root
    relative = path_inside(Path(os.path.normpath(root / typed)), root)
    return tree.source.real(relative) if relative else None


def _global_config(tree: Tree) -> dict[str, Any]:
    """Return the user's settings for all projects. A damaged file counts as none."""
    content = tree.source.read_outside(_global_config_folder() / "config.json")
    try:
        config = json.loads(content or "{}")
    except ValueError:
        return {}
    return config if isinstance(config, dict) else {}


def _global_config_folder() -> Path:
    own = Path(os.environ.get("ROTA_CONFIG_DIR", ""))
    if own.is_absolute():
        return own
    shared = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    if shared.is_absolute():
        return shared / "rota"
    return Path.home() / ".config" / "rota"
