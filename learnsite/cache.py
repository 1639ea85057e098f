"""The one cache. It has a part in memory, for functions, and a part on disk, for whole results.

Both are keyed by content, or by a file's stamp that changes with it. So nothing in them is ever
made invalid: it only falls out of use, and is then pruned.

The edit hook imports this module, so it must stay light.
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

# It starts a call somewhere else, and returns what waits for the result.
Runner = Callable[[Callable[[Any], Any], Any], Callable[[], Any]]

_ABSENT = object()
_CHECKSUM_BYTES = 4
_OF_SETTINGS = ("HOME", "XDG_CONFIG_HOME", "ROTA_CONFIG_DIR", "GIT_CONFIG_GLOBAL")
_UNUSED_SECONDS = 30 * 86_400


class _Results:
    """The results of one function, by their arguments."""

    __slots__ = ("earlier", "expected", "recent")

    def __init__(self) -> None:
        self.recent: dict[Hashable, Any] = {}
        self.earlier: dict[Hashable, Any] = {}  # not asked for since the last pruning
        self.expected: dict[Hashable, Callable[[], Any]] = {}


class Memory:
    """The results of `cached` functions. A command, a build or a server owns one."""

    def __init__(self) -> None:
        self.runner: Runner | None = None  # for `ahead`
        self.results: dict[object, _Results] = defaultdict(_Results)

    def prune(self) -> None:
        """Forget what a function that is in use was not asked for since the last pruning."""
        for results in self.results.values():
            results.expected.clear()
            if results.recent:
                results.earlier = results.recent
                results.recent = {}


_in_use: ContextVar[Memory | None] = ContextVar("learnsite's memory", default=None)


@contextmanager
def using(memory: Memory | None) -> Iterator[None]:
    """Let `cached` functions keep their results in this memory, in this thread."""
    token = _in_use.set(memory)
    try:
        yield
    finally:
        _in_use.reset(token)


def cached(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Keep a function's results in the memory that is in use. With none, it is simply called.

    The result must depend on the arguments alone, and no caller may change it.
    """

    @wraps(function)
    def look_up(*arguments: *Arguments) -> Result:
        memory = _in_use.get()
        if memory is None:
            return function(*arguments)
        results = memory.results[look_up]
        result: Any = results.recent.get(arguments, _ABSENT)
        if result is _ABSENT:
            result = results.earlier.pop(arguments, _ABSENT)
            if result is _ABSENT:
                wait = results.expected.pop(arguments, None)
                result = wait() if wait else function(*arguments)
            results.recent[arguments] = result
        return result  # type: ignore[no-any-return]

    return look_up


def ahead(function: Callable[[Any], Any], argument: Hashable) -> None:
    """Say that a cached function will be called so, in case another core can start on it."""
    memory = _in_use.get()
    if memory is None or memory.runner is None:
        return
    results = memory.results[function]
    key = (argument,)
    if not (key in results.recent or key in results.earlier or key in results.expected):
        results.expected[key] = memory.runner(function, argument)


class Kept(NamedTuple):
    """What the store holds under one name."""

    facts: dict[str, Any]  # plain JSON
    data: memoryview


class Store:
    """One repository's files in the user's cache folder. If it fails, that only costs time."""

    def __init__(self, root: Path, *, across_versions: bool = False) -> None:
        """What is kept `across_versions` also serves other installations of learnsite."""
        from platformdirs import user_cache_path

        name = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        self.folder = user_cache_path("learnsite") / name
        self._versions: object = "any" if across_versions else None

    def has(self, name: str) -> bool:
        """Return whether anything lies under this name, for whatever inputs."""
        return os.path.exists(self.folder / name)  # noqa: PTH110 (Path raises if it may not look)

    def fetch(self, name: str, inputs: object) -> Kept | None:
        """Return what was put there for the same inputs and versions, if it is still whole."""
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
        return Kept(json.loads(content[:facts_end]), body[facts_end + 1 :])

    def put(
        self,
        name: str,
        inputs: object,
        facts: dict[str, Any],
        data: Iterable[bytes | memoryview] = (),
    ) -> None:
        """Store a result, whole or not at all, in place of the last one of that name."""
        temporary = self.folder / f".{name}.{os.getpid()}"
        checksum = 1  # not 0, or a file of zeros would be whole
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
            with suppress(OSError):  # on a full disk, it would hold the last free space
                temporary.unlink()
        self._prune()

    def _key(self, inputs: object) -> bytes:
        self._versions = self._versions or (_last_edit(), sys.version, _libraries(), _settings())
        text = repr((inputs, self._versions))
        return hashlib.sha256(text.encode(errors="replace")).digest()

    def _prune(self) -> None:
        """Remove the files, of any repository, that nothing has used for a month."""
        oldest = time.time() - _UNUSED_SECONDS
        with suppress(OSError):
            for file in list(self.folder.parent.glob("*/*")):
                with suppress(OSError):
                    if file.stat().st_mtime < oldest:
                        file.unlink()
                        file.parent.rmdir()  # which fails unless that was its last file


def _last_edit() -> int:
    """Return when any file of learnsite was last changed. A clone's version number stays still."""
    folders = [os.path.dirname(__file__)]  # noqa: PTH120
    newest = 0
    for folder in folders:
        for item in os.scandir(folder):
            if not item.is_dir():
                status = item.stat()  # on Windows, the second time is that of its creation
                newest = max(newest, status.st_mtime_ns, status.st_ctime_ns)
            elif item.name != "__pycache__":
                folders.append(item.path)
    return newest


def _settings() -> list[tuple[str, str]]:
    """Return the variables of the environment that tell where the user's settings lie."""
    return sorted(item for item in os.environ.items() if item[0].startswith(_OF_SETTINGS))


def _libraries() -> list[str]:
    """Return the names of the libraries' metadata folders, which hold their versions."""
    names: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            names.update(os.listdir(folder))  # noqa: PTH208
    return sorted(name for name in names if name.endswith(".dist-info"))
