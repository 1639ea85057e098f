"""Our share of one of MkDocs' builds."""

from __future__ import annotations

import gc
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from learnsite.engine import console, internals, leftovers, navigation, own_search, pages, site_cache, theme
from learnsite.engine.docs_dir import DocsDir
from learnsite.engine.sources import Sources, Surroundings
from learnsite.repo.places import cache_folder
from learnsite.repo.writes import write_tree
from learnsite.site import search
from learnsite.site.page import FEED, Site


class Run:
    """Its methods are called in the order in which they stand, and each sets what the next ones use."""

    def __init__(self, sources: Sources, config: MkDocsConfig, *, rebuilding: bool) -> None:
        """A server that is `rebuilding` makes the search index when it is asked for; if we are alone, all else too."""
        self.sources, self.config, self.rebuilding = sources, config, rebuilding
        self.alone = internals.is_alone(config)
        self._deferring = self.alone and rebuilding
        self._keeper: site_cache.Keeper | None = None
        self._index: search.Index | None = None
        self._indexing: Future[None] | None = None
        self.indexes = not theme.keeps_own_search(config)
        self._earlier = [] if sources.serving else leftovers.candidates(Path(config.site_dir))
        if self.alone:
            internals.skip_icons(config)

    def sync(self) -> None:
        if self.sources.serving or not site_cache.exists(self.sources.options.root):  # then every note will be parsed
            self.sources.start_parsing()
        self.sources.sync()

    def screen(self, files: Files) -> None:
        self._docs = DocsDir(self.config, self.sources.options, self.sources.disk, serving=self.sources.serving)
        self._docs.screen(files)

    def add_files(self, files: Files) -> None:
        config = self.config
        settings = theme.settings(config, self.sources.disk.git)
        self.around = Surroundings(settings, self._docs.hidden(files), self._docs.own_pages(files))
        site = self._site()
        console.say(site.summary)
        self.sources.report([*site.problems, *self._docs.problems])
        self.has_feed = any(download.file == FEED for download in site.downloads)
        self._late = [one for one in site.downloads if one.late and ("/" in one.file or one.file not in files.src_uris)]
        names = self._docs.take_sources(site, files)
        self._added = pages.add(site, names, files, config, lean=self.alone, empty=self._deferring)
        self.rendering = console.Progress("Rendering pages", len(files.documentation_pages()))

    def _site(self) -> Site:
        options, key = self.sources.options, ""
        if not (self.sources.serving or self.rebuilding):  # a server needs the entries themselves
            key = site_cache.key(self.sources.disk, options.typed, self.around, self.sources.unwritten)
        if key and (kept := site_cache.fetch(self.sources.disk, key)):
            site, records = kept
            self._start_indexing(records)
            return site
        assembly = self.sources.assemble(self.around)
        if not self.rebuilding:  # first, since Pagefind takes as long as all that is left to do
            records = assembly.records()
            self._start_indexing(records)
        site = assembly.whole()
        site.summary = console.summary(assembly.loaded.catalog)
        self._keeper = site_cache.Keeper(key, site, records) if key else None
        return site

    def _start_indexing(self, records: list[search.Record]) -> None:
        if self.indexes:
            self._index = search.Index(records, cache_folder(self.sources.options.root))

    def extend(self, nav: Navigation) -> None:
        ours = [file.page for file in self._added if isinstance(file.page, pages.RenderedPage)]
        self._own_tabs = list(nav.items)
        self._nav, self._section_pages = nav, navigation.extend(nav, ours)

    def start_writing(self, env: Environment, files: Files) -> None:
        navigation.tell_apart(self._nav, self._own_tabs)
        internals.reuse_frames(env, self.config, self._nav, alone=self.alone)
        self.build = internals.Build(self.config, files, self._nav, env, self._section_pages)
        for file in self._added if self._deferring else ():  # every link to them has been resolved
            files.remove(file)
        if self._index:
            more = own_search.records(self.build.own_pages)
            finish = self._index.write(more, Path(self.config.site_dir, search.FOLDER))
            self._indexing = ThreadPoolExecutor(1).submit(finish)
        self.writing = console.Progress("Writing pages", len(files.documentation_pages()))

    def finish(self) -> None:
        self.rendering.finish()
        self.writing.finish()
        if not self._deferring:
            write_tree(Path(self.config.site_dir), ((download.file, download.make()) for download in self._late))
        console.say(leftovers.notice(self._earlier, Path(self.config.site_dir)))
        if self._keeper:
            self._keeper.store(self.sources.disk)
        if self._indexing:
            if wait([self._indexing], console.QUIET_SECONDS).not_done:
                console.say(["Waiting for the search index"])
            self._indexing.result()

    def abandon(self) -> None:
        self.sources.abandon()
        if self._index:
            self._index.close()

    def hand_over(self) -> set[str]:
        """To a server, which needs none of our pages kept. Returns our files in the site."""
        ours = {file.dest_uri for file in self._added} | {download.file for download in self._late}
        self.build.files = Files(page.file for page in self.build.own_pages)
        self._added, self._late = [], []
        gc.collect()
        return ours
