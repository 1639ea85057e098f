"""The record of what the hook has told each agent."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from learnsite.cache import store

_KEPT_SECONDS = 7 * 86_400
_WAIT_SECONDS = 2
_TABLE = "CREATE TABLE IF NOT EXISTS told (agent, thing, time, PRIMARY KEY (agent, thing))"


class HookHistory:
    """The keys of the results that one agent has been shown. Use it in a `with` block.

    The block holds a database lock, so concurrent hooks take turns. If the database is unusable,
    the history starts empty: repeating a note is better than omitting it.
    """

    def __init__(self, folder: Path, agent: str) -> None:
        self._file = store.folder() / "told.sqlite"
        self._agent = ascii((str(folder), agent))

    def __enter__(self) -> HookHistory:
        for _ in range(2):  # the second try starts from a new file
            try:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                return self._open(self._file)
            except (OSError, sqlite3.Error):
                with suppress(OSError):
                    self._file.unlink()
        return self._open(":memory:")

    def _open(self, file: Path | str) -> HookHistory:
        self._database = sqlite3.connect(file, timeout=_WAIT_SECONDS)
        try:
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute("BEGIN IMMEDIATE")
            self._database.execute(_TABLE)
            self._database.execute(
                "DELETE FROM told WHERE time < ?", (time.time() - _KEPT_SECONDS,)
            )
            rows = self._database.execute("SELECT thing FROM told WHERE agent = ?", (self._agent,))
            self._keys = {key for (key,) in rows}
        except sqlite3.Error:
            self._database.close()
            raise
        return self

    def __contains__(self, key: str) -> bool:
        return key in self._keys

    def add(self, keys: Iterable[str]) -> None:
        rows = [(self._agent, key, time.time()) for key in keys]
        with suppress(sqlite3.Error):  # such as on a full disk
            self._database.executemany("INSERT OR IGNORE INTO told VALUES (?, ?, ?)", rows)

    def forget(self) -> None:
        self._database.execute("DELETE FROM told WHERE agent = ?", (self._agent,))

    def __exit__(self, *error: object) -> None:
        with closing(self._database), suppress(sqlite3.Error):
            self._database.commit()
