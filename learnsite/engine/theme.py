"""Fitting learnsite into the user's configuration. What they set themselves stays as it is."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from learnsite.site.page import SCRIPT, STYLESHEETS, Overrides, Settings
from learnsite.source.forge import Forge
from learnsite.source.git import Git
from learnsite.source.places import path_inside
from learnsite.source.project import read_config
from learnsite.source.remote import default_branch

_SEARCH_PLUGINS = {"material/search", "search"}


def _scheme(scheme: str, prefers: str, icon: str, other: str) -> dict[str, Any]:
    toggle = {"icon": f"material/{icon}", "name": f"Switch to {other} mode"}
    media = f"(prefers-color-scheme: {prefers})"
    return {
        "media": media,
        "scheme": scheme,
        "primary": "learnsite",
        "accent": "learnsite",
        "toggle": toggle,
    }


MATERIAL_DEFAULTS = {
    "font": False,  # or each page would call Google
    "features": ["navigation.tabs", "navigation.top", "content.code.copy", "toc.follow"],
    "palette": [
        _scheme("default", "light", "weather-night", "dark"),
        _scheme("slate", "dark", "weather-sunny", "light"),
    ],
}


def typed(config: MkDocsConfig) -> dict[str, Any]:
    """The settings as the user wrote them, before MkDocs filled in its defaults."""
    file = Path(config.config_file_path or "")
    return read_config(file) if file.is_file() else {}


def keeps_own_search(config: MkDocsConfig) -> bool:
    """Return whether the site is made to be opened from a folder, where Pagefind cannot load its index."""
    offline = config.plugins.get("material/offline") or config.plugins.get("offline")
    return bool(offline and offline.config["enabled"] and _SEARCH_PLUGINS & config.plugins.keys())


def adapt(config: MkDocsConfig) -> None:
    given = typed(config).get("theme")
    if given is None and config.theme.name == "mkdocs":
        config.theme = Theme("material")
    if config.theme.name == "material":
        for key, value in MATERIAL_DEFAULTS.items():
            if not (isinstance(given, dict) and key in given):
                config.theme[key] = value
    if config.theme.name == "material" and not keeps_own_search(config):
        for name in (
            _SEARCH_PLUGINS & config.plugins.keys()
        ):  # one search box, and ours covers the user's pages too
            _switch_off(config, name)
    config.extra_css[:0] = [sheet for sheet in STYLESHEETS if sheet not in config.extra_css]
    if SCRIPT not in map(str, config.extra_javascript):
        script = ExtraScriptValue(SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)


def _switch_off(config: MkDocsConfig, name: str) -> None:
    plugin = config.plugins.pop(name)
    for event, methods in config.plugins.events.items():
        if event != "config":  # which is running now
            methods[:] = [
                method for method in methods if getattr(method, "__self__", None) is not plugin
            ]


def settings(config: MkDocsConfig, git: Git, *, exporting: bool = False) -> Settings:
    return Settings(
        name=config.site_name,
        url=config.site_url or "",
        description=config.site_description or "",
        exporting=exporting,
        forge=_forge(config, git),
        directory_urls=config.use_directory_urls,
        overrides=Overrides.at(Path(config.theme.custom_dir))
        if config.theme.custom_dir
        else Overrides(),
    )


def _forge(config: MkDocsConfig, git: Git) -> Forge | None:
    if not config.repo_url:
        return None
    edit_uri = config.edit_uri_template or (config.edit_uri if "edit_uri" in typed(config) else "")
    docs = Path(config.docs_dir).resolve()
    forge = Forge.at(
        config.repo_url,
        str(edit_uri or ""),
        git.prefix,
        path_inside(docs, git.top or git.root) or docs.name,
    )
    if forge.branch == "HEAD" and forge.host.needs_branch:
        return replace(forge, branch=default_branch(git))
    return forge
