"""Wraps learnsite's pages as MkDocs pages, so that the sitemap and other plugins see them."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from html import escape, unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import get_relative_url

from learnsite.model.entry import Heading
from learnsite.site import page as ours
from learnsite.site.page import FEED, Site
from learnsite.site.render.finished_page import with_head_tag
from learnsite.site.urls import from_root
from learnsite.text.strings import shorten

_MAX_TITLE = 120  # characters
_MAX_TOC_TITLE = 80  # characters
_MAX_TOC_ENTRIES = 300
_MAX_TOC_LEVEL = 3
_TABS_OF_ONE_PAGE = ("overview", "tags")  # their sidebar would be empty
_ID_ATTRIBUTE = re.compile(r' id="([^"]*)"')


class RenderedPage(Page):
    """A MkDocs page whose content is already HTML.

    It overrides the two steps in which MkDocs reads and renders a page, so that no source text
    reaches Python-Markdown, `page.meta` or a plugin that expands templates.
    """

    def __init__(
        self, page: ours.Page, name: str, config: MkDocsConfig, *, lean: bool = True
    ) -> None:
        """Wrap a page. To save memory, a `lean` one holds its HTML only while the theme runs."""
        file = File.generated(config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        # MkDocs would derive these two from the name, but our URLs are fixed.
        file.dest_uri = page.file
        file.url = from_root(page.file, "", config.use_directory_urls) or "./"
        title = escape(shorten(page.title, _MAX_TITLE))  # themes do not escape titles
        super().__init__(title, file, config)
        self.rendered = page
        self._lean = lean
        self.edit_url = None

    def read_source(self, config: MkDocsConfig) -> None:
        """Set what the theme needs in `meta`, where MkDocs would read a file's front matter."""
        hidden = []
        if len(self.rendered.headings) <= 1:
            hidden.append("toc")
        features = config.theme.get("features") or ()
        if self.rendered.section in _TABS_OF_ONE_PAGE and "navigation.tabs" in features:
            hidden.append("navigation")
        self.markdown = ""
        self.meta = {
            "title": self.title,
            "description": escape(self.rendered.description),
            "hide": hidden,
        }

    def render(self, config: MkDocsConfig, files: Files) -> None:
        """Set our own HTML as the content, where MkDocs would run Python-Markdown."""
        if self._lean:
            self._clear_content()
        else:
            self._set_content()

    def enter_theme(self) -> None:
        """Give a lean page its content, just before the theme's template runs."""
        if self._lean:
            self._set_content()

    def leave_theme(self) -> None:
        """Free a lean page's content, since MkDocs keeps every page until the build ends."""
        if self._lean:
            self._clear_content()

    def release(self) -> None:
        """Drop the page's render function, since it keeps a whole catalog in memory."""
        self.rendered = replace(self.rendered, render=str)

    def _set_content(self) -> None:
        self.content = self.rendered.render()
        self.toc = _toc(self.rendered.headings)

    def _clear_content(self) -> None:
        self.content = ""
        self.toc = TableOfContents([])

    @cached_property
    def present_anchor_ids(self) -> set[str]:  # type: ignore[override]
        """The anchors against which MkDocs checks the links from the user's pages to this one."""
        return {unescape(name) for name in _ID_ATTRIBUTE.findall(self.rendered.render())}


def _toc(headings: list[Heading]) -> TableOfContents:
    """Return the headings as the tree that a theme shows beside the page."""
    titles = [heading for heading in headings if heading.level == 1]
    if len(titles) > 1:  # Material would show only what is under the first
        headings = [heading._replace(level=heading.level + 1) for heading in headings[1:]]
    listed = [heading for heading in headings if heading.level <= _MAX_TOC_LEVEL and heading.anchor]
    top: list[AnchorLink] = []
    ancestors: list[AnchorLink] = []
    for heading in listed[:_MAX_TOC_ENTRIES]:
        title = escape(shorten(heading.text, _MAX_TOC_TITLE))
        link = AnchorLink(title, heading.anchor, heading.level)
        ancestors = [other for other in ancestors if other.level < heading.level]
        siblings = ancestors[-1].children if ancestors else top
        siblings.append(link)
        ancestors.append(link)
    return TableOfContents(top)


def add(
    site: Site,
    names: dict[str, str],
    files: Files,
    config: MkDocsConfig,
    *,
    lean: bool,
    empty: bool,
) -> list[File]:
    """Add the site's pages and downloads to MkDocs' files, and return the added files.

    `names` maps each source inside docs_dir to its path from docs_dir.
    With `empty`, downloads get no content, and serve only as targets for links.
    """
    added = []
    taken = set(names.values())
    for output in site.outputs:
        if isinstance(output, ours.Page):
            name = name_of(output, names, taken, files)
            file = RenderedPage(output, name, config, lean=lean).file
        elif output.late or output.file in files.src_uris:
            # A late file is written after the build, and the user's own file of that name wins.
            continue
        else:
            content = b"" if empty else output.make()
            file = File.generated(
                config, output.file, content=content, inclusion=InclusionLevel.INCLUDED
            )
        files.append(file)
        added.append(file)
    return added


def name_of(page: ours.Page, names: dict[str, str], taken: set[str], files: Files) -> str:
    """Return the Markdown file name by which the user's nav and links refer to a page.

    A source inside docs_dir keeps its own name. Any other page is named after its URL, such as
    `wiki/retry.md` for `wiki/retry/`.
    """
    if page.source in names:
        return names[page.source]
    name = page.file.removesuffix("/index.html").removesuffix(".html") + ".md"
    while name in taken or name in files.src_uris:
        name = f"{name.removesuffix('.md')}/index.md"
    return name


def foreign_pages(files: Files) -> list[Page]:
    """Return the pages that learnsite did not make: the user's and other plugins'."""
    return [
        file.page
        for file in files.documentation_pages()
        if file.page and not isinstance(file.page, RenderedPage)
    ]


def with_feed_link(html: str, page: Page) -> str:
    """Return a page's HTML with the `<link>` by which feed readers find the site's feed."""
    address = get_relative_url(FEED, page.url)
    link = f'<link rel="alternate" type="application/atom+xml" href="{address}">'
    return with_head_tag(html, link)
