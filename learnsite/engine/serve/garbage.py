"""Garbage collection that keeps the memory of `serve` from growing.

Each change replaces the catalog. The old one has reference cycles, and Python's collector would
free it only after dozens of changes.
"""

from __future__ import annotations

import ctypes
import gc
import platform
import threading

_DELAY_SECONDS = 1.5  # long enough for a browser to reload


class LateCollector:
    """Collects shortly after a change. Doing so at once would delay the new page by half."""

    def __init__(self) -> None:
        self._timer: threading.Timer | None = None

    def schedule(self) -> None:
        self._timer = threading.Timer(_DELAY_SECONDS, collect)
        self._timer.daemon = True
        self._timer.start()

    def catch_up(self) -> None:
        """Do a scheduled collection now, so that quick changes cannot pile up garbage."""
        if self._timer and self._timer.is_alive():
            self._timer.cancel()
            collect()


def freeze_survivors() -> None:
    """Freeze the objects that survive a build, so that `collect` skips them and is quick."""
    reset()
    collect()
    gc.freeze()


def collect() -> None:
    """Free the objects that the last change replaced, and return their memory to the system."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # glibc keeps freed memory in a pool for each thread
        ctypes.CDLL(None).malloc_trim(0)


def reset() -> None:
    """Unfreeze all objects, so that the collector examines them again."""
    gc.unfreeze()
