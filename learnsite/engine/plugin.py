"""The MkDocs plugin. It is wiring: each hook hands over to the layer that does the work."""

from __future__ import annotations

import gc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory

from learnsite.engine import console, internals, navigation, pages, site_cache, theme
from learnsite.engine.watch import Watcher
from learnsite.model import LearnsiteError
from learnsite.repo.disk import Disk
from learnsite.repo.options import OptionError, parse_options
from learnsite.repo.places import cache_folder
from learnsite.repo.tree import View
from learnsite.repo.writes import write_tree
from learnsite.site import search
from learnsite.site.assemble import Site, assemble
from learnsite.site.timeline import FEED
from learnsite.workflows.apply import Plan
from learnsite.workflows.health import examine
from learnsite.workflows.load import load
from learnsite.workflows.sync import sync


class LearnsitePlugin(BasePlugin[LegacyConfig]):
    def __init__(self) -> None:
        self._serving = self._dirty = False
        self._watcher, self._background = Watcher(), ThreadPoolExecutor(1)
        self._disk: Disk | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        super().load_config({}, config_file_path)
        self._given = options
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
        # Before MkDocs lists docs_dir, where a synced file may lie.
        self._watcher.disk, self._disk = None, Disk(self._options.root)
        self._disk.watch(".gitignore")
        self._unwritten = self._sync(self._disk) if self._options.sync != "never" else None

    def _sync(self, disk: Disk) -> Plan:
        """Returns what is left undone."""
        plan = sync(self._options, write=self._options.sync == "write", disk=disk)
        listed = [f"{change.path} ({', '.join(change.blocks)})" for change in plan.changes]
        if self._options.sync == "write":
            for line in listed:
                console.log.info(f"Updated {line}")
            return Plan(problems=plan.problems)
        if listed:
            message = f"Stale blocks: {'; '.join(listed)}. Run `learnsite sync` and commit the result."
            if not self._serving:
                raise PluginError(f"learnsite: {message}")
            console.log.warning(message)
        return plan

    @event_priority(-50)  # after plugins that make pages, since theirs win a clash
    def on_files(self, files: Files, *, config: MkDocsConfig) -> None:
        site = self._site(files, config)
        console.say(site.summary)
        # The health page's other findings, drift above all, are advice: they never fail a build.
        console.problems(self._options.audible([*(self._unwritten or Plan()).problems, *site.problems]))
        self._texts = {path: text for path, text in site.texts.items() if "/" in path or path not in files.src_uris}
        self._has_feed = FEED in site.files
        self._pages, self._records = pages.add(site, self._options.root, files, config), site.records
        self._written = console.Progress("Writing pages", len(files.documentation_pages()))

    def _site(self, files: Files, config: MkDocsConfig) -> Site:
        options, disk = self._options, self._disk or Disk(self._options.root)
        hidden = pages.screen(files, config, options, serving=self._serving)
        own, settings = pages.own_pages(files, config, options.root), theme.settings(config, disk.git)
        # A server keeps its parsed notes in memory, and is rebuilding because something has changed.
        key = "" if self._serving else site_cache.key(disk, settings, self._given, hidden, own, self._unwritten)
        if key and (site := site_cache.fetch(options.root, key)):
            return site
        view, progress = View.PREVIEW if self._serving else View.PUBLIC, console.Progress("Reading entries")
        loaded = load(options, view, disk=disk, hidden=hidden, own_pages=own, on_entry=progress)
        summary = console.summary(loaded.catalog)
        site = assemble(loaded, examine(loaded, self._unwritten), settings, console.Progress("Rendering pages"))
        site.summary = summary
        if key:
            site_cache.keep(disk, key, site)
        return site

    @event_priority(-50)
    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        navigation.extend(nav, self._pages)

    @event_priority(-50)
    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        internals.render_frame_once(
            env, config, lambda page: page.parent if isinstance(page, pages.RenderedPage) else None
        )
        own = (file.page for file in files.documentation_pages() if not isinstance(file.page, pages.RenderedPage))
        records = [*self._records, *(record for page in own if page and (record := pages.search_record(page)))]
        if len(records) > 2000:
            console.log.info(f"Indexing {len(records):,} entries for search")
        # Pagefind works while MkDocs writes the pages.
        arguments = (records or [search.NOTHING], Path(config.site_dir), cache_folder(self._options.root))
        self._indexing = self._background.submit(search.write_index, *arguments)

    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        self._written()
        return pages.with_feed_link(output, page) if self._has_feed else output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_tree(Path(config.site_dir), self._texts)
        try:
            self._indexing.result()
        except LearnsiteError as error:
            raise PluginError(f"learnsite: {error}") from None
        self._watcher.disk = self._disk

    def on_build_error(self, *, error: Exception) -> None:
        self._watcher.disk = self._disk

    def on_serve(self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Any) -> None:
        self._watcher.start(partial(internals.request_rebuild, server))
        if config.theme.custom_dir:
            server.watch(config.theme.custom_dir)

    def on_shutdown(self) -> None:
        self._watcher.stop()
