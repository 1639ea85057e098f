"""Writes single pages after MkDocs' build has ended, so that `serve` need not rebuild them all."""

from __future__ import annotations

from jinja2 import Environment
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from learnsite.engine.build.pages import RenderedPage
from learnsite.site import page as ours


class LatePages:
    """Writes a page or the sitemap with the navigation and templates of a finished build."""

    def __init__(
        self,
        config: MkDocsConfig,
        own_pages: list[Page],
        nav: Navigation,
        env: Environment,
        section_pages: dict[str, RenderedPage],
    ) -> None:
        self._config = config
        self._own_files = [page.file for page in own_pages]
        self._nav = nav
        self._env = env
        self._section_pages = section_pages
        listed = (page for page in nav.pages if isinstance(page, RenderedPage))
        self._listed = {page.file.dest_uri: page for page in listed}

    def write(self, output: ours.Page) -> None:
        page = self._page(output)
        build._populate_page(page, self._config, Files(self._own_files))
        build._build_page(page, self._config, self._own_files, self._nav, self._env)
        page.release()

    def release(self) -> None:
        """Drop the navigation pages' references to their catalog, so that it can be freed."""
        for page in (*self._listed.values(), *self._section_pages.values()):
            page.release()

    def write_sitemap(self, outputs: list[ours.Page]) -> None:
        files = Files([*self._own_files, *(self._page(output).file for output in outputs)])
        build._build_theme_template("sitemap.xml", self._env, files, self._config, self._nav)
        self.release()

    def _page(self, output: ours.Page) -> RenderedPage:
        """Return the MkDocs page for an output, reusing the navigation's object if there is one."""
        page = self._listed.get(output.file)  # the theme compares pages by identity
        if page is None:
            page = RenderedPage(output, f"{output.file}.md", self._config)
            page.parent = self._section_pages.get(output.section)  # type: ignore[assignment]
        page.rendered = output
        return page
