"""All that leans on the insides of MkDocs and Material. test_internals.py and test_serve.py fail when they change."""

from __future__ import annotations

import copy
import os
import posixpath
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment, Template, TemplateNotFound
from jinja2.runtime import Context
from mkdocs import livereload
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from learnsite.engine.pages import RenderedPage, others
from learnsite.repo.disk import folders_above

# For a page outside the navigation, these depend only on its section and on how its relative links start.
_FRAME = "nav tabs footer top palette logo source icons javascripts/base javascripts/palette javascripts/content"
# No filter leaves this whole; and Material adds a title to content that has no `<h1`.
_MARK = "lsBlank<h1 {}>&"
_USES_PAGES = re.compile(rb"\{[{%][^}]*(?<![.\w])pages\b")
_BEFORE_PAGES = ("startup", "shutdown", "serve", "config")


def is_alone(config: MkDocsConfig) -> bool:
    """Is there no other plugin, hook or template that expects to see every page in each build?"""
    if config.extra_templates or config.theme.static_templates - {"404.html", "sitemap.xml"}:
        return False
    templates = Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
    if any(_USES_PAGES.search(template.read_bytes()) for template in templates):
        return False
    methods = (method for event, held in config.plugins.events.items() if event not in _BEFORE_PAGES for method in held)
    return all(getattr(method, "__module__", "").startswith("learnsite.") for method in methods)


class Server:
    """MkDocs' development server, which here asks us about each file, and builds only under our lock."""

    def __init__(
        self,
        server: livereload.LiveReloadServer,
        lock: threading.Lock,
        before: Callable[[str], None],
        make: Callable[[str], bool],
    ) -> None:
        self._server, builder, answer = server, server.builder, server._serve_request
        self.is_stuck = False  # after a build that fails, requests wait for one that does not

        def locked_builder() -> None:
            with lock:
                self.is_stuck = True
                builder()
                self.is_stuck = False

        def asking_us(environ: dict[str, Any], start_response: Any) -> Iterable[bytes] | None:
            url = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
            if url.startswith("/livereload/") or not f"{url}/".startswith(server.mount_path):
                return answer(environ, start_response)
            name = url[len(server.mount_path) :] + "index.html" * url.endswith("/")
            path = posixpath.normpath(f"/{name}").lstrip("/")
            epoch = server._visible_epoch
            before(path)
            for _ in range(3):  # a build that starts meanwhile clears what we have made
                if (result := answer(environ, start_response)) is not None or not make(path):
                    break
            return self._not_found(epoch, start_response) if result is None else result

        server.builder, server._serve_request = locked_builder, asking_us  # type: ignore[method-assign]

    def _not_found(self, epoch: int, start_response: Any) -> Iterable[bytes] | None:
        """MkDocs' own 404 page does not reload, so it would stay when a renamed note comes back."""
        page = self._server.error_handler(404)
        if page is None:
            return None
        start_response("404 Not Found", [("Content-Type", "text/html")])
        return [self._server._inject_js_into_html(page, epoch)]

    def rebuild(self) -> None:
        """What MkDocs' own watcher does on a change. From now on, requests wait for the new site."""
        with self._server._rebuild_cond:
            self._server._wanted_epoch = max(livereload._timestamp(), self._server._wanted_epoch + 1)
            self._server._want_rebuild = True
            self._server._rebuild_cond.notify_all()

    def reload_browsers(self) -> None:
        server = self._server
        with server._rebuild_cond, server._epoch_cond:
            if server._visible_epoch == server._wanted_epoch:  # or else a build is about to do so
                server._visible_epoch = server._wanted_epoch = max(livereload._timestamp(), server._wanted_epoch + 1)
                server._epoch_cond.notify_all()


