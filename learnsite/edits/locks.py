"""The locks that keep two writers apart."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from learnsite.cache import Store
from learnsite.model.problem import Refusal
from learnsite.source.worktree import WorkTree

LOCK_SECONDS = 60
_NAME = "learnsite.lock"
_RETRY_SECONDS = 0.02


def repository_lock(source: WorkTree) -> AbstractContextManager[None]:
    """Return the one lock for all of learnsite's writes. `git status` never shows it."""
    if source.git.common_folder:
        return file_lock(source.git.common_folder / _NAME)
    if sys.platform == "win32":  # where a folder cannot be locked
        return file_lock(Store(source.root).folder / _NAME)
    return _folder_lock(source.root)  # not in the cache, since two writers may not share one


@contextmanager
def file_lock(file: Path) -> Iterator[None]:
    """Hold a lock file, or raise Refusal. The file stays when the lock is released."""
    from filelock import FileLock, Timeout

    lock = FileLock(file, timeout=LOCK_SECONDS, preserve_lock_file=True)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise _timed_out(file) from None
    except OSError as error:
        message = f"Cannot take the lock {file.name}: {error.strerror}."
        raise Refusal("unwritable", message, "Allow writing.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _folder_lock(folder: Path) -> Iterator[None]:
    """Hold a lock on a folder itself, which leaves no file behind."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + LOCK_SECONDS
        while not _try_to_lock(descriptor):
            if time.monotonic() > deadline:
                raise _timed_out(folder)
            time.sleep(_RETRY_SECONDS)
        yield
    finally:
        os.close(descriptor)  # which releases it


def _try_to_lock(descriptor: int) -> bool:
    if sys.platform == "win32":
        raise NotImplementedError("Windows cannot lock a folder.")
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _timed_out(path: Path) -> Refusal:
    message = f"Another process has held the lock on {path.name} for {LOCK_SECONDS} seconds."
    return Refusal("locked", message, "Try again.")
