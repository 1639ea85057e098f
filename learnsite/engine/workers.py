"""Parsing and highlighting on the other cores, while this process goes on."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from learnsite.text.memo import Argument, Memo, Result

_MAX_WORKERS = 4  # past that, this process cannot keep up with them
_BATCH = 16
_WORTHWHILE = 50  # tasks


class Workers:
    """Whatever they fail to do is done here instead."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def expect(self, memo: Memo[Argument, Result], arguments: Iterable[Argument]) -> None:
        """In the order in which they will be needed."""
        rest = iter(arguments)
        first = list(islice(rest, _WORTHWHILE))
        with suppress(OSError, RuntimeError):  # a sandbox may allow no process, or no semaphore
            self._pool = self._pool or (_pool() if len(first) == _WORTHWHILE else None)
            tasks = (task for task in chain(first, rest) if task not in memo.expected)
            while self._pool and (batch := list(islice(tasks, _BATCH))):
                future = self._pool.submit(_each, memo.function, batch)
                for place, task in enumerate(batch):
                    memo.expected[task] = partial(_result, future, place, partial(memo.function, task))

    def close(self, *, at_once: bool = False) -> None:
        """Or else they end once their work is done."""
        if self._pool:
            self._pool.shutdown(wait=at_once, cancel_futures=at_once)


def _pool() -> ProcessPoolExecutor | None:
    # Forking is safe only on Linux, and with no other thread. Any other start would run the user's main module again.
    if sys.platform != "linux" or threading.active_count() > 1 or (cores := len(os.sched_getaffinity(0))) < 2:
        return None
    if multiprocessing.current_process().daemon:  # someone else's worker, which may have none of its own
        return None
    return ProcessPoolExecutor(min(cores, _MAX_WORKERS), multiprocessing.get_context("fork"), _follow_parent)


def _follow_parent() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    threading.Thread(target=end_with_parent, daemon=True).start()


def _each(function: Callable[[Argument], Result], batch: list[Argument]) -> list[Result]:
    return list(map(function, batch))


def _result(future: Future[list[Result]], place: int, otherwise: Callable[[], Result]) -> Result:
    return otherwise() if future.cancelled() or future.exception() else future.result()[place]