@dataclass
class Build:
    """One of MkDocs' builds, which can write more pages after it has ended."""

    config: MkDocsConfig
    files: Files
    nav: Navigation
    env: Environment
    section_pages: dict[str, RenderedPage]

    @cached_property
    def own_pages(self) -> list[Page]:
        return others(self.files)

    @cached_property
    def listed(self) -> dict[str, RenderedPage]:
        """Those of ours that are in the navigation, by their file."""
        return {page.file.dest_uri: page for page in self.nav.pages if isinstance(page, RenderedPage)}

    @cached_property
    def includes_files(self) -> bool:
        """May one of the user's pages hold a note's text, by way of a Markdown extension?"""
        able = any(re.search("snippets|include", str(name)) for name in self.config.markdown_extensions)
        return able and any(re.search(r"8<|\{!", page.markdown or "") for page in self.own_pages)

    def write_page(self, page: Page) -> None:
        build._populate_page(page, self.config, self.files)
        build._build_page(page, self.config, [each.file for each in self.own_pages], self.nav, self.env)

    def write_sitemap(self, ours: list[RenderedPage]) -> None:
        files = Files(page.file for page in (*self.own_pages, *ours))
        build._build_theme_template("sitemap.xml", self.env, files, self.config, self.nav)


def skip_icons(config: MkDocsConfig) -> None:
    """MkDocs lists a theme's files in order to copy them, and then drops Material's 14,000 icons one by one."""
    theme, get_env = config.theme, config.theme.get_env

    def visible() -> list[str]:
        found: set[str] = set()
        for top in theme.dirs:
            for folder, below, names in os.walk(top):
                below[:] = [name for name in below if not name.startswith(".")]
                found.update(Path(folder, name).relative_to(top).as_posix() for name in names)
        return sorted(found)

    def without_icons() -> Environment:
        env = get_env()
        env.loader.list_templates = visible  # type: ignore[method-assign, union-attr]
        return env

    theme.get_env = without_icons  # type: ignore[method-assign]


def reuse_frames(env: Environment, config: MkDocsConfig, nav: Navigation, *, alone: bool) -> None:
    """Material spends most of a page's time on what is the same for a whole section."""
    env.auto_reload = False  # or every include looks at its file again
    custom = Path(config.theme.custom_dir) if config.theme.custom_dir else None
    overridden = {path.name for path in custom.iterdir() if path.suffix in ("", ".html")} if custom else set()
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
        return id(page.parent), context["base_url"], next((f for f in folders_above(page.url) if f in linked), "")

    for name in _FRAME.split():
        with suppress(TemplateNotFound):
            _remember(env.get_template(f"partials/{name}.html"), likeness)
    # The feedback form of `analytics` holds each page's own address.
    if alone and not overridden & {"main.html", "base.html"} and "analytics" not in config.extra:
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
    render_main, render_toc, forms = main.root_render_func, toc.root_render_func, dict[object, list[str]]()
    language = env.get_template("partials/language.html").make_module({"config": config})

    def form(context: Context, page: RenderedPage, names: Iterable[str]) -> list[str]:
        """Text and blanks in turn; nothing if the theme does more with a value than to print it."""
        blank, marks = copy.copy(page), {name: _MARK.format(name) for name in names}
        blank.meta = {key: marks.get(key, value) for key, value in page.meta.items()}
        blank.canonical_url, blank.content = marks.get("url"), _MARK.format("content")
        blank.toc = TableOfContents([AnchorLink("", marks["anchor"], 1)] if "anchor" in marks else [])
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
            own = {"title": page.meta["title"], "description": page.meta["description"], "url": page.canonical_url}
            parts = {name: value for name, value in (own | {"anchor": anchor}).items() if value}
            if (key := (like, *parts, *page.meta["hide"])) not in forms:
                forms[key] = form(context, page, parts)
            if forms[key]:
                parts |= {"content": page.content, "toc": toc.render(page=page, config=config, lang=language)}
                yield from (parts[piece] if index % 2 else piece for index, piece in enumerate(forms[key]))
                return
        yield from render_main(context)

    main.root_render_func = filled
