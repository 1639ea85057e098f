"""Editing the tables in LEARNINGS.md and its archive, one row at a time."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from learnsite.systems.canon import rows
from learnsite.systems.canon.rows import Row
from learnsite.text.editing import blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline

CAP = 80  # lines between the markers
_LAST_RUN_LABEL = "learnings-sweep last run:"
_NEW_FILE = "\n".join(
    ["# Learnings", "", _LAST_RUN_LABEL, "", rows.MARKERS.begin, *rows.HEADER, rows.MARKERS.end, ""]
)
_NEW_ARCHIVE = (
    "# Learnings archive",
    "",
    "Settled rows that no longer fit in `LEARNINGS.md`.",
    "",
    *rows.HEADER,
)


@dataclass(frozen=True)
class _Line:
    """A line of the block, which need not be a row."""

    text: str
    row: Row | None
    day: str  # the row's date, or ""

    @classmethod
    def of(cls, text: str) -> _Line:
        row = rows.parse_line(text)
        return cls(text, row, row.day if row else "")


class Table:
    """The managed block of LEARNINGS.md."""

    def __init__(self, text: str) -> None:
        """Parse the file's text. Raise Refusal if the file cannot be rewritten safely."""
        self._original = text
        self._outline = Outline(text if text.strip() else _NEW_FILE)
        self._block = blocks.require(self._outline, rows.MARKERS)
        rows.refuse_other_columns(self._outline, self._block.begin, self._block.end)
        self._original_lines = self._outline.lines[self._block.begin + 1 : self._block.end]
        self._lines = [_Line.of(line) for line in self._original_lines]

    @property
    def rows(self) -> list[Row]:
        return [line.row for line in self._lines if line.row]

    @property
    def excess(self) -> int:
        """The number of lines by which the block is over the cap."""
        return max(0, len(self._lines) - CAP)

    def insert(self, text: str) -> None:
        """Insert a row's line in date order, newest first. Add the header if it is missing."""
        if not any(tables.is_separator(line.text) for line in self._lines):
            header = [_Line.of(line) for line in rows.HEADER]
            self._lines = header + self._lines
        new = _Line.of(text)
        self._lines.insert(self._index_for(new.day), new)

    def replace(self, row: Row, text: str) -> None:
        self._lines[self._index_of(row)] = _Line.of(text)

    def remove(self, row: Row) -> None:
        del self._lines[self._index_of(row)]

    def overflow(self) -> list[Row]:
        """Return the oldest settled rows, as many as must be archived to meet the cap.

        Unsettled rows are never returned, so the table may stay over the cap.
        """
        settled = [row for row in reversed(self.rows) if row.state in rows.SETTLED]
        settled.sort(key=lambda row: row.day)
        return settled[: self.excess]

    def text(self, now: datetime) -> str:
        """Return the whole file's text. The "last run" time changes only if the table did."""
        lines = [line.text for line in self._lines]
        if lines == self._original_lines:
            return self._original
        above = self._outline.lines[: self._block.begin + 1]
        below = self._outline.lines[self._block.end :]
        for number, line in self._outline.prose(0, self._block.begin):
            if line.strip().lower().startswith(_LAST_RUN_LABEL):
                above[number] = f"{_LAST_RUN_LABEL} {now:%m-%d-%Y %H:%M}"
                break
        return "\n".join(above + lines + below)

    def _index_of(self, row: Row) -> int:
        return next(index for index, line in enumerate(self._lines) if line.row is row)

    def _index_for(self, day: str) -> int:
        """Return where to insert a row: before the first row dated `day` or earlier, else last."""
        end = 0
        for index, line in enumerate(self._lines):
            if line.row and line.day <= day:
                return index
            if line.row or tables.is_separator(line.text):
                end = index + 1
        return end


def with_archived(lines: list[str], text: str) -> str:
    """Return the archive's text with the row lines appended to its table.

    Lines that are already there are skipped, since an interrupted run may have added them.
    """
    outline = Outline(text)
    rows.refuse_other_columns(outline)
    present = {line.strip() for _, line in outline.prose()}
    new = [line for line in lines if line.strip() not in present]
    if not new:
        return text
    table = [number for number, line in outline.prose() if line.lstrip().startswith("|")]
    if table:
        end = table[-1] + 1
        return outline.replaced(end, end, new)
    head = rows.HEADER if text.strip() else _NEW_ARCHIVE
    return blocks.insert(outline, [*head, *new])
