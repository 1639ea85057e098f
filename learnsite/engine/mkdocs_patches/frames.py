"""Renders Material's frame (all of a page around its content) once for many pages of a section.

The frame is rendered with a placeholder, or blank, for each value that differs between pages, such
as the title. Each page then fills in the blanks. This works only while Material prints those
values unchanged. It saves over a tenth of a large build.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Collection
from pathlib import Path

from jinja2 import ChoiceLoader, DictLoader, Environment, PrefixLoader, pass_context
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from learnsite.engine.build.pages import RenderedPage
from learnsite.text.paths import folders_above

# A filter that changes case, escapes or strips tags changes this text, so its use is detected.
# The `<h1` keeps Material from adding a title to the content.
_BLANK = "lsBlank<h1 {}>&"
_BLANKS = re.compile(_BLANK.format(r"(\w+)"))
_TEMPLATES = {
    "main.html": (
        "{% set framed = learnsite_framed() %}"
        '{% if framed %}{{ framed }}{% else %}{% extends "theme:main.html" %}{% endif %}'
    ),
    "partials/toc.html": (
        "{% if learnsite_toc %}{{ learnsite_toc }}"
        '{% else %}{% include "theme:partials/toc.html" %}{% endif %}'
    ),
}


def reuse(env: Environment, config: MkDocsConfig, nav: Navigation) -> None:
    """Make the environment reuse frames. Call this only if no other plugin changes the pages."""
    if env.loader is None or not _is_plain_material(config):
        return
    theme = PrefixLoader({"theme": env.loader}, delimiter=":")
    env.loader = ChoiceLoader([DictLoader(_TEMPLATES), theme, env.loader])
    env.globals["learnsite_framed"] = _Frames(env, config, nav).page


def _is_plain_material(config: MkDocsConfig) -> bool:
    """Return whether the theme is Material, with no setting or override that varies the frame."""
    if config.theme.name != "material" or "toc.integrate" in (config.theme["features"] or ()):
        return False
    if "analytics" in config.extra:  # its feedback form holds each page's address
        return False
    folder = config.theme.custom_dir
    names = ("main.html", "base.html", "partials")
    return not (folder and any(Path(folder, name).exists() for name in names))


class _Frames:
    """The frames of one build, each rendered when a page first needs it."""

    def __init__(self, env: Environment, config: MkDocsConfig, nav: Navigation) -> None:
        self._config = config
        self._main = env.get_template("theme:main.html")
        self._toc = env.get_template("theme:partials/toc.html")
        self._language = env.get_template("partials/language.html").make_module({"config": config})
        self._linked_folders = {folder for page in nav.pages for folder in folders_above(page.url)}
        self._frames: dict[object, list[str]] = {}

    @pass_context
    def page(self, context: Context) -> str | None:
        """Return a page's whole HTML, or None if Material must render this page itself."""
        page = context.get("page")
        is_in_section = isinstance(page, RenderedPage) and isinstance(page.parent, Page)
        if not (is_in_section and page.meta["title"] and "<h1" in page.content):
            return None
        own = _own_values(page)
        key = self._frame_key(page, context["base_url"], own)
        if key not in self._frames:
            self._frames[key] = self._frame(context, page, own)
        frame = self._frames[key]
        if not frame:
            return None
        own["content"] = page.content
        own["toc"] = self._toc.render(page=page, config=self._config, lang=self._language)
        return "".join(own[piece] if index % 2 else piece for index, piece in enumerate(frame))

    def _frame_key(self, page: Page, base_url: str, own: Collection[str]) -> object:
        """Return a cache key that is equal for two pages with the same frame."""
        # A link in the navigation is relative, so it is shorter from inside its own folder.
        shared = (folder for folder in folders_above(page.url) if folder in self._linked_folders)
        return id(page.parent), base_url, next(shared, ""), *own, *page.meta["hide"]

    def _frame(self, context: Context, page: Page, names: Collection[str]) -> list[str]:
        """Render a frame, and split it: `["<title>", "title", "</title>...", "content", ...]`.

        The odd items are the names of blanks. The list is empty if the theme changed a blank.
        """
        blanks = {name: _BLANK.format(name) for name in names}
        blank = copy.copy(page)
        blank.meta = {key: blanks.get(key, value) for key, value in page.meta.items()}
        blank.canonical_url = blanks.get("url")
        blank.content = _BLANK.format("content")
        first_link = [AnchorLink("", blanks["anchor"], 1)] if "anchor" in blanks else []
        blank.toc = TableOfContents(first_link)
        text = self._main.render(context.get_all(), page=blank, learnsite_toc=_BLANK.format("toc"))
        pieces = _BLANKS.split(text)
        return [] if "lsblank" in "".join(pieces).lower() else pieces


def _own_values(page: Page) -> dict[str, str]:
    """Return the page's values that the frame prints, by the blank's name, except empty ones."""
    values = {
        "title": page.meta["title"],
        "description": page.meta["description"],
        "url": page.canonical_url,
        "anchor": next((link.id for link in page.toc), ""),  # where "Skip to content" leads
    }
    return {name: value for name, value in values.items() if value}
