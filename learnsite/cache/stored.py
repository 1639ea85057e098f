"""Keeping the results of functions in the store, from one command to the next."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple, get_args, get_type_hints
from zlib import crc32

from learnsite.cache.memory import Memory, current_memory

if TYPE_CHECKING:
    from learnsite.cache.codec import Codec

Arguments = TypeVarTuple("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")


def stored(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Keep a function's results in the store of the Memory set by `using`.

    The result must depend only on the arguments, and be plain data of its declared type. An
    argument is plain data too, or has a `cache_key` that is. Each call reads the store, so put
    `cached` on top of a function that one command calls twice.
    """

    @wraps(function)
    def look_up(*arguments: *Arguments) -> Result:
        memory = current_memory.get()
        if memory is None or memory.store is None:
            return function(*arguments)
        codec = _codec(function)
        key = codec.key(arguments)
        data = memory.store.get(key)
        if data is None and key in memory.pending:
            data = memory.pending.pop(key)()
            if data is not None:
                memory.store.put(key, data)
        if data is not None:
            return codec.decode(data)  # type: ignore[no-any-return]
        return _kept(memory, key, partial(function, *arguments))

    return look_up


def stored_each(
    function: Callable[[Sequence[Item], *Arguments], Iterable[Result]],
) -> Callable[[Sequence[Item], *Arguments], Iterator[Result]]:
    """Like `stored`, for a function that yields one result for each of some items, in order.

    It is called once, with the items that the store lacks. So it can ask git for them together.
    """

    @wraps(function)
    def look_up(items: Sequence[Item], *arguments: *Arguments) -> Iterator[Result]:
        memory = current_memory.get()
        if memory is None or memory.store is None:
            yield from function(items, *arguments) if items else ()
            return
        codec = _codec(function, yields=True)
        keys = [codec.key((item, *arguments)) for item in items]
        found = [memory.store.get(key) for key in keys]
        missing = [item for item, data in zip(items, found, strict=True) if data is None]
        new = iter(function(missing, *arguments) if missing else ())
        for key, data in zip(keys, found, strict=True):
            yield _kept(memory, key, new.__next__) if data is None else codec.decode(data)

    return look_up


def in_batches(items: Iterable[Item], name: Callable[[Item], str], size: int) -> list[list[Item]]:
    """Divide many small items into batches of about this size, which are quicker to look up.

    An item's name decides whether it starts a batch, so a new item changes only its own batch.
    """
    batches: list[list[Item]] = []
    for item in items:
        if not batches or crc32(name(item).encode(errors="replace")) % size == 0:
            batches.append([])
        batches[-1].append(item)
    return batches


def mark_incomplete() -> None:
    """Keep the results that are being computed out of the store, since an input was missing.

    Call it at each use of that input. A `cached` function that hides the gap would spoil the store.
    """
    if memory := current_memory.get():
        memory.gaps += 1


def prefetch(function: Callable[[Any], Any], argument: object) -> None:
    """Start computing a `stored` function's result in a worker, if the Memory has a runner."""
    memory = current_memory.get()
    if memory and memory.runner and memory.store:
        key = _codec(inspect.unwrap(function)).key((argument,))
        if not (key in memory.pending or memory.store.has(key)):
            memory.pending[key] = memory.runner(partial(_encoded, function), argument)


def _encoded(function: Callable[[Any], Any], argument: object) -> bytes | None:
    from learnsite.cache.codec import encode

    return encode(inspect.unwrap(function)(argument))


def _kept(memory: Memory, key: bytes, compute: Callable[[], Result]) -> Result:
    """Compute a result, and store it unless it is incomplete."""
    from learnsite.cache.codec import encode

    gaps = memory.gaps
    result = compute()
    if memory.store and memory.gaps == gaps and (data := encode(result)):
        memory.store.put(key, data)
    return result


@cache
def _codec(function: Callable[..., Any], yields: bool = False) -> Codec:
    from learnsite.cache.codec import Codec  # msgspec is slow to import, and the hook needs none

    declared = get_type_hints(function)["return"]
    return Codec(function, get_args(declared)[0] if yields else declared)
