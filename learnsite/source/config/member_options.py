"""The options of a hub's member. Whatever any of its own settings holds back stays back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from learnsite.source.config.config_files import config_files, tracked_configs
from learnsite.source.config.options import Options
from learnsite.source.config.project import (
    HIDING_SETTINGS,
    Project,
    configured_by,
    docs_dir_of,
    open_project,
    read_config,
    unbuilt_docs_of,
)
from learnsite.source.config.repository_root import contains, path_inside
from learnsite.source.git.command import Git
from learnsite.text.paths import join

# The files that MkDocs or its fork may be given with `-f`.
_ANY_CONFIG = ("**/*mkdocs*.y*ml", "**/properdocs*.y*ml")


def open_member(folder: Path, name: str, hub: Options) -> Project:
    """Return a member's project, with options that publish no more than its own or the hub's."""
    project = _own_project(folder)
    options = project.options
    if project.config_file is None:
        hidden = tuple(_hidden_by_plain_site(folder))
        options = replace(options, layouts=hub.layouts, commits=hub.commits, exclude=hidden)
        if around := _enclosing_options(folder):
            layouts = tuple(layout for layout in hub.layouts if layout in around.layouts)
            options = replace(options, layouts=layouts)
            options = options.limited_by(around, [_way_down(around.root, folder)])
    folders = {"", f"{name}/", _way_down(hub.root, folder)}
    return replace(project, options=options.limited_by(hub, sorted(folders)))


def _own_project(folder: Path) -> Project:
    """Return a member's project, even if its settings have a name that commands do not look for."""
    project = open_project(folder)
    if project.config_file:
        return project
    return configured_by(tracked_configs(folder, *_ANY_CONFIG), folder) or project


def _enclosing_options(package: Path) -> Options | None:
    """Return the options that apply to a package since its repository has them, if it has any."""
    top = Git(package).top
    above = (folder for folder in package.parents if top and folder.is_relative_to(top))
    configured = (project.options for project in map(_own_project, above) if project.config_file)
    return next((options for options in configured if package.is_relative_to(options.root)), None)


def _hidden_by_plain_site(folder: Path) -> Iterator[str]:
    """Yield as patterns for `exclude` what a mkdocs.yml without the plugin keeps off its site."""
    for file in config_files(folder):
        if not contains(file, *map(str.encode, HIDING_SETTINGS)):
            continue
        settings = read_config(file)
        docs = path_inside(docs_dir_of(settings, file.parent).resolve(), folder)
        patterns = filter(None, map(str.strip, unbuilt_docs_of(settings)))
        if docs is not None:
            yield from (_below(docs, pattern) for pattern in patterns if pattern[0] != "#")


def _below(folder: str, pattern: str) -> str:
    """Return a gitignore pattern of a folder, written for the root."""
    if pattern.startswith("!"):
        return "!" + _below(folder, pattern[1:])
    at_any_depth = "" if "/" in pattern.rstrip("/") else "**"
    return "/" + join(folder, at_any_depth, pattern.lstrip("/"))


def _way_down(root: Path, folder: Path) -> str:
    """Return what stands before a folder's paths when they start at a root, or "" if outside."""
    inside = path_inside(folder, root)
    return f"{inside}/" if inside else ""
