"""The mkdocs.yml that a hub writes for a member. It takes nothing from the member's that runs."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig

from learnsite.engine import theme
from learnsite.engine.export.export_settings import SNIPPETS
from learnsite.errors import LearnsiteError
from learnsite.setup.site_requirements import is_own_extension
from learnsite.source.config.members import Member
from learnsite.source.config.project import (
    HIDING_SETTINGS,
    Project,
    Tagged,
    docs_dir_of,
    names_in,
    plugin_options,
    read_config,
    read_unevaluated,
)

_SHOWN = ("site_description", "repo_url", "repo_name", "edit_uri", "edit_uri_template")
_FOR_OWN_PAGES = ("nav", "not_in_nav", "validation")
_LOOKS = ("palette", "font", "language")  # of the hub's theme
_EMBEDS_FILES = "pymdownx.b64"


class MemberSettings:
    """A member's settings, as far as a hub follows them."""

    def __init__(self, member: Member, project: Project) -> None:
        file = project.config_file
        self._member = member
        self._base = file.parent if file else member.folder
        self._settings = read_config(file) if file else {}
        # What a site shows must not come from the environment, which is the hub's.
        self._shown = read_unevaluated(file) if file else {}
        if (plugin_options(self._settings) or {}).get("enabled") is False:
            raise LearnsiteError("Its mkdocs.yml switches the plugin off.")
        docs = docs_dir_of(self._settings, self._base).resolve()
        has_docs = file and docs.is_dir() and docs.is_relative_to(member.folder)
        self.docs_dir = docs if has_docs else None
        self.needs = list(self._needs()) if self.docs_dir else []

    def _needs(self) -> Iterator[str]:
        """Yield what the member's own pages rest on, and a hub does not run. It may hide a page."""
        for name in names_in(self._settings.get("plugins")):
            if name not in theme.COVERED_PLUGINS:
                yield f"the plugin `{name}`"
        if self._settings.get("hooks"):
            yield "its `hooks`"
        own_theme = self._settings.get("theme")
        if isinstance(own_theme, dict) and own_theme.get("custom_dir"):
            yield "its `custom_dir`"
        if self.docs_dir and self._base.is_relative_to(self.docs_dir):
            yield "a `docs_dir` that holds its mkdocs.yml"

    def for_hub(self, hub: MkDocsConfig, empty_folder: Path) -> dict[str, Any]:
        """Return the settings of the member's site in a hub, without the plugin."""
        name = self._member.name
        shown = {key: value for key, value in self._shown.items() if value and _is_plain(value)}
        settings = {key: shown[key] for key in _SHOWN if key in shown}
        settings |= {key: self._settings[key] for key in HIDING_SETTINGS if key in self._settings}
        if self.docs_dir and not self.needs:
            settings |= {key: shown[key] for key in _FOR_OWN_PAGES if key in shown}
            settings["markdown_extensions"] = list(self._extensions())
        if hub.site_url:
            settings["site_url"] = f"{hub.site_url}{quote(name)}/"
        return settings | {
            "site_name": theme.as_site_name(str(shown.get("site_name", name))),
            "docs_dir": str(self.docs_dir or empty_folder),
            "use_directory_urls": hub.use_directory_urls,
            "theme": _looks(hub) | {"name": "material"},
            "plugins": [],
        }

    def _extensions(self) -> Iterator[dict[str, Any]]:
        """Yield the Markdown extensions that come with learnsite, each with its plain options."""
        listed = self._shown.get("markdown_extensions") or []
        for item in listed if isinstance(listed, list) else [listed]:
            named = item if isinstance(item, dict) else {item: {}}
            for name, options in named.items():
                if name == SNIPPETS:  # its options could name any folder, or a server
                    yield {name: {"base_path": [str(self._base)]}}
                elif _is_harmless(str(name)):
                    given = options.items() if isinstance(options, dict) else ()
                    yield {name: {key: value for key, value in given if _is_plain(value)}}


def _is_harmless(extension: str) -> bool:
    is_of_a_class = ":" in extension  # which is another name for any of them
    return is_own_extension(extension) and not is_of_a_class and extension != _EMBEDS_FILES


def _looks(hub: MkDocsConfig) -> dict[str, Any]:
    given = theme.user_settings(hub).get("theme")
    if not isinstance(given, dict) or hub.theme.name not in theme.MATERIAL_THEMES:
        return {}
    return {key: given[key] for key in _LOOKS if key in given}


def _is_plain(value: object) -> bool:
    """Return whether a setting has no YAML tag, at any depth."""
    if isinstance(value, dict):
        return all(map(_is_plain, (*value, *value.values())))
    return all(map(_is_plain, value)) if isinstance(value, list) else not isinstance(value, Tagged)
