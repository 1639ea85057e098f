"""The Pagefind index.

It is built from records, not from pages, so that one bullet is a result of its own.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from learnsite.cache import Kept, Store
from learnsite.edits.writes import write_tree
from learnsite.site.search.pagefind import Pagefind
from learnsite.site.search.search_record import Record
from learnsite.site.search.side_files import Companions

FOLDER = "pagefind"

_KEPT_AS = "search"


class Index:
    """Pagefind cannot update an index. So the last is kept, and used again for the same records."""

    def __init__(self, records: Iterable[Record], store: Store) -> None:
        """Start at once on our own records, which are most of the work."""
        self._store = store
        self._pagefind: Pagefind | None = None
        self._companions = Companions()
        # With no last index to compare them with, Pagefind can have each as soon as it is made.
        is_first = not store.has(_KEPT_AS)
        records = self._send(records) if is_first else list(records)
        self._digest = _digest(records)
        self._is_empty = not records
        self._kept = None if is_first else store.fetch(_KEPT_AS, self._digest)
        self._unsent = records if self._kept else []
        if not (is_first or self._kept):
            self._send(records)

    def write(self, more: list[Record], folder: Path) -> Callable[[], None]:
        """Add more records and start writing. Return what waits for that, which must be called."""
        more_digest = _digest(more)
        if self._kept and self._kept.facts["more"] == more_digest:
            write_tree(folder, _kept_files(self._kept))
            self._unsent = []
            self._kept = None
            return lambda: None
        if self._is_empty and not more:  # it refuses to build an empty index
            more = [Record.of("index.html", "Overview", "", "Page")]
        self._send([*self._unsent, *more])
        self._unsent = []
        pagefind = self._started()
        pagefind.write(folder)

        def finish() -> None:
            pagefind.wait()
            for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):  # we bring our own
                for unused in folder.glob(pattern):
                    unused.unlink()
            self._companions.write(folder)
            files = _files_in(folder)
            sizes = {name: len(content) for name, content in files.items()}
            facts = {"more": more_digest, "sizes": sizes}
            self._store.put(_KEPT_AS, self._digest, facts, files.values())

        return finish

    def _started(self) -> Pagefind:
        self._pagefind = self._pagefind or Pagefind()
        return self._pagefind

    def _send(self, records: Iterable[Record]) -> list[Record]:
        """Give the records to Pagefind, and return them."""
        sent = []
        for record in records:
            self._started().add(record.name, record.document.decode())
            sent.append(record)
        for record in sent:  # only now, so that Pagefind never waits for this
            self._companions.add(record)
        return sent

    def stop(self) -> None:
        """Make what waits for the index fail at once. Any thread may call this."""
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
    """Return the content of each file of an index, by its path there."""
    files = {}
    for parent, _, names in os.walk(folder):
        below = Path(parent).relative_to(folder).as_posix()
        for name in names:
            with open(f"{parent}/{name}", "rb", buffering=0) as stream:  # noqa: PTH123
                files[f"{below}/{name}"] = stream.read()
    return files


def _kept_files(kept: Kept) -> Iterator[tuple[str, bytes]]:
    start = 0
    for name, size in kept.facts["sizes"].items():
        yield name, bytes(kept.data[start : start + size])
        start += size
