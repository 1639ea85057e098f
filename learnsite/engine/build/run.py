"""learnsite's steps in one MkDocs build, and the state that a server keeps between builds."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from learnsite import cache, progress
from learnsite.catalog import skipped
from learnsite.edits.writes import write_tree
from learnsite.engine import console, theme
from learnsite.engine.build import navigation, own_search, pages, stray_output
from learnsite.engine.build.docs_dir import DocsDir
from learnsite.engine.build.other_plugins import is_alone
from learnsite.engine.build.workers import Workers
from learnsite.engine.mkdocs_patches import frames
from learnsite.engine.mkdocs_patches.late_pages import LatePages
from learnsite.engine.serve.checkout_guard import CheckoutGuard
from learnsite.engine.snapshot import Snapshot
from learnsite.model.entry import Entry
from learnsite.site import search
from learnsite.site.assemble import Assembly
from learnsite.site.hub.members import Members
from learnsite.site.page import FEED, Site
from learnsite.site.render import highlight
from learnsite.source.config.options import Options
from learnsite.source.git.forge import plain_address
from learnsite.text.paths import join

_POLL_SECONDS = 0.25  # between progress messages while Pagefind finishes


class Session:
    """The state that all builds of one command share. Only `serve` has more than one build."""

    def __init__(
        self, *, serving: bool, makes_files_on_request: bool = False, member: str = ""
    ) -> None:
        self.serving = serving
        self.member = member  # its name, if the site is that of a hub's member
        self.memory = cache.Memory(reloads=serving)
        self.guard = CheckoutGuard() if serving else None
        self.makes_files_on_request = makes_files_on_request
        self.is_rebuilding = False  # the server has started


class Run:
    """learnsite's work in one build.

    The plugin's hooks call the public methods in the order in which they are defined.
    Each method sets attributes that later ones use.
    """

    def __init__(
        self, session: Session, options: Options, config: MkDocsConfig, members: Members | None
    ) -> None:
        """`members` is None except in a hub."""
        self.session = session
        self.config = config
        self._members = members
        self.snapshot = Snapshot(options, session.guard)
        self.is_alone = is_alone(config)
        self.has_index = not theme.keeps_own_search(config)
        self.assembly: Assembly | None = None
        self._defers_pages = self.is_alone and session.makes_files_on_request
        self._index: search.Index | None = None
        self._indexing: Future[None] | None = None
        self._old_output = [] if session.serving else stray_output.candidates(Path(config.site_dir))
        self._is_building = True
        self._workers = Workers()
        self._cleanup = ExitStack()

    def start(self) -> None:
        """Switch on the cache and the workers, and sync the index blocks."""
        self._cleanup.enter_context(cache.using(self.session.memory))
        self._cleanup.callback(progress.end)
        self.session.memory.prune()
        self.session.memory.runner = None if self.session.is_rebuilding else self._workers.run
        self.snapshot.sync()

    def screen(self, files: Files) -> None:
        """Remove the private files in docs_dir from the build, before other plugins see them."""
        snapshot = self.snapshot
        self._docs = DocsDir(
            self.config, snapshot.options, snapshot.source, serving=self.session.serving
        )
        self._docs.screen(files)
        self.config.markdown_extensions.append(self._docs.own_pages)

    def add_files(self, files: Files) -> None:
        """Make the site, report on it, and add its files to MkDocs'."""
        settings = theme.settings(self.config, self.snapshot.source.git, self.snapshot.options.at)
        self.settings = replace(settings, members=self._members)
        address = join(*map(plain_address, settings.addresses[:1]), settings.prefix)
        self.identity = search.Identity(settings.name, self.session.member or address)
        names = self._members.names if self._members else ()
        self.site_facts = replace(self._docs.site_facts(files), members=names)
        site = self._make_site()
        console.say(site.summary + self._docs.summary())
        self.snapshot.report([*site.problems, *self._docs.problems])
        self.has_feed = any(download.file == FEED for download in site.downloads)
        self._late = [
            download
            for download in site.downloads
            # In the site's root folder, the user's own file wins, such as their llms.txt.
            if download.late and ("/" in download.file or download.file not in files.src_uris)
        ]
        sources = self._docs.take_sources(site, files)
        self._added = pages.add(
            site, sources, files, self.config, lean=self.is_alone, empty=self._defers_pages
        )
        self._page_count = len(files.documentation_pages())

    def _make_site(self) -> Site:
        is_whole = not (self.session.is_rebuilding or self._defers_pages)
        on_entry = self._highlight_ahead if is_whole else None
        self.assembly = self.snapshot.assemble(self.site_facts, self.settings, on_entry)
        self._stop_workers()  # all their work is queued, and each takes memory while it idles
        if is_whole and self.has_index:
            self._start_indexing(self.assembly)
        site = self.assembly.whole()
        if self.session.serving and self.is_alone:
            site.outputs = [
                *site.downloads,
                *(page for page in site.pages if not page.render_on_request),
            ]
        site.summary = console.summary(self.assembly.catalog, self.snapshot.options)
        if self.session.serving and not self.session.is_rebuilding:
            site.summary += skipped.summary(
                skipped.find(self.assembly.catalog, self.snapshot.options)
            )
        return site

    def _highlight_ahead(self, entry: Entry) -> None:
        """Queue an entry's code for highlighting, so that the workers are busy during reading."""
        if entry.section in self.snapshot.options.sections:
            highlight.highlight_in_background(entry.body)

    def _start_indexing(self, assembly: Assembly) -> None:
        """Give Pagefind the search records now, since it takes as long as all other steps."""
        records = progress.counting("Indexing", assembly.records(), len(assembly.catalog.entries))
        self._index = search.Index(records, self.identity)

    def _stop_workers(self, *, at_once: bool = False) -> None:
        self.session.memory.runner = None
        self._workers.close(at_once=at_once)

    def extend(self, nav: Navigation) -> None:
        """Add learnsite's sections to the navigation."""
        ours = [file.page for file in self._added if isinstance(file.page, pages.RenderedPage)]
        self._nav = nav
        self._own_tabs = list(nav.items)
        self._section_pages = navigation.extend(nav, ours)

    def screen_page(self, page: Page, text: str) -> str:
        """Return the Markdown of one of the user's pages, screened for other plugins to see."""
        return self._docs.own_pages.screen(page, text)

    def count_page(self, stage: str) -> None:
        if self._is_building:  # a server also makes pages afterwards, one at a time
            progress.step(stage, self._page_count)

    def start_writing(self, env: Environment, files: Files) -> None:
        """Prepare the templates, and start writing the search index in the background."""
        navigation.rename_clashing_tabs(self._nav, self._own_tabs)
        env.auto_reload = False  # or Jinja checks a template's file at every include
        if self.is_alone:
            frames.reuse(env, self.config, self._nav)
        self.own_pages = pages.foreign_pages(files)
        self.late_pages = LatePages(
            self.config, self.own_pages, self._nav, env, self._section_pages
        )
        if self._defers_pages:  # every link to them has been resolved by now
            for file in self._added:
                files.remove(file)
        if self._index:
            folder = Path(self.config.site_dir, search.FOLDER)
            finish = self._index.write(own_search.records(self.own_pages), folder)
            self._indexing = ThreadPoolExecutor(1).submit(finish)
        self._page_count = len(files.documentation_pages())

    def finish(self) -> None:
        """Write the late downloads, and wait for the search index."""
        self._is_building = False
        folder = Path(self.config.site_dir)
        if not self._defers_pages:
            write_tree(folder, ((download.file, download.make()) for download in self._late))
        console.say(stray_output.notice(self._old_output, folder))
        if self._indexing:
            while wait([self._indexing], _POLL_SECONDS).not_done:
                progress.show_stage("Finishing the search index")
            self._indexing.result()
        self._cleanup.close()

    def abandon(self) -> None:
        """Stop the workers and Pagefind after a failed build."""
        self._stop_workers(at_once=True)
        if self._index:
            self._index.close()
        self._cleanup.close()

    def hand_over(self) -> set[str]:
        """Free the pages, which a server does not need, and return learnsite's output paths."""
        ours = {file.dest_uri for file in self._added} | {download.file for download in self._late}
        self._added = []
        self._late = []
        self._index = None
        self.late_pages.release()
        self.assembly = None
        return ours
