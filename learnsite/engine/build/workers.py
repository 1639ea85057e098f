"""Parsing and highlighting on the other cores, while this process goes on."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

from learnsite import cache
from learnsite.engine import console

_MAX_WORKERS = 4  # past that, this process cannot keep up with them
_NICENESS = 10  # the main process has the most to do, so it must not wait for a core
_BATCH = 16  # calls
_WORTHWHILE = 50  # calls; fewer take less time than starting the workers

_Call = tuple[Callable[[Any], Any], Any]


@dataclass(slots=True, eq=False)
class _Task:
    call: _Call
    batch: Future[list[Any]] | None = None
    place: int = 0  # in its batch


class Workers:
    """Processes for the calls that the cache announces. A call that none has taken is made here."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._unsent: dict[_Task, None] = {}  # a set that keeps its order
        self._is_usable = True

    def run(self, function: Callable[[Any], Any], argument: Any) -> Callable[[], Any]:
        """Take a call, and return what waits for its result."""
        task = _Task((function, argument))
        self._unsent[task] = None
        if self._is_usable and len(self._unsent) >= (_BATCH if self._pool else _WORTHWHILE):
            self._send()
        return lambda: self._result(task)

    def close(self, *, at_once: bool = False) -> None:
        """Let the workers end when their work is done, or stop them now."""
        self._is_usable = False
        if self._pool:
            self._pool.shutdown(wait=at_once, cancel_futures=at_once)

    def _send(self) -> None:
        tasks = list(self._unsent)
        self._unsent.clear()
        try:
            self._pool = self._pool or _pool()
            if self._pool is None:
                self._is_usable = False
                return
            for start in range(0, len(tasks), _BATCH):
                batch = tasks[start : start + _BATCH]
                future = self._pool.submit(_make_calls, [task.call for task in batch])
                for place, task in enumerate(batch):
                    task.batch, task.place = future, place
        except (OSError, BrokenProcessPool) as error:  # a sandbox may allow no process
            self._give_up(error)

    def _result(self, task: _Task) -> Any:
        if task.batch is not None and not task.batch.cancelled():
            try:
                return task.batch.result()[task.place]
            except BrokenProcessPool as error:
                self._give_up(error)
        self._unsent.pop(task, None)
        function, argument = task.call
        return function.__wrapped__(argument)  # type: ignore[attr-defined]

    def _give_up(self, error: Exception) -> None:
        if self._is_usable:
            console.log.info(f"Going on with one core, since the workers failed: {error}")
        self._is_usable = False


def _pool() -> ProcessPoolExecutor | None:
    """Return the workers, or None where there can be none.

    Forking is safe only on Linux, and with no other thread. Any other way to start a process would
    run the user's main module again.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        return None
    cores = len(os.sched_getaffinity(0))
    is_someones_worker = multiprocessing.current_process().daemon  # which may have none of its own
    if cores < 2 or is_someones_worker:
        return None
    forking = multiprocessing.get_context("fork")
    return ProcessPoolExecutor(min(cores, _MAX_WORKERS), forking, _follow_parent)


def _follow_parent() -> None:
    """Make a worker end with its parent, and quietly on Ctrl+C, and give way to it."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    if sys.platform != "win32":  # for the type checker: Windows has no workers
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    threading.Thread(target=end_with_parent, daemon=True).start()


def _make_calls(calls: list[_Call]) -> list[Any]:
    with cache.using(cache.Memory()):  # not the copy of the parent's, which expects these results
        return [function(argument) for function, argument in calls]
