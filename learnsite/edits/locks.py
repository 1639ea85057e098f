"""The locks that keep two writers apart."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from learnsite.model.problem import Refusal
from learnsite.source.worktree import WorkTree

LOCK_SECONDS = 60


def repository_lock(source: WorkTree) -> AbstractContextManager[None]:
    """Return the lock that all of learnsite's writes take. `git status` never shows it."""
    if source.git.common_folder:
        return file_lock(source.git.common_folder / "learnsite.lock")
    # The root is the only folder that two writers are sure to share.
    return file_lock(source.root / ".learnsite.lock", keep=False)


@contextmanager
def file_lock(file: Path, *, keep: bool = True) -> Iterator[None]:
    """Hold a lock on a file, or raise Refusal.

    Keep the file if another tool locks it too, since that tool may not notice its removal.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(file, timeout=LOCK_SECONDS, preserve_lock_file=keep, fallback_to_soft=False)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        message = f"Another process has held the lock on {file.name} for {LOCK_SECONDS} seconds."
        raise Refusal("locked", message, "Try again.") from None
    except OSError as error:
        message = f"Cannot take the lock {file.name}: {error.strerror}."
        raise Refusal("unwritable", message, "Allow writing.") from None
    try:
        yield
    finally:
        # On Windows, filelock removes the file itself. Elsewhere that is safe only before the
        # release: a waiter that then locks the removed file sees so, and tries again.
        if not keep and sys.platform != "win32":
            with suppress(OSError):
                file.unlink()
        lock.release()
