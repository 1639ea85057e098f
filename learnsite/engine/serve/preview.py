"""Keeps the site up to date in `serve`, after the first build.

A change to a source produces a new catalog, by the same code as the first build. The generated
files are then marked stale, and each is regenerated when a browser requests it.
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
from learnsite.engine.mkdocs_patches.server import Server, rebuild
from learnsite.engine.serve import garbage
from learnsite.engine.serve.live_index import LiveIndex
from learnsite.engine.serve.watch import Watcher
from learnsite.engine.snapshot import Snapshot
from learnsite.errors import LearnsiteError, describe
from learnsite.site import search
from learnsite.site.assemble import Assembly
from learnsite.site.page import Output, StaticFile
from learnsite.source.windows_retry import retry_if_denied

_SITEMAPS = ("sitemap.xml", "sitemap.xml.gz")


class Preview:
    """Connects the file watcher, the search index and MkDocs' server."""

    def __init__(self, server: LiveReloadServer, run: Run) -> None:
        self.http_server = server
        self._session = run.session
        self._lock = threading.Lock()
        self._collector = garbage.LateCollector()
        self._index = LiveIndex(self._locked, self._mark_index_stale)
        self._server = Server(server, self._lock, self._delete_if_stale, self._make)
        self.on_build_end(run)
        if run.has_index:
            self._index.adopt(self._folder / search.FOLDER)
        self._session.makes_files_on_request = True
        self._session.is_rebuilding = True
        self._watcher = Watcher(
            lambda: self._snapshot.source.observations,
            self._on_change,
            self._lock,
            server.build_delay,
            is_one_of_many=bool(run.session.member),
        )
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()
        self._index.close()
        garbage.reset()

    def on_build_start(self, run: Run) -> None:
        """Watch the files of a build that is starting, so that a fix is noticed if it fails."""
        self._snapshot = run.snapshot

    def on_build_end(self, run: Run) -> None:
        """Take over the results of a finished build."""
        assert run.assembly is not None
        self._run = run
        self._snapshot = run.snapshot
        self._folder = Path(run.config.site_dir)
        self._site = run.assembly
        self._named = NamedPages(run.config, run.own_pages)
        self._outline = self._outline_of(self._site)
        # The generated files on disk, keyed by case-folded path, as a file system may ignore case.
        self._fresh = {path.casefold(): path for path in run.hand_over()}
        # The sitemaps start stale, because MkDocs may have written them without our pages.
        self._stale = {path: path for path in _SITEMAPS if run.is_alone}
        self._update_index()
        garbage.freeze_survivors()

    def show_anew(self) -> None:
        """Make the pages again, since something has changed that is no source, such as a member."""
        with self._lock:
            if not self._run.is_alone:
                rebuild(self.http_server)
                return
            self._mark_all_stale()
            self._server.reload_browsers()

    def _mark_all_stale(self) -> None:
        self._stale |= self._fresh
        self._fresh = {}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the lock and use the session's in-memory cache, from any server thread."""
        with self._lock, self._in_session():
            yield

    @contextmanager
    def _in_session(self) -> Iterator[None]:
        with cache.using(self._session.memory), console.speaking_of(self._session.member):
            yield

    def _outline_of(self, site: Assembly) -> object:
        """Return the facts about the site that MkDocs' output depends on.

        If they change, MkDocs must build again.
        """
        named = [pair for pair in site.names() if pair[0] in self._named]
        return site.outline(), site.catalog.own_pages, named

    def _on_change(self) -> None:
        """Update the site, by a full MkDocs build if necessary. The watcher holds the lock."""
        run = self._run
        needs_mkdocs = self._server.is_stuck or not run.is_alone
        if needs_mkdocs or may_include_notes(run.config, run.own_pages):
            self._rebuild()
            return
        try:
            with self._in_session():
                self._update()
        except Exception as error:
            # The old site may show text that is now private. A full build makes requests wait.
            is_expected = isinstance(error, LearnsiteError | OSError)
            console.log.error(describe(error), exc_info=not is_expected)
            self._rebuild()

    def _rebuild(self) -> None:
        self._snapshot.source.observations.refresh()  # or the same change would be found again
        rebuild(self.http_server)

    def _update(self) -> None:
        """Reload the catalog and mark the generated files stale, avoiding a build if possible."""
        started = time.monotonic()
        self._collector.catch_up()
        self._session.memory.prune()
        self._snapshot = Snapshot(self._snapshot.options, self._session.guard)
        self._snapshot.sync()
        self._site = self._snapshot.assemble(self._run.site_facts, self._run.settings)
        self._mark_all_stale()
        problems = list(self._site.catalog.problems)
        has_warnings = any(problem.severity != "info" for problem in problems)
        must_fail = self._run.config.strict and has_warnings  # only an MkDocs build can fail
        if must_fail or self._outline_of(self._site) != self._outline:
            self._rebuild()
            return
        self._snapshot.report(problems)
        seconds = time.monotonic() - started
        console.say(
            [f"Detected file changes; updated in {seconds:.2f} seconds. Reloading browsers"]
        )
        self._update_index()
        self._collector.schedule()
        self._server.reload_browsers()

    def _update_index(self) -> None:
        self._index.set_content(self._site, self._run.own_pages, self._run.identity)

    def _mark_index_stale(self) -> None:
        """Mark the files of a replaced search index as stale. The caller holds the lock."""
        for name in [name for name in self._fresh if self._is_index_file(name)]:
            self._stale[name] = self._fresh.pop(name)

    def _is_index_file(self, path: str) -> bool:
        return path.startswith(f"{search.FOLDER}/") and self._run.has_index

    def _delete_if_stale(self, path: str) -> None:
        """Delete the requested file if it is stale, so that it gets regenerated."""
        if self._is_index_file(path):
            self._index.on_search()
        with self._lock:
            for name in self._stale.keys() & {path.casefold(), f"{path}/index.html".casefold()}:
                retry_if_denied(
                    partial((self._folder / self._stale.pop(name)).unlink, missing_ok=True)
                )

    def _make(self, path: str) -> bool:
        """Write a generated file into the site. Return False if we do not generate this path."""
        with self._locked():
            # If a plugin needs every page, MkDocs has already written all but the search index.
            is_on_demand = self._run.is_alone or self._is_index_file(path)
            if self._server.is_stuck or not is_on_demand:
                return False
            # Another request may have made it, and may be reading it now.
            if path.casefold() in self._fresh and (self._folder / path).is_file():
                return True
            made = self._write(path)
            self._fresh |= {name.casefold(): name for name in made}
            return bool(made)

    def _write(self, path: str) -> tuple[str, ...]:
        """Write the output for a requested path, and return the paths of the files written."""
        if path in _SITEMAPS:
            self._run.late_pages.write_sitemap(self._site.whole().pages)
            return _SITEMAPS
        if self._is_index_file(path):
            output: Output | None = self._index.find(path)
        else:
            output = self._site.find(path) or self._site.find(f"{path}/index.html")
        if output is None:
            return ()
        if isinstance(output, StaticFile):
            write_tree(self._folder, [(output.file, output.make())])
        else:
            self._run.late_pages.write(output)
        return (output.file,)
