"""The search index in `serve`.

Pagefind starts from nothing each time, so after the first a new index is made only for someone who
searches. Until it is there, the last one answers, less what is no longer published.
"""

from __future__ import annotations

import json
import shutil
import tempfile
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import islice
from pathlib import Path

from mkdocs.structure.pages import Page

from learnsite.cache import Store
from learnsite.engine import console
from learnsite.engine.build import own_search
from learnsite.errors import LearnsiteError, describe
from learnsite.site import search
from learnsite.site.assemble import Assembly
from learnsite.site.page import Download
from learnsite.site.search import fragments
from learnsite.site.search.search_record import Record
from learnsite.site.search.side_files import SETTINGS

_QUIET_SECONDS = 1  # after an edit, since more may follow; or for the first page to be made
_RECORDS_AT_ONCE = 100  # between which requests get the lock


class _Content:
    """All that can be searched at one moment."""

    def __init__(self, site: Assembly, own_pages: list[Page], store: Store) -> None:
        self.site = site
        self.store = store
        self._own_pages = own_pages

    @cached_property
    def own_records(self) -> dict[str, Record]:
        return {record.name: record for record in own_search.records(self._own_pages)}

    def record(self, name: str) -> Record | None:
        return self.site.record(name) or self.own_records.get(name)


class LiveIndex:
    """It lies outside the site's folder, which each build of MkDocs' clears."""

    def __init__(
        self, working: Callable[[], AbstractContextManager[None]], on_replaced: Callable[[], None]
    ) -> None:
        """`working` takes the server's lock, under which `on_replaced` is called."""
        self._working = working
        self._on_replaced = on_replaced
        self._scratch = tempfile.TemporaryDirectory(prefix="learnsite-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name, search.FOLDER)
        self._renewing = threading.Lock()
        self._has_searched = False
        self._is_stale = True
        self._is_scheduled = False
        self._is_closed = False
        self._unfinished: search.Index | None = None

    def adopt(self, folder: Path) -> None:
        """Take over the index of the first build. If that has none, start on one."""
        if (folder / SETTINGS).exists():
            shutil.move(folder, self._folder)
            self._is_stale = False
        else:
            self._renew_after(_QUIET_SECONDS)

    def close(self) -> None:
        """Stop a new index that is being made, and remove the last."""
        self._is_closed = True
        if self._unfinished:
            self._unfinished.stop()
        self._scratch.cleanup()

    def follow(self, site: Assembly, own_pages: list[Page], store: Store) -> None:
        """Take note of a change. This is called under the lock."""
        self._content = _Content(site, own_pages, store)
        self._is_stale = True
        self._is_scheduled = False
        if self._has_searched:
            self._renew_after(_QUIET_SECONDS)

    def notice_search(self) -> None:
        """Start on a new index if one is due. Wait for it only if there is no other."""
        self._has_searched = True
        if not self._folder.exists():
            self._renew(unless_there_is_one=True)
        elif self._is_stale and not self._is_scheduled:
            self._is_scheduled = True
            self._renew_after(0)

    def find(self, path: str) -> Download | None:
        """Return a file of the index by its path in the site. This is called under the lock."""
        file = self._folder.parent / path
        if not file.is_file():
            return None
        data = file.read_bytes()
        if self._is_stale and file.suffix == fragments.SUFFIX:
            data = fragments.still_published(data, self._content.record)
        elif self._is_stale and file.name == SETTINGS:
            data = json.dumps(json.loads(data) | {"isStale": True}).encode()
        return Download(path, lambda: data)

    def _renew_after(self, seconds: float) -> None:
        timer = threading.Timer(seconds, self._renew)
        timer.daemon = True
        timer.start()

    def _renew(self, *, unless_there_is_one: bool = False) -> None:
        with self._renewing:
            if unless_there_is_one and self._folder.exists():  # it came while we waited
                return
            content = self._content
            ours = self._records_of(content)
            if ours is None:
                return
            new = self._folder.with_name("new")
            try:
                self._make(ours, content, new)
            except (LearnsiteError, OSError) as error:
                if not self._is_closed:
                    console.log.error(describe(error))
                shutil.rmtree(new, ignore_errors=True)
            self._replace(new, content)

    def _make(self, ours: list[Record], content: _Content, folder: Path) -> None:
        self._unfinished = search.Index(ours, content.store)
        try:
            if not self._is_closed:
                finish = self._unfinished.write(list(content.own_records.values()), folder)
                finish()
        finally:
            self._unfinished = None

    def _records_of(self, content: _Content) -> list[Record] | None:
        """Return the entries' records, or None if they are not needed after all."""
        records: list[Record] = []
        remaining = content.site.records()
        while True:
            with self._working():
                if self._is_closed or content is not self._content or not self._is_stale:
                    return None
                some = list(islice(remaining, _RECORDS_AT_ONCE))
            if not some:
                return records
            records += some

    def _replace(self, new: Path, content: _Content) -> None:
        """Put the new index in place. If it failed there is none, and a search tries again."""
        old = self._folder.with_name("old")
        with self._working():
            if self._folder.exists():
                self._folder.rename(old)
            if new.exists():
                new.rename(self._folder)
                self._is_stale = content is not self._content
            self._on_replaced()
        shutil.rmtree(old, ignore_errors=True)  # which takes too long to hold the lock for
