"""Caching: `cached` keeps function results in memory, and `Store` keeps whole results on disk.

Both are keyed by content, or by a file stamp that changes with the content. So entries are never
invalidated: they fall out of use, and are then pruned.

The edit hook imports this module, so it must stay quick to import.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

# Starts `function(argument)` in a worker, and returns a callable that waits for the result.
Runner = Callable[[Callable[[Any], Any], Any], Callable[[], Any]]

GC_THRESHOLDS = (100_000, 20, 100)  # a load keeps millions of objects, and makes almost no cycles

_ABSENT = object()
_CHECKSUM_BYTES = 4
_SETTINGS_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "ROTA_CONFIG_DIR", "GIT_CONFIG_GLOBAL")
_MAX_UNUSED_SECONDS = 30 * 86_400


class _Results:
    """The results of one function, by their arguments."""

    __slots__ = ("earlier", "pending", "recent")

    def __init__(self) -> None:
        self.recent: dict[Hashable, Any] = {}  # used since the last pruning
        self.earlier: dict[Hashable, Any] = {}  # not used since the last pruning
        self.pending: dict[Hashable, Callable[[], Any]] = {}  # started by `prefetch`


class Memory:
    """The results of `cached` functions. A command, a build or a server owns one."""

    def __init__(self) -> None:
        self.runner: Runner | None = None  # for `prefetch`
        self.results: dict[object, _Results] = defaultdict(_Results)

    def prune(self) -> None:
        """Drop the results that were not used since the last pruning.

        A function that was not called at all in that time keeps its results.
        """
        for results in self.results.values():
            results.pending.clear()
            if results.recent:
                results.earlier = results.recent
                results.recent = {}


_current_memory: ContextVar[Memory | None] = ContextVar("learnsite's memory", default=None)


@contextmanager
def using(memory: Memory | None) -> Iterator[None]:
    """Make `cached` functions store their results in this memory, in the current thread."""
    token = _current_memory.set(memory)
    try:
        yield
    finally:
        _current_memory.reset(token)


def cached(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Memoize a function in the Memory set by `using`. Without one, nothing is cached.

    The result must depend only on the arguments, and callers must not modify it.
    """

    @wraps(function)
    def look_up(*arguments: *Arguments) -> Result:
        memory = _current_memory.get()
        if memory is None:
            return function(*arguments)
        results = memory.results[look_up]
        result: Any = results.recent.get(arguments, _ABSENT)
        if result is _ABSENT:
            result = results.earlier.pop(arguments, _ABSENT)
            if result is _ABSENT:
                wait = results.pending.pop(arguments, None)
                result = wait() if wait else function(*arguments)
            results.recent[arguments] = result
        return result  # type: ignore[no-any-return]

    return look_up


def prefetch(function: Callable[[Any], Any], argument: Hashable) -> None:
    """Start computing a `cached` function's result in a worker, if the Memory has a runner."""
    memory = _current_memory.get()
    if memory is None or memory.runner is None:
        return
    results = memory.results[function]
    key = (argument,)
    if not (key in results.recent or key in results.earlier or key in results.pending):
        results.pending[key] = memory.runner(function, argument)


class StoreEntry(NamedTuple):
    """One entry read from the Store."""

    facts: dict[str, Any]  # plain JSON
    data: memoryview


class Store:
    """The on-disk cache of one repository, in the user's cache folder.

    I/O errors are ignored, since a cache miss only costs time.
    """

    def __init__(self, root: Path, *, across_versions: bool = False) -> None:
        """Open the store of the repository at `root`.

        With `across_versions`, entries are shared with other versions and installations of
        learnsite.
        """
        from platformdirs import user_cache_path

        name = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        self.folder = user_cache_path("learnsite") / name
        self._versions: object = "any" if across_versions else None

    def has(self, name: str) -> bool:
        """Return whether an entry with this name exists, whatever its inputs."""
        return os.path.exists(self.folder / name)  # noqa: PTH110 (Path raises PermissionError)

    def fetch(self, name: str, inputs: object) -> StoreEntry | None:
        """Return the entry stored for these inputs and versions, or None if missing or corrupt."""
        key = self._key(inputs)
        try:
            with (self.folder / name).open("rb") as stream:
                if stream.read(len(key)) != key:
                    return None
                content = stream.read()
            os.utime(self.folder / name)  # so that it counts as used
        except OSError:
            return None
        body = memoryview(content)[:-_CHECKSUM_BYTES]
        if zlib.crc32(body, 1).to_bytes(_CHECKSUM_BYTES) != content[-_CHECKSUM_BYTES:]:
            return None
        facts_end = content.index(b"\n")
        return StoreEntry(json.loads(content[:facts_end]), body[facts_end + 1 :])

    def put(
        self,
        name: str,
        inputs: object,
        facts: dict[str, Any],
        data: Iterable[bytes | memoryview] = (),
    ) -> None:
        """Store an entry atomically, replacing any earlier entry with this name."""
        temporary = self.folder / f".{name}.{os.getpid()}"
        checksum = 1  # not 0, or a file of zeros would pass the check
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with temporary.open("wb") as stream:
                stream.write(self._key(inputs))
                for chunk in chain([json.dumps(facts).encode(), b"\n"], data):
                    checksum = zlib.crc32(chunk, checksum)
                    stream.write(chunk)
                stream.write(checksum.to_bytes(_CHECKSUM_BYTES))
            temporary.replace(self.folder / name)
        except OSError:
            with suppress(OSError):  # on a full disk, the partial file would take the last space
                temporary.unlink()
        self._prune()

    def _key(self, inputs: object) -> bytes:
        self._versions = self._versions or (
            _last_edit(),
            sys.version,
            _libraries(),
            _settings_environment(),
        )
        text = repr((inputs, self._versions))
        return hashlib.sha256(text.encode(errors="replace")).digest()

    def _prune(self) -> None:
        """Remove the files, of any repository, that nothing has used for a month."""
        oldest = time.time() - _MAX_UNUSED_SECONDS
        with suppress(OSError):
            for file in list(self.folder.parent.glob("*/*")):
                with suppress(OSError):
                    if file.stat().st_mtime < oldest:
                        file.unlink()
                        file.parent.rmdir()  # fails unless the folder is now empty


def _last_edit() -> int:
    """Return the time of the latest change to any of learnsite's own files.

    This is used instead of the version number, which does not change when a clone is edited.
    """
    folders = [os.path.dirname(__file__)]  # noqa: PTH120
    newest = 0
    for folder in folders:
        for item in os.scandir(folder):
            if not item.is_dir():
                status = item.stat()  # on Windows, `st_ctime_ns` is the creation time
                newest = max(newest, status.st_mtime_ns, status.st_ctime_ns)
            elif item.name != "__pycache__":
                folders.append(item.path)
    return newest


def _settings_environment() -> list[tuple[str, str]]:
    """Return the environment variables that determine where the user's settings are."""
    return sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS_VARIABLES))


def _libraries() -> list[str]:
    """Return the names of the installed `.dist-info` folders, which include version numbers."""
    names: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            names.update(os.listdir(folder))  # noqa: PTH208
    return sorted(name for name in names if name.endswith(".dist-info"))
