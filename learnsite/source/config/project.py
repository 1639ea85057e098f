"""Finding the repository and its mkdocs.yml, without importing MkDocs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from mergedeep import merge
from yaml_env_tag import construct_env_tag

from learnsite.errors import LearnsiteError, UsageError
from learnsite.source.config.config_files import config_files
from learnsite.source.config.options import Options, default_options, parse_options
from learnsite.source.config.repository_root import (
    CONFIG_NAMES,
    contains,
    may_list_the_plugin,
    path_inside,
)
from learnsite.source.git import commits
from learnsite.source.git.command import Git

HIDING_SETTINGS = ("exclude_docs", "draft_docs")


class _Loader(yaml.SafeLoader):
    """A YAML loader that resolves `!ENV`, and reads tags such as `!!python/name:` as None."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda loader, suffix, node: None)


@dataclass(frozen=True)
class Tagged:
    """A placeholder for a value whose YAML tag, such as `!!python/name:`, is not evaluated."""

    tag: str


class _TagKeepingLoader(_Loader):
    """A YAML loader that reads unknown tags as `Tagged`, so that a message can name them."""


def _construct_tagged(loader: yaml.SafeLoader, tag: str, node: yaml.Node) -> Tagged:
    return Tagged(tag.replace("tag:yaml.org,2002:", "!!"))


_TagKeepingLoader.add_multi_constructor("", _construct_tagged)


class _PlainLoader(_TagKeepingLoader):
    """A YAML loader that reads `!ENV` as `Tagged` too."""


_PlainLoader.add_constructor("!ENV", lambda loader, node: Tagged("!ENV"))


@dataclass(frozen=True)
class Project:
    """The folder that a command works in, with the options that apply there."""

    folder: Path
    options: Options
    config_file: Path | None  # None if no mkdocs.yml lists the plugin

    def at(self, moment: str | None) -> Project:
        """Return the project as of a git revision or a date. With None, return it unchanged."""
        if moment is None:
            return self
        commit = commits.at(Git(self.options.root), moment)
        return replace(self, options=self.options.as_of(commit))

    def refuse_unknown_limits(self) -> None:
        """Refuse to publish by default options if a subfolder's `INHERIT` cannot be followed.

        The inherited file, perhaps in a submodule that is not checked out, may hold notes back.
        """
        if self.config_file:
            return
        inheriting = (file for file in config_files(self.folder) if contains(file, b"INHERIT"))
        for file in inheriting:
            try:
                read_config(file)
            except UsageError as error:
                name = path_inside(file, self.folder)
                raise LearnsiteError(
                    f"{name} may limit what is published, and its settings are unknown. "
                    f"Mend it, or run `learnsite init` if it is another site's. {error}"
                ) from None


def open_project(folder: Path) -> Project:
    """Return the project in a folder. Without a configuration it has the default options."""
    if not folder.is_dir():
        raise UsageError(f"'{folder}' is not a folder.")
    configured = _configured_in(folder) or _configured_below(folder)
    return configured or Project(folder, default_options(folder), config_file=None)


def _configured_in(folder: Path) -> Project | None:
    """Return the project if the folder's own mkdocs.yml lists the plugin."""
    for file in filter(may_list_the_plugin, (folder / name for name in CONFIG_NAMES)):
        config = read_config(file)
        given = plugin_options(config)
        if given is not None:
            return Project(folder, _options(given, config, folder), file)
    return None


def _configured_below(root: Path) -> Project | None:
    """Return the project if a subfolder's mkdocs.yml lists the plugin with this `root`.

    That site's options, such as `folders` and `ignore`, must apply to the commands too.
    """
    # A file that sets no root is another site's, and need not be valid.
    return configured_by((file for file in config_files(root) if _mentions(file, b"root")), root)


