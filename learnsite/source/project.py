"""Finding the repository and its mkdocs.yml, without importing MkDocs."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mergedeep import merge
from yaml_env_tag import construct_env_tag

from learnsite.errors import UsageError
from learnsite.source.options import Options, parse_options
from learnsite.source.places import CONFIG_NAMES


class _Loader(yaml.SafeLoader):
    """Honours !ENV. Other tags, `!!python/name:` above all, read as nothing."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda loader, suffix, node: None)


@dataclass(frozen=True)
class Tagged:
    """A value with a YAML tag that is not ours to run."""

    tag: str


class _TagKeeper(_Loader):
    """Reads such a value as its tag, so that it can be named."""


_TagKeeper.add_multi_constructor(
    "", lambda loader, suffix, node: Tagged(suffix.replace("tag:yaml.org,2002:", "!!"))
)


@dataclass(frozen=True)
class Project:
    folder: Path
    options: Options
    config_file: Path | None  # None unless it lists the plugin


def open_project(folder: Path) -> Project:
    if not folder.is_dir():
        raise UsageError(f"'{folder}' is not a folder.")
    config_file = next((folder / name for name in CONFIG_NAMES if (folder / name).is_file()), None)
    given = _plugin_options(read_config(config_file)) if config_file else None
    if given is not None:
        return Project(folder, parse_options(given, folder), config_file)
    return _configured_below(folder) or Project(folder, parse_options({}, folder), None)


def _configured_below(root: Path) -> Project | None:
    """A site may lie in a folder of its own, with `root: ..`. Its `exclude` must hold for the commands too."""
    for file in sorted(file for name in CONFIG_NAMES for file in root.glob(f"*/{name}")):
        if file.is_file() and b"learnsite" in file.read_bytes():
            given = _plugin_options(read_config(file)) or {}
            if (file.parent / str(given.get("root"))).resolve() == root:
                return Project(root, parse_options(given, file.parent), file)
    return None


def read_config(
    path: Path, heirs: tuple[Path, ...] = (), *, keep_tags: bool = False
) -> dict[str, Any]:
    if path.resolve() in heirs:
        raise UsageError(f"{path.name} inherits from itself.")
    try:
        with path.open("rb") as stream:
            config = yaml.load(stream, _TagKeeper if keep_tags else _Loader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"Cannot read {path.name}: {error}") from None
    if not isinstance(config, dict):
        raise UsageError(f"{path.name} must hold `key: value` settings.")
    if "INHERIT" in config:
        parent = path.parent / str(config.pop("INHERIT"))
        config = merge(read_config(parent, (*heirs, path.resolve()), keep_tags=keep_tags), config)
    return dict(config)


def _plugin_options(config: dict[str, Any]) -> dict[str, Any] | None:
    plugins = config.get("plugins") or []
    for plugin in plugins if isinstance(plugins, list) else [plugins]:
        if plugin == "learnsite":
            return {}
        if isinstance(plugin, dict) and "learnsite" in plugin:
            given = plugin["learnsite"] or {}
            if not isinstance(given, dict):
                raise UsageError("The learnsite plugin's options must be `name: value` lines.")
            return {name: value for name, value in given.items() if name != "enabled"}
    return None
