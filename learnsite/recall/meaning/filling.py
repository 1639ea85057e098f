"""Bringing a repository's vectors up to date.

The store also keeps each piece's vector by its text. So an edit embeds only the pieces that it
changed, another clone embeds nothing, and an interrupted run goes on where it stopped.
"""

from __future__ import annotations

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from learnsite import progress
from learnsite.cache import Content, Store
from learnsite.cache.store import folder as store_folder
from learnsite.errors import LearnsiteError
from learnsite.recall.meaning import (
    RUN_INDEX,
    MeaningUnavailable,
    kept,
    model,
    model_files,
    pieces,
    vectors,
)
from learnsite.recall.meaning.model_files import ModelFiles
from learnsite.recall.meaning.vectors import Rows, Vectors

_MOST_FOR_A_SEARCH = 150  # pieces, which take about a second
_BATCH = 64
_ENTRY = "SELECT title, summary, about, body FROM entries WHERE rowid = ?"


class _Filled(NamedTuple):
    vectors: Vectors
    embedded: int  # how many entries had a piece that was not in the store


class Filler:
    """Makes the vectors for the entries of one search index."""

    def __init__(self, database: sqlite3.Connection, folder: Path, model_name: str) -> None:
        self._database = database
        self._place = kept.vectors_of(folder)
        self._model_name = model_name
        self._entries = {digest: entry for entry, digest in vectors.digests(database).items()}

    def fill(self, root: Path) -> int:
        """Make all that are missing, and return for how many entries the model ran.

        The model is downloaded if need be.
        """
        files = model_files.find(self._model_name, root)
        model.load(files)
        stored = self._place.fetch(self._model_name)
        earlier = Vectors(stored) if stored else None
        if earlier and earlier.files.digest != files.digest:
            earlier = None
        embedded = self._update(files, earlier, most=None).embedded
        if self._place.fetch(self._model_name) is None:
            raise LearnsiteError(f"The vectors could not be stored in {store_folder()}.")
        return embedded

    def catch_up(self, stored: Content) -> Vectors:
        """Make those that are missing, if that is quick enough for someone who waits."""
        earlier = Vectors(stored)
        model.load(earlier.files)
        if all(digest in earlier for digest in self._entries):
            return earlier
        return self._update(earlier.files, earlier, _MOST_FOR_A_SEARCH).vectors

    def _update(self, files: ModelFiles, earlier: Vectors | None, most: int | None) -> _Filled:
        rows = {one: earlier.rows_of(one) for one in self._entries if earlier and one in earlier}
        changed = [digest for digest in self._entries if digest not in rows]
        with closing(_PieceStore(files)) as store:
            cut: dict[str, list[pieces.Piece]] = {}
            missing: dict[str, None] = {}
            embedded = 0
            for digest in progress.counting("Reading notes", changed, len(changed)):
                entry = self._database.execute(_ENTRY, (self._entries[digest],)).fetchone()
                cut[digest] = list(pieces.of(entry))
                new = store.lacking(piece.text for piece in cut[digest])
                missing |= dict.fromkeys(new)
                embedded += bool(new)
                if most is not None and len(missing) > most:
                    raise MeaningUnavailable(f"Too much has changed to keep up. {RUN_INDEX}")
            store.embed([*missing, *store.lacking(vectors.PROBES)])
            rows |= {digest: store.rows(some) for digest, some in cut.items()}
            content = Vectors.pack(files, rows, list(map(store.vector, vectors.PROBES)))
        self._place.put(content.facts, [content.data], self._model_name)
        return _Filled(Vectors(content), embedded)


class _PieceStore:
    """One model's vectors in the store, by their texts."""

    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        self._store = Store()

    def lacking(self, texts: Iterable[str]) -> list[str]:
        return [text for text in texts if not self._store.has(self._key(text))]

    def embed(self, texts: list[str]) -> None:
        embed = model.load(self._files).embed
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for start in range(0, len(texts), _BATCH):  # so that Ctrl+C waits for one batch only
                batch = texts[start : start + _BATCH]
                for text, vector in zip(batch, pool.map(embed, batch), strict=True):
                    self._store.put(self._key(text), vector)
                    progress.step("Embedding passages", len(texts), as_bar=True)

    def vector(self, text: str) -> bytes:
        return self._store.get(self._key(text)) or model.load(self._files).embed(text)

    def rows(self, some: list[pieces.Piece]) -> Rows:
        found = [np.frombuffer(self.vector(piece.text), np.int8) for piece in some]
        rows = [(piece.start, piece.end, vector) for piece, vector in zip(some, found, strict=True)]
        return np.array(rows, vectors.row_type(len(found[0])))

    def close(self) -> None:
        self._store.close()
        progress.end()

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._files.digest}{text}".encode()).digest()
