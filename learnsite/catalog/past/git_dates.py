"""Dating the entries that state no date, by git's history."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached, stored
from learnsite.catalog.past.note_versions import since_creation
from learnsite.model.entry import Entry
from learnsite.source import old_content
from learnsite.source.old_content import Blob
from learnsite.source.protocol import Source

_NOT_A_LETTER = re.compile(r"^\W*\d+[.)]|[\W_]+")  # also the number of a list item
_MAX_VERSIONS = 300  # of one file; a line that is older is dated by the oldest of these


class Dates(NamedTuple):
    date: str | None
    created: str | None


class GitDates:
    """Finds the date and the day of creation of each entry of one source."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._days_by_line: dict[str, list[str | None]] = {}

    def of(self, entry: Entry) -> Dates:
        """Return an entry's own dates, or those from git if it has none.

        A history entry is dated by its file's first commit, and a current entry by the last.
        A lesson that shares its file is dated by the commit that added its first line.
        A commit's day is that on which it reached the main line.
        """
        if entry.date:
            return Dates(entry.date, entry.created)
        if entry.kind == "knowledge" and not entry.whole_file:
            return Dates(self._day_of_line(entry.source, entry.line), entry.created)
        commits = self._source.commits_of(entry.source) if entry.whole_file else ()
        if not commits:
            return Dates(None, entry.created)
        days = sorted(commit.arrived for commit in commits)
        return Dates(days[0 if entry.layer == "history" else -1], days[0])

    def _day_of_line(self, path: str, line: int) -> str | None:
        if path not in self._days_by_line:
            edits = list(since_creation(self._source.log.history.edits.get(path, ())))
            versions = tuple(
                (edit.commit.arrived, old_content.blob(self._source, edit.new))
                for edit in edits[:_MAX_VERSIONS]
                if edit.new
            )
            self._days_by_line[path] = _first_days(self._source.peek(path), versions)
        days = self._days_by_line[path]
        return days[line - 1] if line <= len(days) else None


@cached
@stored
def _first_days(text: str, versions: tuple[tuple[str, Blob], ...]) -> list[str | None]:
    """Return, for each line of a text, the day of the oldest version that has it.

    The versions are given newest first, each with its day.
    """
    lines = list(map(_letters, text.split("\n")))
    days: dict[str, str] = {}
    for day, blob in versions:
        kept = set(map(_letters, (blob.text() or "").split("\n"))).intersection(lines)
        days.update(dict.fromkeys(kept, day))
    return [days.get(line) for line in lines]


def _letters(line: str) -> str:
    """Return a line without its punctuation and spacing, which a formatter may change."""
    return _NOT_A_LETTER.sub("", line)
