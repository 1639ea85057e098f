"""A source that serves texts from memory, so that the usual readers can read old file versions."""

from __future__ import annotations

import io
from collections.abc import Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from pathlib import Path
from typing import IO

from learnsite.model.history import Commit
from learnsite.model.problem import Refusal
from learnsite.source.files import FILE, FOLDER, Files
from learnsite.source.git.history import Log
from learnsite.source.protocol import Item, Source


class Overlay(Files):
    """A `Source` that lays `texts`, keyed by path, over the files of another source.

    With `alone`, it contains only those texts.
    """

    def __init__(self, source: Source, texts: Mapping[str, str], *, alone: bool = False) -> None:
        super().__init__(source.root)
        self.git = source.git
        self.ignores = source.ignores
        self.objects = source.objects
        self.today = source.today
        self._source = source
        self._below = None if alone else source
        self._texts = texts
        self._items: dict[str, dict[str, Item]] = {}
        for path in texts:
            item = FILE
            while path:
                path, _, name = path.rpartition("/")
                self._items.setdefault(path, {})[name] = item
                item = FOLDER

    def is_tracked(self, path: str) -> bool:
        return path in self._texts or self._source.is_tracked(path)

    def version(self, path: str) -> Hashable:
        return self._texts[path] if path in self._texts else self._fallback().version(path)

    def size(self, path: str) -> int:
        return len(self._texts[path]) if path in self._texts else self._fallback().size(path)

    def open(self, path: str) -> IO[bytes]:
        if path in self._texts:
            return io.BytesIO(self._texts[path].encode())
        return self._fallback().open(path)

    def text(self, path: str) -> str:
        return self._texts[path] if path in self._texts else self._fallback().text(path)

    def read_outside(self, file: Path) -> bytes | None:
        return self._source.read_outside(file)

    @property
    def log(self) -> Log:
        return self._source.log

    def commits_of(self, path: str) -> Sequence[Commit]:
        return ()

    @property
    def uncommitted(self) -> AbstractSet[str]:
        return frozenset()

    def skim(self, folder: str) -> Mapping[str, Item]:
        return self._with_overlaid(folder, self._below.skim(folder) if self._below else {})

    def _list(self, folder: str) -> Mapping[str, Item]:
        return self._with_overlaid(folder, self._below.listing(folder) if self._below else {})

    def _with_overlaid(self, folder: str, items: Mapping[str, Item]) -> Mapping[str, Item]:
        overlaid = self._items.get(folder)
        return dict(sorted({**overlaid, **items}.items())) if overlaid else items

    def _link_target(self, link: str) -> str | None:
        return self._source.real(link)

    def _fallback(self) -> Source:
        """Return the underlying source, for a file that is not in `texts`, or raise Refusal."""
        if self._below is None:
            raise Refusal("unreadable", "The file is not there.", "Restore it.")
        return self._below
