"""Which markers have been processed, in atl's own state file. It lies in the user's home folder."""

from __future__ import annotations

import calendar
import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

CAP = 5000
_FIRST_RUN_SECONDS = 7 * 86_400
_NAME = "state/learning-capture-state.json"


def default_file() -> Path:
    """atl reads its older place only while the newer is absent."""
    new, old = Path.home() / ".atl" / _NAME, Path.home() / ".claude" / _NAME
    return old if old.is_file() and not new.is_file() else new


class State:
    def __init__(self, text: str, root: Path) -> None:
        """A missing or corrupt file reads as empty."""
        self.root, self.slug = root, re.sub(r"[/\\]", "-", str(root))
        self.data: dict[str, Any] = {"projects": {}}
        with suppress(ValueError, TypeError, KeyError):
            if isinstance((data := json.loads(text))["projects"], dict):
                self.data = data
        own = self.data["projects"].get(self.slug)
        self.own: dict[str, Any] = own if isinstance(own, dict) else {}
        listed = self.own.get("processedMarkers")
        self.processed = dict.fromkeys(map(str, listed if isinstance(listed, list) else ()))

    @property
    def last_ns(self) -> int | None:
        match = re.fullmatch(r"(.{19})(?:\.(\d{1,9}))?Z", str(self.own.get("lastProcessedAt")))
        with suppress(ValueError):
            if match:
                seconds = calendar.timegm(time.strptime(match[1], "%Y-%m-%dT%H:%M:%S"))
                return seconds * 10**9 + int((match[2] or "").ljust(9, "0"))
        return None

    @property
    def since_ns(self) -> int:
        """A transcript that was modified later may hold new markers."""
        return self.last_ns or time.time_ns() - _FIRST_RUN_SECONDS * 10**9

    def after(self, hashes: Iterable[str], newest_ns: int | None) -> str:
        """The file's next text. Its time never moves back."""
        own = dict(self.own)
        if newest_ns and newest_ns > (self.last_ns or 0):
            seconds, fraction = divmod(newest_ns, 10**9)
            stamp = time.strftime(
                "%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)
            ) + f".{fraction:09}".rstrip("0").rstrip(".")
            own = {"lastProcessedAt": ""} | own | {"lastProcessedAt": f"{stamp}Z"}
        if known := list(self.processed | dict.fromkeys(hashes)):
            own["processedMarkers"] = known[-CAP:]
        projects = dict(sorted((self.data["projects"] | {self.slug: own}).items()))
        return json.dumps(self.data | {"projects": projects}, indent=2)
