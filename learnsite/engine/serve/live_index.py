"""Keeps the search index up to date in `serve`.

Pagefind can only build from scratch, so the index is rebuilt only once someone has searched.
Until the new index is ready, the old one is served, without text that is no longer published.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import islice
from pathlib import Path

from mkdocs.structure.pages import Page

from learnsite.engine import console
from learnsite.engine.build import own_search
from learnsite.errors import LearnsiteError, describe
from learnsite.site import search
from learnsite.site.assemble import Assembly
from learnsite.site.page import StaticFile
from learnsite.site.search import stale_fragments
from learnsite.site.search.search_record import Record
from learnsite.site.search.side_files import SETTINGS

# The wait before indexing: more edits may follow, or the first page may still be rendering.
_DELAY_SECONDS = 1
_BATCH_SIZE = 100  # the lock is released between batches, so that requests can run
_CORES = threading.Semaphore(os.cpu_count() or 1)  # each member of a hub has an index to build


class _Content:
    """A snapshot of everything searchable: the entries and the user's own pages."""

    def __init__(self, site: Assembly, own_pages: list[Page], identity: search.Identity) -> None:
        self.site = site
        self.identity = identity
        self._own_pages = own_pages

    @cached_property
    def own_records(self) -> dict[str, Record]:
        return {record.name: record for record in own_search.records(self._own_pages)}

    def record(self, name: str) -> Record | None:
        return self.site.record(name) or self.own_records.get(name)


class LiveIndex:
    """The server's search index, which is rebuilt in the background.

    It is stored in a temporary folder, because each MkDocs build clears the site folder.
    """

    def __init__(
        self, locked: Callable[[], AbstractContextManager[None]], on_replaced: Callable[[], None]
    ) -> None:
        """`locked` takes the server's lock. `on_replaced` is called with that lock held."""
        self._locked = locked
        self._on_replaced = on_replaced
        self._scratch = tempfile.TemporaryDirectory(prefix="learnsite-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name, search.FOLDER)
        self._rebuild_lock = threading.Lock()
        self._has_searched = False
        self._is_stale = True
        self._is_scheduled = False
        self._is_closed = False
        self._in_progress: search.Index | None = None

    def adopt(self, folder: Path) -> None:
        """Take over the first build's index. If that build made no index, schedule one."""
        if (folder / SETTINGS).exists():
            shutil.move(folder, self._folder)
            self._is_stale = False
        else:
            self._rebuild_after(_DELAY_SECONDS)

    def close(self) -> None:
        """Stop any rebuild in progress, and delete the index."""
        self._is_closed = True
        if self._in_progress:
            self._in_progress.stop()
        self._scratch.cleanup()

    def set_content(self, site: Assembly, own_pages: list[Page], identity: search.Identity) -> None:
        """Record the site's new content, and mark the index stale. The caller holds the lock."""
        self._content = _Content(site, own_pages, identity)
        self._is_stale = True
        self._is_scheduled = False
        if self._has_searched:
            self._rebuild_after(_DELAY_SECONDS)

    def on_search(self) -> None:
        """Start a rebuild if the index is stale. Block only if there is no index at all."""
        self._has_searched = True
        if not self._folder.exists():
            self._rebuild(only_if_missing=True)
        elif self._is_stale and not self._is_scheduled:
            self._is_scheduled = True
            self._rebuild_after(0)

    def find(self, path: str) -> StaticFile | None:
        """Return a file of the index by its path in the site. The caller holds the lock."""
        file = self._folder.parent / path
        if not file.is_file():
            return None
        data = file.read_bytes()
        if self._is_stale and file.suffix == stale_fragments.SUFFIX:
            data = stale_fragments.still_published(data, self._content.record)
        elif self._is_stale and file.name == SETTINGS:
            data = json.dumps(json.loads(data) | {"isStale": True}).encode()
        return StaticFile(path, lambda: data)

    def _rebuild_after(self, seconds: float) -> None:
        timer = threading.Timer(seconds, self._rebuild)
        timer.daemon = True
        timer.start()

    def _rebuild(self, *, only_if_missing: bool = False) -> None:
        with self._rebuild_lock:
            if only_if_missing and self._folder.exists():  # another thread built it meanwhile
                return
            content = self._content
            entry_records = self._records_of(content)
            if entry_records is None:
                return
            new = self._folder.with_name("new")
            try:
                with _CORES:
                    self._build_index(entry_records, content, new)
            except (LearnsiteError, OSError) as error:
                if not self._is_closed:
                    console.log.error(describe(error))
                shutil.rmtree(new, ignore_errors=True)
            self._replace(new, content)

    def _build_index(self, entry_records: list[Record], content: _Content, folder: Path) -> None:
        self._in_progress = search.Index(entry_records, content.identity)
        try:
            if not self._is_closed:
                finish = self._in_progress.write(list(content.own_records.values()), folder)
                finish()
        finally:
            self._in_progress = None

    def _records_of(self, content: _Content) -> list[Record] | None:
        """Return the entries' records, or None if this rebuild is no longer needed."""
        records: list[Record] = []
        remaining = content.site.records()
        while True:
            with self._locked():
                if self._is_closed or content is not self._content or not self._is_stale:
                    return None
                batch = list(islice(remaining, _BATCH_SIZE))
            if not batch:
                return records
            records += batch

    def _replace(self, new: Path, content: _Content) -> None:
        """Replace the old index with the new one.

        If the rebuild failed, this leaves no index, and the next search tries again.
        """
        old = self._folder.with_name("old")
        with self._locked():
            if self._folder.exists():
                self._folder.rename(old)
            if new.exists():
                new.rename(self._folder)
                self._is_stale = content is not self._content
            self._on_replaced()
        shutil.rmtree(old, ignore_errors=True)  # too slow to do while holding the lock
