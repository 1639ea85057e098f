"""`serve` after its first build.

A change makes a new catalog, by the same path as the first. Our files in the site are then old,
and each is made again when a browser asks for it.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from mkdocs.livereload import LiveReloadServer

from learnsite import cache
from learnsite.edits.writes import write_tree
from learnsite.engine import console
from learnsite.engine.build.other_plugins import NamedPages, may_include_notes
from learnsite.engine.build.run import Run
from learnsite.engine.mkdocs_patches.server import Server
from learnsite.engine.serve import garbage
from learnsite.engine.serve.live_index import LiveIndex
from learnsite.engine.serve.watch import Watcher
from learnsite.engine.snapshot import Moment
from learnsite.errors import LearnsiteError, describe
from learnsite.site import search
from learnsite.site.assemble import Assembly
from learnsite.site.page import Download, Output
from learnsite.source.windows_retry import patiently

_SITEMAPS = ("sitemap.xml", "sitemap.xml.gz")


class Preview:
    def __init__(self, server: LiveReloadServer, run: Run) -> None:
        self._session = run.session
        self._lock = threading.Lock()
        self._index = LiveIndex(self._working, self._retire_index)
        self._server = Server(server, self._lock, self._drop_if_old, self._make)
        self.take(run)
        if run.has_index:
            self._index.adopt(self._folder / search.FOLDER)
        self._session.makes_files_on_request = True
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
        self._index.close()
        garbage.reset()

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
        self._update_index()
        garbage.set_aside_what_lasts()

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
        self._update_index()
        garbage.collect()
        self._server.reload_browsers()

    def _update_index(self) -> None:
        self._index.follow(self._site, self._run.own_pages, cache.Store(self._moment.options.root))

    def _retire_index(self) -> None:
        """Count the files of a replaced index as old. This is called under the lock."""
        for name in [name for name in self._current if self._is_of_index(name)]:
            self._old[name] = self._current.pop(name)

    def _is_of_index(self, path: str) -> bool:
        return path.startswith(f"{search.FOLDER}/") and self._run.has_index

    def _drop_if_old(self, path: str) -> None:
        if self._is_of_index(path):
            self._index.notice_search()
        with self._lock:
            for name in self._old.keys() & {path.casefold(), f"{path}/index.html".casefold()}:
                patiently(partial((self._folder / self._old.pop(name)).unlink, missing_ok=True))

    def _make(self, path: str) -> bool:
        """Write one of our files into the site. Return False if we have no such file."""
        with self._working():
            is_late = self._run.is_alone or self._is_of_index(path)  # or MkDocs has written it
            if self._server.is_stuck or not is_late:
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
        if self._is_of_index(path):
            output: Output | None = self._index.find(path)
        else:
            output = self._site.find(path) or self._site.find(f"{path}/index.html")
        if output is None:
            return ()
        if isinstance(output, Download):
            write_tree(self._folder, [(output.file, output.make())])
        else:
            self._run.late_pages.write(output)
        return (output.file,)
