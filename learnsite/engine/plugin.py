"""The MkDocs plugin. It is wiring: each hook hands over to the layer that does the work."""

from __future__ import annotations

import gc
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory

from learnsite.engine import console, internals, navigation, pages, site_cache, theme
from learnsite.engine.sources import Sources, Surroundings
from learnsite.model import LearnsiteError
from learnsite.repo.options import OptionError, parse_options
from learnsite.repo.places import cache_folder
from learnsite.repo.writes import write_tree
from learnsite.site import search
from learnsite.site.page import FEED, Site

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from learnsite.engine.preview import Preview, Served
    from learnsite.site.assemble import Assembly


class LearnsitePlugin(BasePlugin[LegacyConfig]):
    def __init__(self) -> None:
        self._serving = self._dirty = False
        self._preview: Preview | None = None  # from the end of a server's first build
        self._background = ThreadPoolExecutor(1)

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        super().load_config({}, config_file_path)
        try:
            self._options = parse_options(options, Path(config_file_path or "mkdocs.yml").parent)
        except OptionError as error:
            return [(error.option, ValidationError(error.reason))], []
        return [], []

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._serving, self._dirty = command == "serve", dirty
        gc.set_threshold(100_000, 20, 100)  # a build makes millions of objects, and almost no cycles

    @event_priority(50)
    def on_config(self, config: MkDocsConfig) -> None:
        theme.adapt(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self._dirty:  # or the page of a note that has become private would stay
            clean_directory(config.site_dir)
        Path(config.site_dir).mkdir(parents=True, exist_ok=True)  # now, or the next build would see a new folder
        if internals.is_alone(config):
            internals.skip_icons(config)
        self._deferring = self._preview is not None and internals.is_alone(config)
        kept = self._preview and self._preview.sources
        same = kept and (kept.options.root, kept.options.typed) == (self._options.root, self._options.typed)
        self._sources = kept if kept and same else Sources(self._options, serving=self._serving)
        if self._preview:
            self._preview.sources, self._preview.failed = self._sources, True  # until this build has ended
        if self._serving or self._preview:
            self._sources.disk.refresh()
        self._sources.sync()  # before MkDocs lists docs_dir, where a synced file may lie

    @event_priority(-50)  # after plugins that make pages, since theirs win a clash
    def on_files(self, files: Files, *, config: MkDocsConfig) -> None:
        root, hidden = self._options.root, pages.screen(files, config, self._options, serving=self._serving)
        settings = theme.settings(config, self._sources.disk.git)
        self._around = Surroundings(settings, hidden, pages.own_pages(files, config, root))
        site = self._site = self._assembled()
        console.say(site.summary)
        self._sources.report(site.problems)
        self._late = [one for one in site.downloads if one.late and ("/" in one.file or one.file not in files.src_uris)]
        self._has_feed = any(download.file == FEED for download in site.downloads)
        self._added = pages.add(site, root, files, config, deferred=self._deferring)
        self._indexing: Future[None] | None = None
        self._rendered = console.Progress("Rendering pages", len(site.pages))
        self._written = console.Progress("Writing pages", len(files.documentation_pages()))

    def _assembled(self) -> Site:
        sources = self._sources
        self._assembly: Assembly | None = None
        self._key = (
            ""
            if self._serving or self._preview
            else site_cache.key(sources.disk, self._options.typed, self._around, sources.unwritten)
        )
        if self._key and (site := site_cache.fetch(self._options.root, self._key)):
            self._key = ""
            return site
        self._assembly = sources.assemble(self._around)
        site = self._assembly.whole()
        site.summary = console.summary(self._assembly.loaded.catalog)
        return site

    @event_priority(-50)
    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        ours = [file.page for file in self._added if isinstance(file.page, pages.RenderedPage)]
        self._nav, self._section_pages = nav, navigation.extend(nav, ours)

    def on_pre_page(self, page: Page, *, config: MkDocsConfig, files: Files) -> None:
        if isinstance(page, pages.RenderedPage) and not self._preview:
            self._rendered()
            if self._rendered.done == 1 and all(other.content is not None for other in pages.others(files)):
                self._start_index(config, files)

    def _start_index(self, config: MkDocsConfig, files: Files) -> None:
        """As soon as the user's pages are known, so that Pagefind works while ours are rendered and written."""
        self._records = self._site.records()
        records = [*self._records, *pages.search_records(pages.others(files))]
        if len(records) > 2000:
            console.log.info(f"Indexing {len(records):,} entries for search")
        try:
            finish = search.start_index(records, Path(config.site_dir, search.FOLDER), cache_folder(self._options.root))
        except LearnsiteError as error:
            raise PluginError(f"learnsite: {error}") from None
        self._indexing = self._background.submit(finish)

    @event_priority(-50)
    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        internals.reuse_frames(env, config, self._nav)
        self._build = internals.Build(config, files, self._nav, env, self._section_pages)
        for file in self._added if self._deferring else ():  # every link to them has been resolved
            files.remove(file)
        if not (self._indexing or self._preview):
            self._start_index(config, files)

    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        self._written()
        return pages.with_feed_link(output, page) if self._has_feed else output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if not self._deferring:
            write_tree(Path(config.site_dir), {download.file: download.content for download in self._late})
        if self._key:
            site_cache.keep(self._sources.disk, self._key, self._site, self._records)
        try:
            if self._indexing:
                self._indexing.result()
        except LearnsiteError as error:
            raise PluginError(f"learnsite: {error}") from None
        self._written.finish()
        if self._preview:
            self._preview.take(self._served())

    def _served(self) -> Served:
        from learnsite.engine.preview import Served

        written = {file.dest_uri for file in self._added} | {download.file for download in self._late}
        site = self._assembly or self._sources.assemble(self._around)
        return Served(self._sources, self._around, site, self._build, written, indexed=bool(self._indexing))

    def on_serve(self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Any) -> None:
        from learnsite.engine.preview import Preview

        self._preview = Preview(server, self._served())
        if config.theme.custom_dir:
            server.watch(config.theme.custom_dir)

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.stop()
