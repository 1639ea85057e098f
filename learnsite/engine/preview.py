"""`serve` after its first build.

A change makes a new catalog, by the same path as the first. Our files in the site are then old,
and each is made again when a browser asks for it.
"""

from __future__ import annotations

import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs.livereload import LiveReloadServer

from learnsite import cache
from learnsite.edits.writes import write_tree
from learnsite.engine import console, own_search
from learnsite.engine.insides.server import Server
from learnsite.engine.moment import Moment
from learnsite.engine.neighbours import NamedPages, may_include_notes
from learnsite.engine.run import Run
from learnsite.engine.watch import Watcher
from learnsite.errors import LearnsiteError, describe
from learnsite.site import search
from learnsite.site.assemble import Assembly
from learnsite.site.page import Download

_SITEMAPS = ("sitemap.xml", "sitemap.xml.gz")
_INDEX_AFTER_SECONDS = 1


class Preview:
    def __init__(self, server: LiveReloadServer, run: Run) -> None:
        self._session = run.session
        self._lock = threading.Lock()
        self._search_lock = threading.Lock()
        self._has_searched = False
        self._server = Server(server, self._lock, self._drop_if_old, self._make)
        self.take(run)
        self._session.is_rebuilding = True
        self._watcher = Watcher(
            lambda: self._moment.source.observations,
            self._on_change,
            self._lock,
            server.build_delay,
        )
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()

    def follow(self, run: Run) -> None:
        """Watch what a build reads from its start, so that a fault which ends it can be mended."""
        self._moment = run.moment

    def take(self, run: Run) -> None:
        """Go on from a build that has ended."""
        assert run.assembly is not None
        self._run = run
        self._moment = run.moment
        self._folder = Path(run.config.site_dir)
        self._site = run.assembly
        self._named = NamedPages(run.config, run.own_pages)
        self._outline = self._outline_of(self._site)
        # Our files on disk, by their names as a file system may fold them.
        self._current = {path.casefold(): path for path in run.hand_over()}
        self._old = {path: path for path in _SITEMAPS if run.is_alone}  # which may lack our pages
        self._indexed = None if self._session.is_rebuilding else self._site
        self._index_soon()

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Take the lock and the memory, in a thread of the server's."""
        with self._lock, cache.using(self._session.memory):
            yield

    def _outline_of(self, site: Assembly) -> object:
        """Return all of our site that bears on what MkDocs has built."""
        named = [pair for pair in site.names() if pair[0] in self._named]
        return site.outline(), site.catalog.own_pages, named

    def _on_change(self) -> None:
        """The watcher calls this under the lock."""
        run = self._run
        needs_mkdocs = self._server.is_stuck or not run.is_alone
        if needs_mkdocs or may_include_notes(run.config, run.own_pages):
            self._rebuild()
            return
        try:
            with cache.using(self._session.memory):
                self._update()
        except Exception as error:
            # The last site may show what is private by now, and requests wait for a whole build.
            is_expected = isinstance(error, LearnsiteError | OSError)
            console.log.error(describe(error), exc_info=not is_expected)
            self._rebuild()

    def _rebuild(self) -> None:
        self._moment.source.observations.catch_up()  # or the same change would be found again
        self._server.rebuild()

    def _update(self) -> None:
        started = time.monotonic()
        self._session.memory.prune()
        self._moment = Moment(self._moment.options, self._session.guard)
        self._moment.sync()
        self._site = self._moment.assemble(self._run.surroundings, self._run.settings)
        self._old |= self._current
        self._current = {}
        problems = list(self._site.catalog.problems)
        has_warnings = any(problem.severity != "info" for problem in problems)
        must_fail = self._run.config.strict and has_warnings  # which only a build of MkDocs' does
        if must_fail or self._outline_of(self._site) != self._outline:
            self._rebuild()
            return
        self._moment.report(problems)
        seconds = time.monotonic() - started
        console.say(
            [f"Detected file changes; updated in {seconds:.2f} seconds. Reloading browsers"]
        )
        self._server.reload_browsers()
        self._index_soon()

    def _drop_if_old(self, path: str) -> None:
        if path.startswith(f"{search.FOLDER}/") and self._run.has_index:
            self._has_searched = True
            self._index()
        with self._lock:
            for name in self._old.keys() & {path.casefold(), f"{path}/index.html".casefold()}:
                (self._folder / self._old.pop(name)).unlink(missing_ok=True)

    def _make(self, path: str) -> bool:
        """Write one of our files into the site. Return False if we have no such file."""
        with self._working():
            if self._server.is_stuck or not self._run.is_alone:  # MkDocs has written all there is
                return False
            # Another request may have made it, and may be reading it now.
            if path.casefold() in self._current and (self._folder / path).is_file():
                return True
            made = self._write(path)
            self._current |= {name.casefold(): name for name in made}
            return bool(made)

    def _write(self, path: str) -> tuple[str, ...]:
        """Return the files that were written for a path."""
        if path in _SITEMAPS:
            self._run.late_pages.write_sitemap(self._site.whole().pages)
            return _SITEMAPS
        output = self._site.find(path) or self._site.find(f"{path}/index.html")
        if output is None:
            return ()
        if isinstance(output, Download):
            write_tree(self._folder, [(output.file, output.make())])
        else:
            self._run.late_pages.write(output)
        return (output.file,)

    def _index_soon(self) -> None:
        """Pagefind starts from nothing each time, so it runs only for someone who searches."""
        if self._has_searched:
            timer = threading.Timer(_INDEX_AFTER_SECONDS, self._index, [self._site])
            timer.daemon = True
            timer.start()

    def _index(self, only_for: Assembly | None = None) -> None:
        with self._search_lock:
            with self._working():
                site = self._site
                if self._indexed is site or only_for not in (None, site):
                    return
                ours = site.records()
                theirs = own_search.records(self._run.own_pages)
            if self._replace_index(ours, theirs):
                self._indexed = site

    def _replace_index(self, ours: list[search.Record], theirs: list[search.Record]) -> bool:
        """Return whether there is a new index. The old one goes anyway: it may know too much."""
        place = self._folder / search.FOLDER
        # MkDocs spares dot-names when it clears the site.
        with tempfile.TemporaryDirectory(
            prefix=".search-", dir=self._folder, ignore_cleanup_errors=True
        ) as scratch:
            new = Path(scratch, "new")
            try:
                index = search.Index(ours, cache.Store(self._moment.options.root))
                finish = index.write(theirs, new)
                finish()
            except LearnsiteError as error:
                console.log.error(str(error))
                shutil.rmtree(new, ignore_errors=True)
            with self._lock:
                shutil.rmtree(place, ignore_errors=True)
                if new.exists():
                    new.rename(place)
                return place.exists()
