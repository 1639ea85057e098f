"""Making the index in a process of its own, which an agent need not wait for."""

from __future__ import annotations

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from learnsite.cache import Store

# Windows has no sessions. With a console of its own, the process outlives the hook's.
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NO_WINDOW
else:
    _FLAGS = 0


def renew(folder: Path, store: Store, seconds: float) -> None:
    """Start on a new index, unless one that takes about so many seconds is being made."""
    sign = store.folder / "indexing"
    with suppress(OSError):
        if time.time() - sign.stat().st_mtime < 2 * seconds:
            return
    # Any question makes the index. `-P` keeps the repository's own modules from being imported.
    command = [sys.executable, "-P", "-m", "learnsite", "-C", str(folder), "recall", "."]
    nothing = subprocess.DEVNULL
    with suppress(OSError):
        sign.touch()
        subprocess.Popen(
            command,
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
            start_new_session=True,
            creationflags=_FLAGS,
        )
