"""Where a rota project keeps its files, and how it is configured."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mergedeep import merge

from learnsite.source.config.repository_root import path_inside
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.text import numbers

NAME = "rota"
UMBRELLA = "umbrella"
FOLDERS = (".rota", ".hv")  # the first that exists is used

KNOWLEDGE = "KNOWLEDGE.md"
DECISIONS = "DECISIONS.md"
SIDECAR = "knowledge-tier.json"
HIT_BUFFER = "knowledge-hits.jsonl"
QUEUE = "knowledge-contradictions.json"

_CONFIG_FILES = ("config.json", "config.local.json")  # each overrides those before it
_DEFAULT_THRESHOLD = 3


@dataclass(frozen=True)
class Scope:
    """One set of knowledge files: the root's, or those of one repository in an umbrella."""

    name: str
    folder: str  # holds its KNOWLEDGE.md
    code: str | None  # the folder of its code; None without repos.json, which is git-ignored

    @property
    def repository(self) -> str | None:
        """The name of its repository, or None for the root's scope."""
        return None if self.name == UMBRELLA else self.name


@dataclass(frozen=True)
class Project:
    """A rota folder with its settings."""

    folder: str
    repositories: tuple[Scope, ...]  # empty unless the project is an umbrella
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
        """Return the configured value for a dotted name such as `issues.source`, or None."""
        value: object = self.config
        for part in name.split("."):
            if not isinstance(value, dict):
                return None
            value = value.get(part)
        return value


def new_project() -> Project:
    """Return the default project, which the first recording command creates."""
    return Project(FOLDERS[0], repositories=(), config={})


def find(tree: Tree) -> Project | None:
    """Return the project at the root of the tree, if there is one."""
    folder = next(filter(None, (tree.folder("", name) for name in FOLDERS)), None)
    if folder is None:
        return None
    state = tree.fork(view=View.ALL, shares_problems=True)
    layers = [state.json(state.find(folder, name)) for name in _CONFIG_FILES]
    code_folders = _registered_folders(state, folder)
    knowledge_folders = tree.folders(tree.folder(folder, "knowledge"))
    names = {path.rpartition("/")[2] for path in knowledge_folders} | code_folders.keys()
    repositories = tuple(
        Scope(name, f"{folder}/knowledge/{name}", code_folders.get(name)) for name in sorted(names)
    )
    return Project(folder, repositories, config=merge(_global_config(tree), *layers))


def _registered_folders(tree: Tree, folder: str) -> dict[str, str | None]:
    """Return the folder of each repository in repos.json, by name; None if outside the root."""
    listed = tree.json(tree.find(folder, "repos.json")).get("repos")
    if not isinstance(listed, list):
        return {}
    return {
        repo["name"]: _code_folder(tree, repo["path"]) for repo in listed if _is_valid_repo(repo)
    }


def _is_valid_repo(repo: object) -> bool:
    """Return whether an item of repos.json has a path, and a name that is valid for a folder."""
    if not isinstance(repo, dict):
        return False
    name = repo.get("name")
    path = repo.get("path")
    if not isinstance(name, str) or not isinstance(path, str):
        return False
    return path != "" and name.strip(".") != "" and "/" not in name


def _code_folder(tree: Tree, typed: str) -> str | None:
    """Return a path from repos.json relative to the root, or None if it is outside the root."""
    root = tree.source.root
    relative = path_inside(Path(os.path.normpath(root / typed)), root)
    return tree.source.real(relative) if relative else None


def _global_config(tree: Tree) -> dict[str, Any]:
    """Return the user's settings for all projects, or {} if the file is missing or invalid."""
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
