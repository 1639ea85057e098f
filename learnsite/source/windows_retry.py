"""Retrying file operations on Windows, where an open file cannot be replaced or deleted."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

PATIENCE_SECONDS = 2 if sys.platform == "win32" else 0
_RETRY_SECONDS = 0.01


def retry_if_denied(action: Callable[[], Result]) -> Result:
    """Call the action, retrying on PermissionError: a reader or virus scanner soon lets go."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_RETRY_SECONDS)