def configured_by(files: Iterable[Path], root: Path) -> Project | None:
    """Return the project of the first of these files that lists the plugin for this root."""
    for file in files:
        if not _mentions(file, b"learnsite"):
            continue
        config = read_config(file)
        given = plugin_options(config)
        if given is not None and (file.parent / str(given.get("root") or ".")).resolve() == root:
            return Project(root, _options(given, config, file.parent), file)
    return None


def _mentions(file: Path, word: bytes) -> bool:
    """Return whether a settings file, or one that it inherits from, has a word.

    The file may be another site's, so a fault in it is no error here.
    """
    seen = set()
    while not contains(file, word):
        if not contains(file, b"INHERIT") or file.resolve() in seen:
            return False
        seen.add(file.resolve())
        try:
            file = file.parent / str(_read_file(file, _Loader).get("INHERIT"))
        except UsageError:
            return False
    return True


def _options(given: dict[str, Any], config: dict[str, Any], base: Path) -> Options:
    given = {name: value for name, value in given.items() if name != "enabled"}  # MkDocs' own
    options = parse_options(given, base).with_docs_dir(docs_dir_of(config, base))
    return replace(options, unbuilt_docs=unbuilt_docs_of(config))


def unbuilt_docs_of(config: dict[str, Any]) -> tuple[str, ...]:
    """Return the lines of the patterns by which a site keeps files of its docs_dir unpublished."""
    return tuple("\n".join(str(config.get(key) or "") for key in HIDING_SETTINGS).split("\n"))


def docs_dir_of(config: dict[str, Any], base: Path) -> Path:
    """Return the folder of a site's own pages. `base` is the folder of its mkdocs.yml."""
    return base / str(config.get("docs_dir") or "docs")


def names_in(listed: Any) -> list[str]:
    """Return the names in a list of plugins or extensions, which may also be a mapping."""
    return [name_of_item(item) for item in listed or ()]


def name_of_item(item: Any) -> str:
    """Return the name of a plugin or an extension. One that has options is a mapping of one key."""
    if isinstance(item, dict):
        return str(next(iter(item), ""))
    return str(item)


def read_config(path: Path, *, keep_tags: bool = False) -> dict[str, Any]:
    """Return the settings of a mkdocs.yml, merged over those that it inherits."""
    return _read_with_parents(path, _TagKeepingLoader if keep_tags else _Loader, children=())


def read_unevaluated(path: Path) -> dict[str, Any]:
    """Like `read_config`, but with every tag as `Tagged`: nothing comes from the environment."""
    return _read_with_parents(path, _PlainLoader, children=())


def _read_with_parents(
    path: Path, loader: type[_Loader], children: tuple[Path, ...]
) -> dict[str, Any]:
    """Read a config file, following `INHERIT`. `children` are the files that inherit from it."""
    if path.resolve() in children:
        raise UsageError(f"{path.name} inherits from itself.")
    config = _read_file(path, loader)
    if "INHERIT" not in config:
        return config
    parent = path.parent / str(config.pop("INHERIT"))
    inherited = _read_with_parents(parent, loader, (*children, path.resolve()))
    return dict(merge(inherited, config))


def _read_file(path: Path, loader: type[_Loader]) -> dict[str, Any]:
    """Return the settings of one file, without those that it inherits."""
    try:
        with path.open("rb") as stream:
            config = yaml.load(stream, loader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"Cannot read {path.name}: {error}") from None
    if not isinstance(config, dict):
        raise UsageError(f"{path.name} must hold `key: value` settings.")
    return config


def plugin_options(config: dict[str, Any]) -> dict[str, Any] | None:
    """Return the plugin's unvalidated options, or None if the config does not list the plugin."""
    plugins = config.get("plugins") or []
    if not isinstance(plugins, list):  # MkDocs also takes a mapping
        plugins = [plugins]
    for plugin in plugins:
        if plugin == "learnsite":
            return {}
        if isinstance(plugin, dict) and "learnsite" in plugin:
            given = plugin["learnsite"] or {}
            if not isinstance(given, dict):
                raise UsageError("The learnsite plugin's options must be `name: value` lines.")
            return given
    return None
