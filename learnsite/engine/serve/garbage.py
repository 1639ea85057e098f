"""Keeping a server's memory level.

A replaced catalog lies in reference cycles, which Python's collector would reach only after dozens
of changes.
"""

from __future__ import annotations

import ctypes
import gc
import platform


def set_aside_what_lasts() -> None:
    """Keep the collector from looking at all that a build has left, so that `collect` is quick."""
    reset()
    collect()
    gc.freeze()


def collect() -> None:
    """Free what the last change has replaced."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # which keeps what one thread frees from the others
        ctypes.CDLL(None).malloc_trim(0)


def reset() -> None:
    """Let the collector look at everything again."""
    gc.unfreeze()
