"""`serve` after its first build. An edit marks our files as old, and each is made again when it is asked for."""

from __future__ import annotations

import shutil
import tempfile
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs.livereload import LiveReloadServer

from learnsite.engine import console, internals, own_search, pages
from learnsite.engine.run import Run
from learnsite.engine.sources import Sources
from learnsite.engine.watch import Watcher
from learnsite.errors import LearnsiteError
from learnsite.repo.options import Options
from learnsite.repo.places import cache_folder
from learnsite.repo.writes import write_tree
from learnsite.site import search
from learnsite.site.page import Download, Page

if TYPE_CHECKING:
    from learnsite.site.assemble import Assembly

_SITEMAPS = ("sitemap.xml", "sitemap.xml.gz")
_INDEX_AFTER_SECONDS = 1


class Preview:
    def __init__(self, server: LiveReloadServer, run: Run) -> None:
        self._lock, self._search_lock = threading.Lock(), threading.Lock()
        self._server, self._searched = internals.Server(server, self._lock, self._drop_if_old, self._make), False
        self._watcher = Watcher(lambda: self._sources.disk.seen, self._update, self._lock, server.build_delay)
        self.take(run)
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()

    def start_build(self, options: Options) -> Sources:
        if (options.root, options.typed) == (self._sources.options.root, self._sources.options.typed):
            self._sources.disk.refresh()
        else:
            self._sources: Sources = Sources(options, serving=self._sources.serving, guard=self._sources.guard)
        return self._sources

    def take(self, run: Run) -> None:
        """Go on from a build that has ended."""
        ours = run.hand_over()
        self._run, self._sources, self._site = run, run.sources, run.sources.assemble(run.around)
        self._folder, self._frame = Path(run.config.site_dir), self._frame_of(self._site)
        # Our files on disk, by their names as a file system may fold them. MkDocs' sitemap may lack our pages.
        self._current = {path.casefold(): path for path in ours}
        self._old = {path: path for path in _SITEMAPS if run.alone}
        self._indexed = None if run.rebuilding else self._site
        self._index_soon()

    def _frame_of(self, site: Assembly) -> object:
        """All of our site that bears on what MkDocs has built."""
        build = self._run.build
        return site.outline(), site.names() if build.own_pages or build.config.nav else None

    def _update(self, suspects: set[str] | None) -> None:
        try:
            if not self._sources.disk.refresh(suspects) or self._amended():
                return
        except Exception:  # a whole build meets it again, and MkDocs reports it
            console.log.debug("Could not amend the site", exc_info=True)
        self._server.rebuild()

    def _amended(self) -> bool:
        """False if it takes one of MkDocs' builds."""
        if self._server.is_stuck or not self._run.alone or self._run.build.includes_files:
            return False
        started = time.monotonic()
        self._sources.sync()
        self._site = self._sources.assemble(self._run.around)
        self._old |= self._current
        self._current = {}
        if self._frame_of(self._site) != self._frame:
            return False
        self._sources.report(self._site.loaded.catalog.problems)
        console.say([f"Detected file changes; updated in {time.monotonic() - started:.2f} seconds. Reloading browsers"])
        self._server.reload_browsers()
        self._index_soon()
        return True

    def _drop_if_old(self, path: str) -> None:
        if path.startswith(f"{search.FOLDER}/") and self._run.indexes:
            self._searched = True
            self._index()
        with self._lock:
            for name in self._old.keys() & {path.casefold(), f"{path}/index.html".casefold()}:
                (self._folder / self._old[name]).unlink(missing_ok=True)
                del self._old[name]

    def _make(self, path: str) -> bool:
        """False if we have no such file."""
        with self._lock:
            build, site = self._run.build, self._site
            if self._server.is_stuck or not self._run.alone:  # then MkDocs has written all there is
                return False
            if (
                path.casefold() in self._current and (self._folder / path).is_file()
            ):  # for another request, which may be reading it now
                return True
            if path in _SITEMAPS:
                build.write_sitemap([self._page(page) for page in site.whole().pages])
                made: tuple[str, ...] = _SITEMAPS
            elif (output := site.find(path) or site.find(f"{path}/index.html")) is None:
                return False
            elif isinstance(output, Download):
                write_tree(self._folder, [(output.file, output.make())])
                made = (output.file,)
            else:
                build.write_page(self._page(output))
                made = (output.file,)
            self._current |= {name.casefold(): name for name in made}
            return True

    def _page(self, output: Page) -> pages.RenderedPage:
        build = self._run.build
        page = build.listed.get(output.file)  # the theme finds its place in the navigation by the object
        if page is None:
            page = pages.RenderedPage(output, f"{output.file}.md", build.config)
            page.parent = build.section_pages.get(output.section)  # type: ignore[assignment]
        page.rendered = output
        return page

    def _index_soon(self) -> None:
        """Pagefind starts from nothing each time, so it runs only for someone who searches."""
        if self._searched:
            timer = threading.Timer(_INDEX_AFTER_SECONDS, self._index, [self._site])
            timer.daemon = True
            timer.start()

    def _index(self, only_for: Assembly | None = None) -> None:
        with self._search_lock:
            with self._lock:
                site = self._site
                if self._indexed is site or only_for not in (None, site):
                    return
                ours, others = site.records(), own_search.records(self._run.build.own_pages)
            # MkDocs spares dot-names when it clears the site.
            with tempfile.TemporaryDirectory(
                prefix=".search-", dir=self._folder, ignore_cleanup_errors=True
            ) as scratch:
                new = Path(scratch, "new")
                try:
                    search.Index(ours, cache_folder(self._sources.options.root)).write(others, new)()
                except LearnsiteError as error:
                    console.log.error(str(error))
                    shutil.rmtree(new, ignore_errors=True)
                with self._lock:  # no index is better than an old one, which may know what is private now
                    shutil.rmtree(self._folder / search.FOLDER, ignore_errors=True)
                    if new.exists():
                        new.rename(self._folder / search.FOLDER)
                        self._indexed = site
