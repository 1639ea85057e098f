"""Our pages as MkDocs pages, so that the sitemap and other plugins see them."""

from __future__ import annotations

import re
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
from learnsite.site.urls import from_root
from learnsite.text.words import shorten

_MAX_TOC_ENTRIES = 300


class RenderedPage(Page):
    """Already HTML: no source text reaches Python-Markdown, `page.meta` or a plugin that expands templates."""

    def __init__(
        self, page: ours.Page, name: str, config: MkDocsConfig, *, lean: bool = True
    ) -> None:
        """One that is `lean` has its content only while the theme needs it."""
        file = File.generated(config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        file.dest_uri = page.file
        file.url = from_root(page.file, "", config.use_directory_urls) or "./"
        super().__init__(
            escape(shorten(page.title, 120)), file, config
        )  # themes do not escape titles
        self.rendered, self._lean = page, lean
        self.edit_url = None

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""
        self.meta = {"title": self.title, "description": escape(self.rendered.description)}
        hidden = [] if len(self.rendered.headings) > 1 else ["toc"]
        if self.rendered.section == "overview" and "navigation.tabs" in (
            config.theme.get("features") or ()
        ):
            hidden.append("navigation")
        self.meta["hide"] = hidden

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self._fill(not self._lean)

    def enter_theme(self) -> None:
        if self._lean:
            self._fill(True)

    def leave_theme(self) -> None:
        if self._lean:
            self._fill(False)

    def _fill(self, full: bool) -> None:
        self.content, self.toc = (
            (self.rendered.render(), _toc(self.rendered.headings)) if full else ("", _toc([]))
        )

    @cached_property
    def present_anchor_ids(self) -> set[str]:  # type: ignore[override]
        return {unescape(name) for name in re.findall(r' id="([^"]*)"', self.rendered.render())}


def _toc(headings: list[Heading]) -> TableOfContents:
    if (
        sum(heading.level == 1 for heading in headings) > 1
    ):  # Material would show only what is under the first
        headings = [heading for heading in headings[1:] if heading.level <= 2]
        headings = [Heading(h.level + 1, h.text, h.anchor, h.line) for h in headings]
    top: list[AnchorLink] = []
    above: list[AnchorLink] = []
    for heading in [heading for heading in headings if heading.level <= 3 and heading.anchor][
        :_MAX_TOC_ENTRIES
    ]:
        link = AnchorLink(escape(shorten(heading.text, 80)), heading.anchor, heading.level)
        above = [other for other in above if other.level < heading.level]
        (above[-1].children if above else top).append(link)
        above.append(link)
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
    """Add our files, and return them. Those that are `empty` are only there to be linked to.

    `names` holds what docs_dir called each source that lies in it.
    """
    added = []
    taken = set(names.values())
    for output in site.outputs:
        if isinstance(output, ours.Page):
            added.append(
                RenderedPage(output, name_of(output, names, taken, files), config, lean=lean).file
            )
        elif (
            not output.late and output.file not in files.src_uris
        ):  # the user's own file of that name wins
            content = b"" if empty else output.make()
            added.append(
                File.generated(
                    config, output.file, content=content, inclusion=InclusionLevel.INCLUDED
                )
            )
        else:
            continue
        files.append(added[-1])
    return added


def name_of(page: ours.Page, names: dict[str, str], taken: set[str], files: Files) -> str:
    """What the user's nav and links call a page: `wiki/retry.md` for `wiki/retry/`, or its own name in docs_dir."""
    if page.source in names:
        return names[page.source]
    name = page.file.removesuffix("/index.html").removesuffix(".html") + ".md"
    while name in taken or name in files.src_uris:
        name = f"{name.removesuffix('.md')}/index.md"
    return name


def others(files: Files) -> list[Page]:
    return [
        f.page
        for f in files.documentation_pages()
        if f.page and not isinstance(f.page, RenderedPage)
    ]


def with_feed_link(html: str, page: Page) -> str:
    link = f'<link rel="alternate" type="application/atom+xml" href="{get_relative_url(FEED, page.url)}">'
    return html.replace("</head>", f"{link}</head>", 1)
