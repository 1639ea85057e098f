"""Rebuilding the search index in a background process, so that an agent need not wait."""

from __future__ import annotations

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from learnsite.cache import Store

# Windows ignores `start_new_session`. There, a separate console lets the process outlive the hook.
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NO_WINDOW
else:
    _FLAGS = 0


def rebuild(folder: Path, store: Store, seconds: float) -> None:
    """Start rebuilding the index, unless a rebuild is probably still running.

    `seconds` is how long the last build took. A rebuild counts as running for twice that time.
    """
    started_marker = store.folder / "indexing"
    with suppress(OSError):
        if time.time() - started_marker.stat().st_mtime < 2 * seconds:
            return
    # Any query rebuilds the index. `-P` keeps the repository's own modules from being imported.
    command = [sys.executable, "-P", "-m", "learnsite", "-C", str(folder), "recall", "."]
    devnull = subprocess.DEVNULL
    with suppress(OSError):
        started_marker.touch()
        subprocess.Popen(
            command,
            stdin=devnull,
            stdout=devnull,
            stderr=devnull,
            start_new_session=True,
            creationflags=_FLAGS,
        )
