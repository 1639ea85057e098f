"""Rendering once what Material puts around every page of a section."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from jinja2 import Environment, Template
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from learnsite.engine.pages import RenderedPage
from learnsite.source.paths import folders_above

# For a page outside the navigation, these depend only on its section and on how its relative links start.
_FRAME = "nav tabs footer top palette logo source icons javascripts/base javascripts/palette javascripts/content"
# No filter leaves this whole; and Material adds a title to content that has no `<h1`.
_MARK = "lsBlank<h1 {}>&"


def reuse(env: Environment, config: MkDocsConfig, nav: Navigation, *, is_alone: bool) -> None:
    """Material spends most of a page's time on what is the same for a whole section."""
    env.auto_reload = False  # or every include looks at its file again
    custom = Path(config.theme.custom_dir) if config.theme.custom_dir else None
    overridden = (
        {path.name for path in custom.iterdir() if path.suffix in ("", ".html")}
        if custom
        else set()
    )
    if (
        config.theme.name != "material"
        or "partials" in overridden
        or "toc.integrate" in (config.theme["features"] or ())
    ):
        return
    linked = {folder for page in nav.pages for folder in folders_above(page.url)}

    def likeness(context: Context) -> tuple[object, ...] | None:
        """Pages for which this is equal have the same frame."""
        page = context.get("page")
        if not (isinstance(page, RenderedPage) and isinstance(page.parent, Page)):
            return None
        return (
            id(page.parent),
            context["base_url"],
            next((f for f in folders_above(page.url) if f in linked), ""),
        )

    for name in _FRAME.split():
        _remember(env.get_template(f"partials/{name}.html"), likeness)
    # The feedback form of `analytics` holds each page's own address.
    if is_alone and not overridden & {"main.html", "base.html"} and "analytics" not in config.extra:
        _fill_in(env, config, likeness)


Likeness = Callable[[Context], tuple[object, ...] | None]


def _remember(template: Template, likeness: Likeness) -> None:
    render, rendered = template.root_render_func, dict[object, str]()

    def once(context: Context) -> Iterator[str]:
        if (key := likeness(context)) is None:
            yield from render(context)
            return
        if key not in rendered:
            rendered[key] = "".join(render(context))
        yield rendered[key]

    template.root_render_func = once


def _fill_in(env: Environment, config: MkDocsConfig, likeness: Likeness) -> None:
    """Render one page with blanks for all that is its own, and fill those in for every page like it."""
    main, toc = env.get_template("main.html"), env.get_template("partials/toc.html")
    render_main, render_toc, forms = (
        main.root_render_func,
        toc.root_render_func,
        dict[object, list[str]](),
    )
    language = env.get_template("partials/language.html").make_module({"config": config})

    def form(context: Context, page: RenderedPage, names: Iterable[str]) -> list[str]:
        """Text and blanks in turn; nothing if the theme does more with a value than to print it."""
        blank, marks = copy.copy(page), {name: _MARK.format(name) for name in names}
        blank.meta = {key: marks.get(key, value) for key, value in page.meta.items()}
        blank.canonical_url, blank.content = marks.get("url"), _MARK.format("content")
        blank.toc = TableOfContents(
            [AnchorLink("", marks["anchor"], 1)] if "anchor" in marks else []
        )
        toc.root_render_func = lambda _: (mark for mark in [_MARK.format("toc")])
        try:
            text = "".join(render_main(main.new_context(context.get_all() | {"page": blank})))
        finally:
            toc.root_render_func = render_toc
        pieces = re.split(_MARK.format(r"(\w+)"), text)
        return [] if "lsblank" in "".join(pieces).lower() else pieces

    def filled(context: Context) -> Iterator[str]:
        page, like = context.get("page"), likeness(context)
        if like and "<h1" in page.content and page.meta["title"]:
            anchor = next((link.id for link in page.toc), "")
            own = {
                "title": page.meta["title"],
                "description": page.meta["description"],
                "url": page.canonical_url,
            }
            parts = {name: value for name, value in (own | {"anchor": anchor}).items() if value}
            if (key := (like, *parts, *page.meta["hide"])) not in forms:
                forms[key] = form(context, page, parts)
            if forms[key]:
                parts |= {
                    "content": page.content,
                    "toc": toc.render(page=page, config=config, lang=language),
                }
                yield from (
                    parts[piece] if index % 2 else piece for index, piece in enumerate(forms[key])
                )
                return
        yield from render_main(context)

    main.root_render_func = filled
