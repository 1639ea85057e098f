"""Changing LEARNINGS.md and its archive, a row or a cell at a time."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from learnsite.systems.canon import rows
from learnsite.systems.canon.rows import Row
from learnsite.text.editing import blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline

CAP = 80  # lines between the markers
_STAMP = "learnings-sweep last run:"
_NEW_FILE = "\n".join(
    ["# Learnings", "", _STAMP, "", rows.MARKERS.begin, *rows.HEADER, rows.MARKERS.end, ""]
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
    day: str  # its row's

    @classmethod
    def of(cls, text: str) -> _Line:
        row = rows.parse_line(text)
        return cls(text, row, row.day if row else "")


class Table:
    """The managed block of LEARNINGS.md."""

    def __init__(self, text: str) -> None:
        """This raises Refusal for a file that cannot be rewritten safely."""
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
        """Add a row, so that the newest stay first."""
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
        """Return the oldest settled rows, as many as it takes to get under the cap.

        A pending row never leaves.
        """
        settled = [row for row in reversed(self.rows) if row.state in rows.SETTLED]
        settled.sort(key=lambda row: row.day)
        return settled[: self.excess]

    def text(self, now: datetime) -> str:
        """Return the whole file. Its stamp moves only if the table has changed."""
        lines = [line.text for line in self._lines]
        if lines == self._original_lines:
            return self._original
        above = self._outline.lines[: self._block.begin + 1]
        below = self._outline.lines[self._block.end :]
        for number, line in self._outline.prose(0, self._block.begin):
            if line.strip().lower().startswith(_STAMP):
                above[number] = f"{_STAMP} {now:%m-%d-%Y %H:%M}"
                break
        return "\n".join(above + lines + below)

    def _index_of(self, row: Row) -> int:
        return next(index for index, line in enumerate(self._lines) if line.row is row)

    def _index_for(self, day: str) -> int:
        """Return the index of the first row that is no newer, or else that of the table's end."""
        end = 0
        for index, line in enumerate(self._lines):
            if line.row and line.day <= day:
                return index
            if line.row or tables.is_separator(line.text):
                end = index + 1
        return end


def with_archived(lines: list[str], text: str) -> str:
    """Return the archive with these rows at the end of its table.

    A run that was cut off may have put them there already.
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
