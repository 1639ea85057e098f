"""All that leans on the insides of MkDocs and Material. tests/engine/test_internals.py fails when they change."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, Template, TemplateNotFound
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.pages import Page

# For a page outside the navigation, these depend only on its section and on how its relative links start.
_FRAME = "nav tabs footer top palette logo source icons javascripts/base javascripts/palette javascripts/content"


def request_rebuild(server: LiveReloadServer) -> None:
    """What MkDocs' own watcher does on a change. Its public `watch` cannot follow a folder that is not there yet."""
    with server._rebuild_cond:
        server._want_rebuild = True
        server._rebuild_cond.notify_all()


def render_frame_once(env: Environment, config: MkDocsConfig, parent_of: Callable[[Page], object]) -> None:
    """Material spends most of a page's time on what is the same for a whole section."""
    env.auto_reload = False  # or every include looks at its file again
    overridden = config.theme.custom_dir and Path(config.theme.custom_dir, "partials").exists()
    if config.theme.name == "material" and not overridden and "toc.integrate" not in (config.theme["features"] or ()):
        for name in _FRAME.split():
            with suppress(TemplateNotFound):
                _remember(env.get_template(f"partials/{name}.html"), parent_of)


def _folders(url: str) -> list[str]:
    """The deepest first."""
    parts = url.split("/")[:-1]
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _remember(template: Template, parent_of: Callable[[Page], object]) -> None:
    render, rendered = template.root_render_func, dict[tuple[int, str, str], str]()
    linked: set[str] = set()  # the folders on the way to any page of the navigation

    def once(context: Context) -> Iterator[str]:
        parent = parent_of(context.get("page"))
        if not isinstance(parent, Page):
            yield from render(context)
            return
        if not linked:
            linked.update(folder for page in context["nav"].pages for folder in _folders(page.url))
        shared = next((folder for folder in _folders(context["page"].url) if folder in linked), "")
        key = (id(parent), context["base_url"], shared)
        if key not in rendered:
            rendered[key] = "".join(render(context))
        yield rendered[key]

    template.root_render_func = once
