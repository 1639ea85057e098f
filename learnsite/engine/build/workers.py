"""Worker processes that parse and highlight on other cores while the main process continues."""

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

_MAX_WORKERS = 4  # the main process cannot keep more of them busy
_NICENESS = 10  # the main process has the most to do, so it must not wait for a core
_BATCH_SIZE = 16  # calls
_MIN_CALLS_TO_START = 50  # fewer calls take less time than starting the workers

_Call = tuple[Callable[[Any], Any], Any]


@dataclass(slots=True, eq=False)
class _Task:
    call: _Call
    batch: Future[dict[int, Any]] | None = None
    index: int = 0  # in its batch


class Workers:
    """A process pool that computes calls of stored functions before their results are needed.

    A call that was never sent to a worker runs in this process, when its result is asked for.
    """

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._unsent: dict[_Task, None] = {}  # a set that keeps its order
        self._is_usable = True

    def run(self, function: Callable[[Any], Any], argument: Any) -> Callable[[], Any]:
        """Queue a call, and return a function that waits for its result."""
        task = _Task((function, argument))
        self._unsent[task] = None
        if self._is_usable and len(self._unsent) >= (
            _BATCH_SIZE if self._pool else _MIN_CALLS_TO_START
        ):
            self._send()
        return lambda: self._result(task)

    def close(self, *, at_once: bool = False) -> None:
        """Shut the pool down. Queued calls still finish, unless `at_once` cancels them."""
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
            for start in range(0, len(tasks), _BATCH_SIZE):
                batch = tasks[start : start + _BATCH_SIZE]
                future = self._pool.submit(_make_calls, [task.call for task in batch])
                for index, task in enumerate(batch):
                    task.batch, task.index = future, index
        except (OSError, BrokenProcessPool) as error:  # a sandbox may allow no process
            self._give_up(error)

    def _result(self, task: _Task) -> Any:
        if task.batch is not None and not task.batch.cancelled():
            try:
                return task.batch.result().pop(task.index)  # so that the batch does not hold it
            except BrokenProcessPool as error:
                self._give_up(error)
        self._unsent.pop(task, None)
        function, argument = task.call
        return function(argument)

    def _give_up(self, error: Exception) -> None:
        if self._is_usable:
            console.log.info(f"Going on with one core, since the workers failed: {error}")
        self._is_usable = False


def _pool() -> ProcessPoolExecutor | None:
    """Return a new process pool, or None where workers are unsafe or useless.

    Forking is safe only on Linux, and with no other thread. Any other way to start a process would
    run the user's main module again.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        return None
    cores = len(os.sched_getaffinity(0))
    is_daemon = multiprocessing.current_process().daemon  # a daemon may not have children
    if cores < 2 or is_daemon:
        return None
    forking = multiprocessing.get_context("fork")
    return ProcessPoolExecutor(min(cores, _MAX_WORKERS), forking, _set_up_worker)


def _set_up_worker() -> None:
    """Lower a worker's priority, and make it exit with its parent, and silently on Ctrl+C."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    if sys.platform != "win32":  # for the type checker: Windows has no workers
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    threading.Thread(target=end_with_parent, daemon=True).start()


def _make_calls(calls: list[_Call]) -> dict[int, Any]:
    # The parent's memory would wait for these very results, and its store must not be shared.
    with cache.using(cache.Memory(has_store=False)):
        return dict(enumerate(function(argument) for function, argument in calls))
