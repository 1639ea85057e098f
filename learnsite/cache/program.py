"""Telling one version of the program from another, so that none reads another's results."""

from __future__ import annotations

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache


@cache
def digest() -> bytes:
    """Return a digest of learnsite's code, and of the versions of Python and its libraries.

    It is the same for every installation of one version, so CI can reuse an earlier run's results.
    The version number would not do, since it stays the same when a clone is edited.
    """
    hashed = hashlib.sha256(repr((sys.version, _libraries())).encode(errors="replace"))
    package = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith(".py"):
                with open(f"{folder}/{name}", "rb", buffering=0) as stream:  # noqa: PTH123
                    hashed.update(stream.read())
    return hashed.digest()


def _libraries() -> list[str]:
    """Return the names of the installed `.dist-info` folders, which include version numbers."""
    names: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            names.update(os.listdir(folder))  # noqa: PTH208
    return sorted(name for name in names if name.endswith(".dist-info"))
