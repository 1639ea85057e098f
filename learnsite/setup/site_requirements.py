"""What a Pages workflow must install besides learnsite, to build a site that already exists."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from learnsite.source.config.project import names_in
from learnsite.source.tree import Tree
from learnsite.text.paths import join

_REQUIREMENTS_FILE = re.compile(r"[\w.-]*requirements[\w.-]*\.txt|docs?\.txt", re.IGNORECASE)
_FOLDERS = ("docs", "doc", "requirements", "")  # where such a file is, the likeliest first
_MKDOCS_PACKAGE = re.compile(r"^[\w-]*mkdocs", re.IGNORECASE | re.MULTILINE)
# What comes with MkDocs and Material, and needs no further package.
_OWN_PLUGINS = (
    "learnsite",
    "search",
    "blog",
    "tags",
    "meta",
    "offline",
    "group",
    "info",
    "privacy",
)
_OWN_THEMES = (None, "material", "mkdocs", "readthedocs")
_OWN_EXTENSIONS = ("markdown.", "pymdownx.", "material.")


def needs(settings: dict[str, Any]) -> Iterator[str]:
    """Yield the plugins, theme and extensions of a mkdocs.yml that do not come with learnsite."""
    for name in names_in(settings.get("plugins")):
        if name.removeprefix("material/") not in _OWN_PLUGINS:
            yield f"the plugin `{name}`"
    theme = settings.get("theme")
    theme_name = theme.get("name") if isinstance(theme, dict) else theme
    if theme_name not in _OWN_THEMES:
        yield f"the theme `{theme_name}`"
    for name in names_in(settings.get("markdown_extensions")):
        if not is_own_extension(name):
            yield f"the extension `{name}`"


def is_own_extension(name: str) -> bool:
    """Return whether a Markdown extension comes with learnsite."""
    is_standard = name.isidentifier() and find_spec(f"markdown.extensions.{name}")
    return bool(is_standard) or name.startswith(_OWN_EXTENSIONS)


def requirements_file(tree: Tree) -> str | None:
    """Return the pip requirements file that lists the site's packages, or None."""
    for folder in _FOLDERS:
        for name in filter(_REQUIREMENTS_FILE.fullmatch, tree.source.listing(folder)):
            if _MKDOCS_PACKAGE.search(tree.peek(join(folder, name))):
                return join(folder, name)
    return None
