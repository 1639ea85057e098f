"""Adds learnsite's theme defaults, search and assets to the MkDocs configuration.

Settings that the user wrote are left as they are.
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from learnsite.site.page import SCRIPT, STYLESHEETS, Overrides, Settings
from learnsite.source.config.project import read_config
from learnsite.source.config.repository_root import path_inside
from learnsite.source.git.command import Git
from learnsite.source.git.commits import ResolvedCommit
from learnsite.source.git.forge import Forge
from learnsite.source.git.remote import default_branch, remote_of

# MaterialX is a fork of Material. Each theme prefixes the names of its plugins with its own.
MATERIAL_THEMES = ("material", "materialx")
_SEARCH_PLUGINS = {"search", "material/search", "materialx/search"}
COVERED_PLUGINS = {"learnsite", *_SEARCH_PLUGINS}  # learnsite does all that these do
_OFFLINE_PLUGINS = {"offline", "material/offline", "materialx/offline"}


def _palette(scheme: str, *, prefers: str, icon: str, other: str) -> dict[str, Any]:
    """Return one of Material's palettes, with the button that switches to the other."""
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
        _palette("default", prefers="light", icon="weather-night", other="dark"),
        _palette("slate", prefers="dark", icon="weather-sunny", other="light"),
    ],
}


def as_site_name(text: str) -> str:
    """Return a text that is safe as `site_name`, which themes do not escape."""
    return re.sub(r'[<>"&]', " ", text) or "learnsite"


def user_settings(config: MkDocsConfig) -> dict[str, Any]:
    """Return the settings as the user wrote them, before MkDocs filled in its defaults."""
    file = Path(config.config_file_path or "")
    return read_config(file) if file.is_file() else {}


def keeps_own_search(config: MkDocsConfig) -> bool:
    """Return whether the site keeps the theme's search, because the `offline` plugin is on.

    Such a site is opened from a folder, where Pagefind cannot load its index.
    """
    offline = _OFFLINE_PLUGINS & config.plugins.keys()
    if not any(config.plugins[name].config["enabled"] for name in offline):
        return False
    return any(name in config.plugins for name in _SEARCH_PLUGINS)


def adapt(config: MkDocsConfig) -> None:
    """Give the site our default theme, our search in place of Material's, and our assets."""
    given = user_settings(config).get("theme")
    if given is None and config.theme.name == "mkdocs":
        config.theme = Theme("material")
    if config.theme.name in MATERIAL_THEMES:
        _adapt_material(config, given if isinstance(given, dict) else {})
    _add_assets(config)


def _adapt_material(config: MkDocsConfig, given: dict[str, Any]) -> None:
    for key, value in MATERIAL_DEFAULTS.items():
        if key not in given:
            config.theme[key] = value
    if not keeps_own_search(config):
        # A site has one search box, and learnsite's also covers the user's pages.
        for name in _SEARCH_PLUGINS & config.plugins.keys():
            _switch_off(config, name)


def _add_assets(config: MkDocsConfig) -> None:
    # Our stylesheets go first, so that the user's own override them.
    config.extra_css[:0] = [sheet for sheet in STYLESHEETS if sheet not in config.extra_css]
    if SCRIPT not in map(str, config.extra_javascript):
        script = ExtraScriptValue(SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)


def _switch_off(config: MkDocsConfig, name: str) -> None:
    """Remove a plugin that is already loaded, so that none of its later hooks run.

    MkDocs has no call for this. The theme draws a search box for a name in `config.plugins`, and
    MkDocs runs the hooks that it has copied into `config.plugins.events`, so both must lose it.
    """
    plugin = config.plugins.pop(name)
    for event, methods in config.plugins.events.items():
        if event != "config":  # MkDocs is iterating over that list now
            methods[:] = [
                method for method in methods if getattr(method, "__self__", None) is not plugin
            ]


def settings(
    config: MkDocsConfig, git: Git, at: ResolvedCommit | None, *, exporting: bool = False
) -> Settings:
    """Return the parts of MkDocs' configuration that rendering needs."""
    custom_dir = config.theme.custom_dir
    remote = remote_of(git)
    return Settings(
        name=config.site_name,
        url=config.site_url or "",
        description=config.site_description or "",
        exporting=exporting,
        forge=_forge(config, git, at),
        addresses=tuple(filter(None, (config.repo_url, remote.url if remote else None))),
        prefix=git.prefix,
        directory_urls=config.use_directory_urls,
        overrides=Overrides.at(Path(custom_dir)) if custom_dir else Overrides(),
    )


def _forge(config: MkDocsConfig, git: Git, at: ResolvedCommit | None) -> Forge | None:
    if not config.repo_url:
        return None
    docs = Path(config.docs_dir).resolve()
    forge = Forge.at(
        repo_url=config.repo_url,
        edit_uri=_typed_edit_uri(config),
        prefix=git.prefix,
        docs=path_inside(docs, git.top or git.root) or docs.name,
    )
    if at:
        return replace(forge, at_commit=at.hash)
    if forge.branch == "HEAD" and forge.host.needs_branch:
        return replace(forge, branch=default_branch(git))
    return forge


def _typed_edit_uri(config: MkDocsConfig) -> str:
    """Return the edit URI that the user set, or "". MkDocs' default only guesses the branch."""
    if config.edit_uri_template:
        return str(config.edit_uri_template)
    if "edit_uri" in user_settings(config):
        return config.edit_uri or ""
    return ""
