"""Generating an export's mkdocs.yml from the portable parts of the user's own."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_theme_dir

from learnsite.engine import theme
from learnsite.site.page import SCRIPT, STYLESHEETS
from learnsite.source.config.project import Tagged, name_of_item, names_in, read_config

SNIPPETS = "pymdownx.snippets"

# Copy only settings that are public anyway: others may contain values from the environment.
_COPIED = (
    "site_url",
    "site_description",
    "repo_url",
    "repo_name",
    "copyright",
    "markdown_extensions",
)
# These are not reported as lost: they were applied to the exported files, or are set anew.
_HANDLED = (
    "site_name",
    "nav",
    "theme",
    "extra_css",
    "extra_javascript",
    "plugins",
    "docs_dir",
    "site_dir",
    "exclude_docs",
    "draft_docs",
    "not_in_nav",
    "validation",
    "strict",
    "watch",
    "dev_addr",
)


class ExportSettings:
    """The settings of an export. `lost` names each thing that could not be carried over."""

    def __init__(self, config: MkDocsConfig) -> None:
        file = Path(config.config_file_path or "")
        self._name = config.site_name
        self._user_config = read_config(file, keep_tags=True) if file.is_file() else {}
        known = _COPIED + _HANDLED
        self.lost = [f"the setting `{key}`" for key in self._user_config if key not in known]
        plugins = names_in(self._user_config.get("plugins"))
        self.lost += [
            f"the plugin `{name}`" for name in plugins if name not in theme.COVERED_PLUGINS
        ]

    def with_nav(self, nav: list[Any]) -> dict[str, Any]:
        """Return the export's settings, with this navigation. This also completes `lost`."""
        kept = {
            key: self._without_tags(self._user_config[key], key)
            for key in _COPIED
            if self._user_config.get(key)
        }
        if SNIPPETS in names_in(kept.get("markdown_extensions")):
            kept["markdown_extensions"] = _without_extension(kept["markdown_extensions"], SNIPPETS)
            self.lost.append(
                f"the extension `{SNIPPETS}`; the snippets were copied into your pages"
            )
        return {
            "site_name": self._name,
            **{key: value for key, value in kept.items() if value},
            "theme": theme.MATERIAL_DEFAULTS | self._theme() | {"name": "material"},
            "extra_css": [*STYLESHEETS, *self._list_setting("extra_css")],
            "extra_javascript": [
                {"path": SCRIPT, "type": "module"},
                *self._list_setting("extra_javascript"),
            ],
            "validation": {"nav": {"omitted_files": "ignore"}},
            "nav": nav,
        }

    def _list_setting(self, key: str) -> list[Any]:
        return list(self._without_tags(self._user_config.get(key), key) or [])

    def _theme(self) -> dict[str, Any]:
        given = self._user_config.get("theme") or {}
        settings = (
            self._without_tags(given, "theme") if isinstance(given, dict) else {"name": given}
        )
        if settings.get("name") not in (None, "material", "materialx"):
            self.lost.append(f"the theme `{settings['name']}`")
        if settings.pop("custom_dir", None):
            self.lost.append("`theme.custom_dir`, with its templates and files")
        settings = {key: value for key, value in settings.items() if value is not None}
        return dict(self._without_custom_icons(settings, "theme"))

    def _without_custom_icons(self, value: Any, place: str) -> Any:
        """Return a theme's setting without the icons that Material lacks.

        An icon from `custom_dir` is a template, and a missing one fails the build.
        """
        if isinstance(value, list):
            return [self._without_custom_icons(item, place) for item in value]
        if not isinstance(value, dict):
            return value
        kept = {}
        for key, item in value.items():
            names_icon = isinstance(item, str) and (key == "icon" or "icon" in place.split("."))
            if names_icon and not _is_material_icon(item):
                self.lost.append(f"`{place}.{key}`, the icon `{item}`")
            else:
                kept[key] = self._without_custom_icons(item, f"{place}.{key}")
        return kept

    def _without_tags(self, value: Any, place: str) -> Any:
        """Return a setting without its `Tagged` parts, and record each of them in `lost`.

        Such YAML tags run Python, or cannot be read by another site generator.
        """
        if isinstance(value, Tagged):
            self.lost.append(f"`{place}`, which is `{value.tag}`")
            return None
        if isinstance(value, list):
            items = [self._without_tags(item, place) for item in value]
            return [item for item in items if item is not None]
        if isinstance(value, dict):
            # Drop only tagged keys. A key that was written with no value is None too, but stays.
            cleaned = {
                key: self._without_tags(item, f"{place}.{key}") for key, item in value.items()
            }
            return {key: cleaned[key] for key in value if not isinstance(value[key], Tagged)}
        return value


def _is_material_icon(name: str) -> bool:
    return Path(get_theme_dir("material"), ".icons", f"{name}.svg").is_file()


def _without_extension(listed: Any, name: str) -> Any:
    """Return a list or mapping of extensions without the one of that name."""
    if isinstance(listed, dict):
        return {key: value for key, value in listed.items() if key != name}
    return [item for item in listed if name_of_item(item) != name]
