"""Builds and caches the Pagefind search index.

The index is built from records, not from pages, so that a single bullet can be a search result.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import Content, NamedValue
from learnsite.edits.writes import write_tree
from learnsite.site.search.pagefind import Pagefind
from learnsite.site.search.search_record import Record
from learnsite.site.search.side_files import SideFiles
from learnsite.text.paths import is_inside

FOLDER = "pagefind"

_CACHE_NAME = "pagefind"


class Identity(NamedTuple):
    """What tells a site's index from those of other sites, and is the same in any clone."""

    site_name: str
    origin: str  # the name of a hub's member, or the repository's address, or ""


class Index:
    """One build of the search index.

    Pagefind cannot update an index, so the last one is cached and reused if no record has changed.
    """

    def __init__(self, records: Iterable[Record], identity: Identity) -> None:
        """Start indexing the entries' records right away, since they are most of the work."""
        self._origin = identity.origin
        self._last = NamedValue(_CACHE_NAME, *identity)
        self._digest = hashlib.sha256()
        self._side_files = SideFiles()
        self._pagefind = Pagefind()
        try:
            self._is_empty = not self._send(records)
        except BaseException:
            self.close()
            raise

    def write(self, extra: list[Record], folder: Path) -> Callable[[], None]:
        """Add the extra records, and start writing the index to the folder.

        Return a function that waits for the write and completes it. The caller must call it.
        """
        if self._is_empty and not extra:  # Pagefind refuses to build an empty index
            extra = [Record.of("index.html", "Overview", "", "Page")]
        self._send(extra)
        digest = self._digest.hexdigest()
        last = self._last.fetch(digest)
        if last and all(map(is_inside, last.facts["sizes"])):
            self.close()
            write_tree(folder, _cached_files(last))
            return lambda: None
        self._pagefind.write(folder)

        def finish() -> None:
            self._pagefind.wait()
            # Remove Pagefind's user interface, since the site has its own.
            for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):
                for unused in folder.glob(pattern):
                    unused.unlink()
            self._side_files.write(folder)
            files = _files_in(folder)
            sizes = {name: len(content) for name, content in files.items()}
            self._last.put({"sizes": sizes}, files.values(), inputs=digest)

        return finish

    def _send(self, records: Iterable[Record]) -> list[Record]:
        """Give the records to Pagefind, and return them."""
        sent = []
        for record in records:
            self._pagefind.add(record.name, record.from_origin(self._origin).document.decode())
            sent.append(record)
        # A second loop, so that this work never keeps Pagefind waiting for the next record.
        for record in sent:
            self._side_files.add(record)
            self._digest.update(
                b"%b\0%b\0" % (record.name.encode(errors="replace"), record.document)
            )
        return sent

    def stop(self) -> None:
        """Kill Pagefind, so that a wait for the index fails at once. Any thread may call this."""
        self._pagefind.stop()

    def close(self) -> None:
        self._pagefind.close()


def _files_in(folder: Path) -> dict[str, bytes]:
    """Return the content of each file in an index folder, by relative path."""
    files = {}
    for parent, _, names in os.walk(folder):
        below = Path(parent).relative_to(folder).as_posix()
        for name in names:
            with open(f"{parent}/{name}", "rb", buffering=0) as stream:  # noqa: PTH123
                files[f"{below}/{name}"] = stream.read()
    return files


def _cached_files(cached: Content) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file of a cached index."""
    start = 0
    for name, size in cached.facts["sizes"].items():
        yield name, bytes(cached.data[start : start + size])
        start += size
