"""Waiting for a file on Windows, where one that is open cannot be replaced or deleted."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

PATIENCE_SECONDS = 2 if sys.platform == "win32" else 0
_RETRY_SECONDS = 0.01


def patiently(action: Callable[[], Result]) -> Result:
    """Try again while the action is denied, since a reader or a virus scanner soon lets go."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_RETRY_SECONDS)
