"""Changing LEARNINGS.md and its archive, a row or a cell at a time."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from learnsite.systems.canon import rows
from learnsite.systems.canon.rows import Row
from learnsite.text import blocks, dates, tables
from learnsite.text.outline import Outline

CAP = 80  # lines between the markers
_STAMP = "learnings-sweep last run:"
_NEW_FILE = "\n".join(
    ["# Learnings", "", _STAMP, "", rows.MARKERS.begin, *rows.HEADER, rows.MARKERS.end, ""]
)
_NEW_ARCHIVE = [
    "# Learnings archive",
    "",
    "Settled rows that no longer fit in `LEARNINGS.md`.",
    "",
    *rows.HEADER,
]


def as_cell(text: str) -> str:
    return tables.as_cell(blocks.inert(text))


def new_row(day: str, ticket: str, source: str, finding: str, status: str) -> str:
    return f"| {day} | [{as_cell(ticket)}]({quote(source)}) | {finding} | {status} |"


def day_of(row: Row) -> str:
    try:
        return dates.day(row.date)
    except ValueError:
        return ""


@dataclass
class _Line:
    text: str
    row: Row | None

    @classmethod
    def of(cls, text: str) -> _Line:
        return cls(text, rows.parse_line(text))


class Table:
    """The managed block of LEARNINGS.md."""

    def __init__(self, text: str) -> None:
        self._original = text
        self._outline = Outline(text if text.strip() else _NEW_FILE)
        self._block = block = blocks.require(self._outline, rows.MARKERS)
        rows.refuse_other_columns(self._outline, block.begin, block.end)
        self._typed = self._outline.lines[block.begin + 1 : block.end]
        self._lines = [_Line.of(line) for line in self._typed]

    @property
    def rows(self) -> list[Row]:
        return [line.row for line in self._lines if line.row]

    @property
    def excess(self) -> int:
        return max(0, len(self._lines) - CAP)

    def _index(self, row: Row) -> int:
        return next(index for index, line in enumerate(self._lines) if line.row is row)

    def insert(self, text: str) -> None:
        """Newest first."""
        new = _Line.of(text)
        if not any(tables.is_separator(line.text) for line in self._lines):
            self._lines[:0] = [_Line.of(line) for line in rows.HEADER]
        day = day_of(new.row) if new.row else ""
        older = (
            index for index, line in enumerate(self._lines) if line.row and day_of(line.row) <= day
        )
        at = next(older, None)
        if at is None:
            at = (
                max(
                    i
                    for i, line in enumerate(self._lines)
                    if line.row or tables.is_separator(line.text)
                )
                + 1
            )
        self._lines.insert(at, new)

    def replace(self, row: Row, text: str) -> None:
        self._lines[self._index(row)] = _Line.of(text)

    def remove(self, row: Row) -> None:
        del self._lines[self._index(row)]

    def overflow(self) -> list[Row]:
        """The oldest settled rows, as many as it takes to get under the cap. A pending row never leaves."""
        settled = [row for row in reversed(self.rows) if row.state in ("promoted", "dismissed")]
        return sorted(settled, key=day_of)[: self.excess]

    def text(self, now: datetime) -> str:
        """The file. Its stamp moves only if the table has."""
        lines = [line.text for line in self._lines]
        if lines == self._typed:
            return self._original
        above = self._outline.lines[: self._block.begin + 1]
        stamps = (
            n
            for n, line in self._outline.prose(0, self._block.begin)
            if line.strip().lower().startswith(_STAMP)
        )
        if (stamp := next(stamps, None)) is not None:
            above[stamp] = f"{_STAMP} {now:%m-%d-%Y %H:%M}"
        return "\n".join([*above, *lines, *self._outline.lines[self._block.end :]])


def with_archived(lines: list[str], text: str) -> str:
    """The archive with these rows at the end of its table, unless a run that was cut off has put them there."""
    outline = Outline(text)
    rows.refuse_other_columns(outline)
    present = {line.strip() for _, line in outline.prose()}
    new = [line for line in lines if line.strip() not in present]
    table = [number for number, line in outline.prose() if re.match(r"\s*\|", line)]
    if not new:
        return text
    if table:
        return outline.replaced(table[-1] + 1, table[-1] + 1, new)
    return blocks.insert(outline, [*(rows.HEADER if text.strip() else _NEW_ARCHIVE), *new])
