"""Reading the dates that a note states: when it was created, changed and closed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from learnsite.source.note import Note
from learnsite.source.reporter import Reporter
from learnsite.text import dates
from learnsite.text.frontmatter.headers import HeaderLine
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import folder_of, name_of

_CREATED = ("created", "created_date", "created_at", "date")
_CHANGED = ("updated", "last_updated", "updated_date", "updated_at")
_CLOSED = ("closed", "closed_at", "closed_date", "completed_at", "completed_date")

_UPDATED = re.compile(r"^>\s*\**last updated:?\**:?[ \t]*(.+)$", re.IGNORECASE | re.MULTILINE)
_UPDATED_WITHIN = 1000  # characters from the start of the body
_REMARK = re.compile(r"\s[(—–|].*")  # after a date


class Dates(NamedTuple):
    date: str | None  # the date that the site shows
    time: str
    created: str | None
    changed: str | None
    closed: str | None


def of_note(
    reporter: Reporter, note: Note, header: Sequence[HeaderLine], body: str, keys: Sequence[str]
) -> Dates:
    """Return a note's dates. `keys` are the keys for the displayed date, in order of preference."""

    def first_valid(
        typed_dates: Iterator[tuple[str, int]], reporter: Reporter
    ) -> tuple[str | None, str]:
        days = ((reporter.day(typed, note.path, line), typed) for typed, line in typed_dates)
        return next(((day, typed) for day, typed in days if day), (None, ""))

    by_name = dates.leading_day(note.stem) or dates.leading_day(name_of(folder_of(note.path)))
    shown, typed = first_valid(_display_candidates(note, header, body, keys), reporter)
    created, changed, closed = (
        first_valid(_values_of(note, header, date_keys), Reporter())[0]
        for date_keys in (_CREATED, _CHANGED, _CLOSED)
    )
    return Dates(shown or by_name, dates.time_of(typed), created or by_name, changed, closed)


def _display_candidates(
    note: Note, header: Sequence[HeaderLine], body: str, keys: Sequence[str]
) -> Iterator[tuple[str, int]]:
    """Yield the candidates for the displayed date, each with its line number."""
    yield from _values_of(note, header, keys)
    if updated := _UPDATED.search(body, 0, _UPDATED_WITHIN):
        yield updated[1], note.body_line + body.count("\n", 0, updated.start())


def _values_of(
    note: Note, header: Sequence[HeaderLine], keys: Sequence[str]
) -> Iterator[tuple[str, int]]:
    """Yield each value of these keys with its line number: front matter, then header lines."""
    for key in keys:
        if typed := note.fields.text(key):
            yield typed, note.fields.fields[key].line
    for line in (line for key in keys for line in header if line.key == key):
        yield _REMARK.sub("", plain(line.value)), note.body_line + line.line
