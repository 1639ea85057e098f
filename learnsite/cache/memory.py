"""Keeping the results of functions in memory, for one command, build or server."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from learnsite.cache.store import Store

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

# Starts `function(argument)` in a worker, and returns a callable that waits for the result.
Runner = Callable[[Callable[[Any], Any], Any], Callable[[], Any]]

# A load keeps millions of objects and makes almost no cycles, so collecting during one is wasted.
GC_THRESHOLDS = (5_000_000, 10, 10)

_ABSENT = object()


class _Results:
    """The results of one function, by their arguments."""

    __slots__ = ("earlier", "recent")

    def __init__(self) -> None:
        self.recent: dict[Hashable, Any] = {}  # used since the last pruning
        self.earlier: dict[Hashable, Any] = {}  # not used since the last pruning


class Memory:
    """The results of `cached` functions, and the way to those of `stored` ones."""

    def __init__(self, *, has_store: bool = True, reloads: bool = False) -> None:
        """With `reloads`, the catalog is loaded again and again, as in a server."""
        self.reloads = reloads
        self.results: dict[object, _Results] = defaultdict(_Results)
        self.store = Store() if has_store else None
        self.runner: Runner | None = None  # for `prefetch`
        self.pending: dict[bytes, Callable[[], Any]] = {}  # started by `prefetch`, by their keys
        self.gaps = 0  # how often `mark_incomplete` was called
        self._cycle = self  # so that a command exits without first freeing every result

    def prune(self) -> None:
        """Drop the results that were not used since the last pruning.

        A function that was not called at all in that time keeps its results.
        """
        self.pending.clear()
        for results in self.results.values():
            if results.recent:
                results.earlier = results.recent
                results.recent = {}


current_memory: ContextVar[Memory | None] = ContextVar("learnsite's memory", default=None)


@contextmanager
def using(memory: Memory) -> Iterator[None]:
    """Make `cached` and `stored` functions use this memory, in the current thread."""
    token = current_memory.set(memory)
    try:
        yield
    finally:
        current_memory.reset(token)
        if memory.store:
            memory.store.close()


def cached(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Memoize a function in the Memory set by `using`. Without one, nothing is cached.

    The result must depend only on the arguments, and callers must not modify it.
    """

    @wraps(function)
    def look_up(*arguments: *Arguments) -> Result:
        memory = current_memory.get()
        if memory is None:
            return function(*arguments)
        results = memory.results[look_up]
        result: Any = results.recent.get(arguments, _ABSENT)
        if result is _ABSENT:
            result = results.earlier.pop(arguments, _ABSENT)
            if result is _ABSENT:
                result = function(*arguments)
            results.recent[arguments] = result
        return result  # type: ignore[no-any-return]

    return look_up


def cached_for_reloads(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Like `cached`, for large results that one load asks for once. Only a server keeps them."""
    memoized = cached(function)

    @wraps(function)
    def look_up(*arguments: *Arguments) -> Result:
        memory = current_memory.get()
        return memoized(*arguments) if memory and memory.reloads else function(*arguments)

    return look_up
