"""Detecting whether other plugins, templates or the user's pages depend on the generated pages."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

_USES_PAGES = re.compile(rb"\{[{%][^}]*(?<![.\w])pages\b")
_INCLUDES = re.compile(r"8<|\{!")
_LAST_WORD = re.compile(r"(?<![\w-])([\w-]*+)\.md\b")
_EVENTS_WITHOUT_PAGES = ("startup", "shutdown", "serve", "config")


def is_alone(config: MkDocsConfig) -> bool:
    """Return whether no other plugin, hook or template expects to see every page in each build."""
    if config.extra_templates or config.theme.static_templates - {"404.html", "sitemap.xml"}:
        return False
    templates = Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
    if any(_USES_PAGES.search(template.read_bytes()) for template in templates):
        return False
    return all(
        getattr(method, "__module__", "").startswith("learnsite.")
        for event, methods in config.plugins.events.items()
        if event not in _EVENTS_WITHOUT_PAGES
        for method in methods
    )


def blog_posts(config: MkDocsConfig) -> set[str]:
    """Return the files of the posts that Material's blog publishes, by their path in docs_dir.

    The blog marks all its posts as excluded until the navigation is made.
    """
    blogs = (getattr(plugin, "blog", None) for plugin in config.plugins.values())
    return {post.file.src_uri for blog in blogs for post in getattr(blog, "posts", ())}


def may_include_notes(config: MkDocsConfig, own_pages: list[Page]) -> bool:
    """Return whether one of the user's pages may include a note, through a Markdown extension."""
    can_include = any(
        re.search("snippets|include", str(name)) for name in config.markdown_extensions
    )
    return can_include and any(_INCLUDES.search(page.markdown or "") for page in own_pages)


class NamedPages:
    """The generated pages that the user's pages or navigation may link to.

    Use it with `in`. It compares only the last word of file names, so it has false positives.
    """

    def __init__(self, config: MkDocsConfig, own_pages: list[Page]) -> None:
        texts = [repr(config.nav), *(page.markdown or "" for page in own_pages)]
        self._endings = {ending for text in texts for ending in _endings(unquote(text))}

    def __contains__(self, page: str) -> bool:
        return bool(self._endings) and not self._endings.isdisjoint(_endings(f"{page}.md"))


def _endings(text: str) -> list[str]:
    """Return the last word of each Markdown path in a text: `retry` for `wiki/retry/index.md`."""
    return _LAST_WORD.findall(text.replace("/index.md", ".md"))
