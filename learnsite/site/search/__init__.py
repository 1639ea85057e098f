"""Builds and caches the Pagefind search index.

The index is built from records, not from pages, so that a single bullet can be a search result.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from learnsite.cache import Store, StoreEntry
from learnsite.edits.writes import write_tree
from learnsite.site.search.pagefind import Pagefind
from learnsite.site.search.search_record import Record
from learnsite.site.search.side_files import SideFiles

FOLDER = "pagefind"

_CACHE_NAME = "search"


class Index:
    """One build of the search index.

    Pagefind cannot update an index, so the last one is cached and reused if no record has changed.
    """

    def __init__(self, records: Iterable[Record], store: Store) -> None:
        """Start indexing the entries' records right away, since they are most of the work."""
        self._store = store
        self._pagefind: Pagefind | None = None
        self._side_files = SideFiles()
        # With no cached index to compare against, stream the records to Pagefind as they are made.
        is_first = not store.has(_CACHE_NAME)
        records = self._send(records) if is_first else list(records)
        self._digest = _digest(records)
        self._is_empty = not records
        self._cached = None if is_first else store.fetch(_CACHE_NAME, self._digest)
        self._unsent = records if self._cached else []
        if not (is_first or self._cached):
            self._send(records)

    def write(self, extra: list[Record], folder: Path) -> Callable[[], None]:
        """Add the extra records, and start writing the index to the folder.

        Return a function that waits for the write and completes it. The caller must call it.
        """
        extra_digest = _digest(extra)
        if self._cached and self._cached.facts["more"] == extra_digest:
            write_tree(folder, _cached_files(self._cached))
            self._unsent = []
            self._cached = None
            return lambda: None
        if self._is_empty and not extra:  # Pagefind refuses to build an empty index
            extra = [Record.of("index.html", "Overview", "", "Page")]
        self._send([*self._unsent, *extra])
        self._unsent = []
        pagefind = self._ensure_pagefind()
        pagefind.write(folder)

        def finish() -> None:
            pagefind.wait()
            # Remove Pagefind's user interface, since the site has its own.
            for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):
                for unused in folder.glob(pattern):
                    unused.unlink()
            self._side_files.write(folder)
            files = _files_in(folder)
            sizes = {name: len(content) for name, content in files.items()}
            facts = {"more": extra_digest, "sizes": sizes}
            self._store.put(_CACHE_NAME, self._digest, facts, files.values())

        return finish

    def _ensure_pagefind(self) -> Pagefind:
        self._pagefind = self._pagefind or Pagefind()
        return self._pagefind

    def _send(self, records: Iterable[Record]) -> list[Record]:
        """Give the records to Pagefind, and return them."""
        sent = []
        for record in records:
            self._ensure_pagefind().add(record.name, record.document.decode())
            sent.append(record)
        # A second loop, so that this work never keeps Pagefind waiting for the next record.
        for record in sent:
            self._side_files.add(record)
        return sent

    def stop(self) -> None:
        """Kill Pagefind, so that a wait for the index fails at once. Any thread may call this."""
        if self._pagefind:
            self._pagefind.stop()

    def close(self) -> None:
        if self._pagefind:
            self._pagefind.close()


def _digest(records: list[Record]) -> str:
    digest = hashlib.sha256()
    for name, document in records:
        digest.update(b"%b\0%b\0" % (name.encode(errors="replace"), document))
    return digest.hexdigest()


def _files_in(folder: Path) -> dict[str, bytes]:
    """Return the content of each file in an index folder, by relative path."""
    files = {}
    for parent, _, names in os.walk(folder):
        below = Path(parent).relative_to(folder).as_posix()
        for name in names:
            with open(f"{parent}/{name}", "rb", buffering=0) as stream:  # noqa: PTH123
                files[f"{below}/{name}"] = stream.read()
    return files


def _cached_files(cached: StoreEntry) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file of a cached index."""
    start = 0
    for name, size in cached.facts["sizes"].items():
        yield name, bytes(cached.data[start : start + size])
        start += size
