"""Fitting learnsite into the user's configuration. What they set themselves stays as it is."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from learnsite.repo.git import Git
from learnsite.site.assemble import SCRIPT, STYLESHEETS
from learnsite.site.page import Settings
from learnsite.site.urls import Forge


def _scheme(scheme: str, prefers: str, icon: str, other: str) -> dict[str, Any]:
    toggle = {"icon": f"material/{icon}", "name": f"Switch to {other} mode"}
    media = f"(prefers-color-scheme: {prefers})"
    return {"media": media, "scheme": scheme, "primary": "learnsite", "accent": "learnsite", "toggle": toggle}


_MATERIAL_DEFAULTS = {
    "font": False,  # or each page would call Google
    "features": ["navigation.tabs", "navigation.top", "content.code.copy", "toc.follow"],
    "palette": [
        _scheme("default", "light", "weather-night", "dark"),
        _scheme("slate", "dark", "weather-sunny", "light"),
    ],
}


def _typed(config: MkDocsConfig, key: str) -> Any:
    """A setting as the user wrote it, where MkDocs would fill in a default."""
    return next((given[key] for given in reversed(config.user_configs) if key in given), None)


def adapt(config: MkDocsConfig) -> None:
    given = _typed(config, "theme")
    if given is None:
        config.theme = Theme("material")
    if config.theme.name == "material":
        for key, value in _MATERIAL_DEFAULTS.items():
            if not (isinstance(given, dict) and key in given):
                config.theme[key] = value
    for name in ("material/search", "search") if config.theme.name == "material" else ():
        if name in config.plugins:  # one search box, and ours covers the user's pages too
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
            methods[:] = [method for method in methods if getattr(method, "__self__", None) is not plugin]


def settings(config: MkDocsConfig, git: Git) -> Settings:
    prefix = "/".join(git.root.relative_to(git.top).parts) if git.top else ""
    edit_uri = _typed(config, "edit_uri") or _typed(config, "edit_uri_template") or ""
    return Settings(
        name=config.site_name,
        forge=Forge.at(config.repo_url, edit_uri, prefix) if config.repo_url else None,
        directory_urls=config.use_directory_urls,
        overrides=(Path(config.theme.custom_dir),) if config.theme.custom_dir else (),
    )
