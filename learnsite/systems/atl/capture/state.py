"""atl's state file, in the user's home folder, which records the markers already processed."""

from __future__ import annotations

import calendar
import json
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_RELATIVE_PATH = "state/learning-capture-state.json"
_LAST_TIME = "lastProcessedAt"
_MARKERS = "processedMarkers"
_MAX_MARKERS = 5000  # the newest are kept

_SECOND_NS = 10**9
_FIRST_RUN_LOOKBACK_NS = 7 * 86_400 * _SECOND_NS  # how far back a first run looks
_SECONDS_FORMAT = "%Y-%m-%dT%H:%M:%S"
_STAMP = re.compile(r"(?P<seconds>.{19})(?:\.(?P<fraction>\d{1,9}))?Z")


def default_file() -> Path:
    """Return the path of atl's state file. The old location counts only if the new is absent."""
    new = Path.home() / ".atl" / _RELATIVE_PATH
    old = Path.home() / ".claude" / _RELATIVE_PATH
    return old if old.is_file() and not new.is_file() else new


def read(file: Path, root: Path) -> State:
    """Return one project's state. A missing or corrupt file reads as empty."""
    return State(file.read_text("utf-8-sig", "replace") if file.is_file() else "", root)


class State:
    """One project's part of the state file. The other projects' parts are kept as they are."""

    def __init__(self, text: str, root: Path) -> None:
        self.slug = re.sub(r"[/\\]", "-", str(root))
        self._data = _parsed(text)
        project = self._data["projects"].get(self.slug)
        self._project: dict[str, Any] = project if isinstance(project, dict) else {}
        listed = self._project.get(_MARKERS)
        self.processed = list(map(str, listed)) if isinstance(listed, list) else []

    @property
    def last_stamp(self) -> str:
        """The timestamp of the last processed transcript, as written in the file."""
        return str(self._project.get(_LAST_TIME, "unset"))

    @property
    def since_ns(self) -> int:
        """The time after which a modified transcript may hold new markers."""
        return _parse_stamp(self.last_stamp) or time.time_ns() - _FIRST_RUN_LOOKBACK_NS

    def updated_text(self, hashes: Iterable[str], newest_ns: int | None) -> str:
        """Return the file's text with these markers added and the timestamp advanced.

        The timestamp never moves back.
        """
        project = dict(self._project)
        if newest_ns and newest_ns > (_parse_stamp(self.last_stamp) or 0):
            project.pop(_LAST_TIME, None)
            project = {
                _LAST_TIME: _format_stamp(newest_ns)
            } | project  # keep the timestamp as the first key
        if known := list(dict.fromkeys([*self.processed, *hashes])):
            project[_MARKERS] = known[-_MAX_MARKERS:]
        projects = self._data["projects"] | {self.slug: project}
        return json.dumps(self._data | {"projects": dict(sorted(projects.items()))}, indent=2)


def _parsed(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except ValueError:
        data = None
    if isinstance(data, dict) and isinstance(data.get("projects"), dict):
        return data
    return {"projects": {}}


def _parse_stamp(stamp: str) -> int | None:
    parts = _STAMP.fullmatch(stamp)
    if not parts:
        return None
    try:
        seconds = calendar.timegm(time.strptime(parts["seconds"], _SECONDS_FORMAT))
    except ValueError:
        return None
    return seconds * _SECOND_NS + int((parts["fraction"] or "").ljust(9, "0"))


def _format_stamp(nanoseconds: int) -> str:
    """Format a time as ISO 8601 in UTC, without trailing zeros in the fraction."""
    seconds, fraction = divmod(nanoseconds, _SECOND_NS)
    whole = time.strftime(_SECONDS_FORMAT, time.gmtime(seconds))
    digits = f"{fraction:09}".rstrip("0")
    return f"{whole}.{digits}Z" if digits else f"{whole}Z"
