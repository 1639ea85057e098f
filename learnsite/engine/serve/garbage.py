"""Garbage collection that keeps the memory of `serve` from growing.

Each change replaces the catalog. The old one has reference cycles, and Python's collector would
free it only after dozens of changes.
"""

from __future__ import annotations

import ctypes
import gc
import platform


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
