"""The one store on disk: an SQLite table of bytes by key, which all repositories share.

SQLite makes it safe for parallel commands, and against a kill. No failure here is an error, since
a missing result only costs time.
"""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

Bytes = bytes | memoryview

MAX_BYTES = 2**30

_FILE_NAME = "store.sqlite"
_SETUP = """
    PRAGMA page_size = 16384;
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, used INT, checksum INT, value BLOB);
    CREATE INDEX IF NOT EXISTS by_use ON results (used);
    PRAGMA user_version = 1;
"""
# SQLite's message may quote a damaged file's bytes, and Python then fails to decode it.
_FAILURES = (OSError, OverflowError, UnicodeDecodeError, sqlite3.Error)
# These say nothing against the file itself.
_PASSING = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "TOOBIG", "NOMEM", "READONLY_")
_WAIT_SECONDS = 2  # for another command's write
_BATCH_BYTES = 2**21  # new results are written once there are this many
_DAY = 86_400
_MAX_UNUSED_DAYS = 30
_DAYS_BETWEEN_MARKS = 3  # a result is marked as used only this often, to spare writes


def folder() -> Path:
    """Return learnsite's folder in the user's cache."""
    from platformdirs import user_cache_path

    return user_cache_path("learnsite")


class Store:
    """A connection to the store. It opens when first used, and again after `close`.

    Only one thread may use it at a time.
    """

    def __init__(self) -> None:
        self._database: sqlite3.Connection | None = None
        self._has_failed = False
        self._today = 0
        self._new: dict[bytes, Sequence[Bytes]] = {}
        self._new_bytes = 0
        self._used: list[bytes] = []

    def get(self, key: bytes) -> bytes | None:
        """Return the value for a key, or None if it is missing or damaged."""
        if key in self._new:
            return b"".join(self._new[key])
        row = self._row("SELECT used, checksum, value FROM results WHERE key = ?", key)
        if row is None:
            return None
        used, checksum, value = row
        if not (isinstance(value, bytes) and isinstance(used, int)):
            return None
        if used <= self._today - _DAYS_BETWEEN_MARKS:
            self._used.append(key)
        return value if checksum == _checksum(key, [value]) else None

    def has(self, key: bytes) -> bool:
        return key in self._new or bool(self._row("SELECT 1 FROM results WHERE key = ?", key))

    def put(self, key: bytes, *parts: Bytes) -> None:
        """Keep a value, in place of any earlier one. It is on disk after `close` at the latest.

        A large value may be given in parts, to spare a copy.
        """
        self._new[key] = parts
        self._new_bytes += sum(map(len, parts))
        if self._new_bytes >= _BATCH_BYTES:
            self._write()

    def close(self) -> None:
        self._write()
        self._disconnect()
        self._has_failed = False

    def _row(self, query: str, key: bytes) -> tuple[object, ...] | None:
        try:
            database = self._database or self._connect()
            if database and not database.in_transaction:
                database.execute("BEGIN")  # or each of many reads would take a lock of its own
            return database.execute(query, (key,)).fetchone() if database else None
        except _FAILURES as error:
            self._give_up(error)
            return None

    def _connect(self) -> sqlite3.Connection | None:
        if self._has_failed:
            return None
        self._today = int(time.time() // _DAY)
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        self._database = database = sqlite3.connect(
            folder() / _FILE_NAME, _WAIT_SECONDS, check_same_thread=False
        )
        database.execute("PRAGMA synchronous = OFF")  # the checksums show what a power cut damaged
        if database.execute("PRAGMA user_version").fetchone() == (0,):
            database.executescript(_SETUP)
        return database

    def _write(self) -> None:
        new, used = self._new, self._used
        self._new, self._new_bytes, self._used = {}, 0, []
        if not (new or used):
            return
        try:
            if database := self._database or self._connect():
                marks = ((self._today, key) for key in used)
                database.commit()  # a reader cannot write if another command has written since
                with database:
                    for key, parts in new.items():
                        _replace(database, key, parts, self._today)
                    database.executemany("UPDATE results SET used = ? WHERE key = ?", marks)
                    _evict(database, self._today)
        except _FAILURES as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        """Go on without the store. Remove it if it is damaged, so the next command starts anew."""
        self._disconnect()
        self._has_failed = True
        name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if not (isinstance(error, OSError | OverflowError) or name.startswith(_PASSING)):
            for file in folder().glob(f"{_FILE_NAME}*"):
                with suppress(OSError):
                    file.unlink()

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None


def _checksum(key: bytes, parts: Sequence[Bytes]) -> int:
    checksum = zlib.crc32(key)
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum


def _replace(database: sqlite3.Connection, key: bytes, parts: Sequence[Bytes], today: int) -> None:
    row = (key, today, _checksum(key, parts))
    if len(parts) == 1:
        database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", (*row, *parts))
        return
    size = sum(map(len, parts))
    added = database.execute("REPLACE INTO results VALUES (?, ?, ?, zeroblob(?))", (*row, size))
    with database.blobopen("results", "value", added.lastrowid or 0) as blob:
        for part in parts:
            blob.write(part)


def _evict(database: sqlite3.Connection, today: int) -> None:
    """Remove what was not used for a month. If the store is full, remove the least used too."""
    database.execute("DELETE FROM results WHERE used < ?", (today - _MAX_UNUSED_DAYS,))
    pages, free_pages, page_size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    size = (pages - free_pages) * page_size
    if size > MAX_BYTES and (
        rows := database.execute("SELECT count(*) FROM results").fetchone()[0]
    ):
        oldest = "SELECT rowid FROM results ORDER BY used, rowid LIMIT ?"
        database.execute(f"DELETE FROM results WHERE rowid IN ({oldest})", (rows // 4 + 1,))
        _evict(database, today)
