"""The MkDocs plugin. It is wiring: each hook hands over to the layer that does the work."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, Literal

from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory

from learnsite.engine import console, internals, navigation, pages, theme
from learnsite.engine.watch import Watcher
from learnsite.model import LearnsiteError
from learnsite.repo.disk import Disk
from learnsite.repo.options import OptionError, parse_options
from learnsite.repo.tree import View
from learnsite.repo.writes import write_tree
from learnsite.site import search
from learnsite.site.assemble import assemble
from learnsite.site.timeline import FEED
from learnsite.workflows.apply import Plan
from learnsite.workflows.health import examine
from learnsite.workflows.load import load
from learnsite.workflows.sync import sync


class LearnsitePlugin(BasePlugin[LegacyConfig]):
    def __init__(self) -> None:
        self._serving = self._dirty = False
        self._watcher = Watcher()
        self._disk: Disk | None = None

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

    @event_priority(50)
    def on_config(self, config: MkDocsConfig) -> None:
        theme.adapt(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self._dirty:  # or the page of a note that has become private would stay
            clean_directory(config.site_dir)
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
        loaded = load(
            self._options,
            View.PREVIEW if self._serving else View.PUBLIC,
            disk=self._disk,
            hidden=pages.screen(files, config, self._options, serving=self._serving),
            own_pages=pages.own_pages(files, config, self._options.root),
            on_entry=console.Progress("Reading entries"),
        )
        console.found(loaded.catalog)
        health, settings = examine(loaded, self._unwritten), theme.settings(config, loaded.tree.disk.git)
        site = assemble(loaded, health, settings, console.Progress("Rendering pages"))
        # The health page's other findings, drift above all, are advice: they never fail a build.
        console.problems(self._options.audible([*(self._unwritten or Plan()).problems, *site.problems]))
        self._texts = {path: text for path, text in site.texts.items() if "/" in path or path not in files.src_uris}
        self._has_feed = FEED in site.files
        self._pages, self._records = pages.add(site, loaded, files, config), site.records
        self._written = console.Progress("Writing pages", len(files.documentation_pages()))

    @event_priority(-50)
    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        navigation.extend(nav, self._pages)

    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        self._written()
        if not isinstance(page, pages.RenderedPage) and (record := pages.search_record(page)):
            self._records.append(record)
        return pages.with_feed_link(output, page) if self._has_feed else output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_tree(Path(config.site_dir), self._texts)
        if len(self._records) > 1000:
            console.log.info(f"Indexing {len(self._records):,} entries for search")
        try:
            search.write_index(self._records or [search.NOTHING], Path(config.site_dir))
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
