"""Rebuilding in `serve` when anything that the last build read, or looked for, has changed."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from learnsite.repo.disk import Disk

_PAUSE_SECONDS = 0.25
_IDLE_SHARE = 0.04  # of one core


class Watcher:
    def __init__(self) -> None:
        self.disk: Disk | None = None  # as the last build saw it; None while one is due or running
        self._stopped = threading.Event()

    def start(self, rebuild: Callable[[], None]) -> None:
        threading.Thread(target=self._run, args=(rebuild,), name="learnsite-watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self, rebuild: Callable[[], None]) -> None:
        pause = _PAUSE_SECONDS
        while not self._stopped.wait(pause):
            started, disk = time.thread_time(), self.disk
            if disk and disk.changed() and self.disk is disk:
                self.disk = None
                rebuild()
            pause = max(_PAUSE_SECONDS, (time.thread_time() - started) / _IDLE_SHARE)
