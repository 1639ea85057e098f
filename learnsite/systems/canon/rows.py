"""Parsing and formatting the table rows of LEARNINGS.md and its archive."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import quote

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.text import dates
from learnsite.text.editing import blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import marks

MARKERS = blocks.Markers("<!-- canon:learnings:BEGIN -->", "<!-- canon:learnings:END -->")
HEADER = ("| Date | Ticket | Finding | Status |", "|---|---|---|---|")

# The states of a row.
UNPROMOTED = "unpromoted"
PROMOTED = "promoted"
DISMISSED = "dismissed"
UNKNOWN = "unknown"
SETTLED = (PROMOTED, DISMISSED)

_COLUMNS = ["date", "ticket", "finding", "status"]
_COMMENT = re.compile(r" ?<!--[^<>]*-->")
_STATE = re.compile(rf"[`*_\s]*(?P<state>{UNPROMOTED}|{PROMOTED}|{DISMISSED})", re.IGNORECASE)
# A ticket's id, which may be a link's label, and may be bold or code.
_TICKET = re.compile(r"[\s`*]*\[?[`*]*(?P<id>[^\]`*]*)")
_AFTER_ARROW = re.compile(r"(?:→|->)\s*([^`→]+)")
_REMARK_AFTER_TARGET = re.compile(r"\s+and\b.*|\s+\(.*")


@dataclass(frozen=True)
class Row:
    """One parsed row. `text` is its whole line."""

    line: int  # from 0
    date: str  # as typed
    ticket: str
    finding: str
    status: str  # as typed, without its comments
    cells: tuple[str, ...]  # as typed, including spacing
    text: str

    @property
    def day(self) -> str:
        """The date as YYYY-MM-DD, or an empty string if it is unclear."""
        try:
            return dates.day(self.date)
        except ValueError:
            return ""

    @property
    def typed_finding(self) -> str:
        """The finding cell as typed, including its spacing, escapes and private marks."""
        return "|".join(self.cells[2:-1])

    @property
    def state(self) -> str:
        """The word that the status starts with, or `UNKNOWN`."""
        found = _STATE.match(self.status)
        return found["state"].lower() if found else UNKNOWN

    @property
    def targets(self) -> tuple[str, ...]:
        """The paths that the status says the learning was promoted to."""
        targets = []
        for listed in _AFTER_ARROW.findall(self.status):
            for typed in listed.split(","):
                if target := _REMARK_AFTER_TARGET.sub("", typed).strip():
                    targets.append(target)
        return tuple(dict.fromkeys(targets))

    def changed(self, *, date: str = "", finding: str = "", status: str = "") -> str:
        """Return the row's line with these cells replaced, and the others as they were."""
        date_cell = self.cells[0]
        ticket_cell = self.cells[1]
        finding_cell = self.typed_finding
        status_cell = self.cells[-1]
        if date:
            date_cell = f" {date} "
        if finding:
            if not marks.marks_in(finding):  # keep the old finding's private marks
                finding += marks.marks_in(finding_cell)
            finding_cell = f" {finding} "
        if status:
            comments = "".join(_COMMENT.findall(status_cell))
            status_cell = f" {status}{comments} "
        cells = (date_cell, ticket_cell, finding_cell, status_cell)
        return self.text.replace("|".join(self.cells), "|".join(cells), 1)


def as_cell(text: str) -> str:
    """Escape text for a table cell, so that it cannot break the row or the managed block."""
    return tables.as_cell(blocks.escape_line(text))


def new_line(*, day: str, ticket: str, source: str, finding: str, status: str) -> str:
    """Return the line for a new row. `finding` and `status` must already be escaped as cells."""
    return f"| {day} | [{as_cell(ticket)}]({quote(source)}) | {finding} | {status} |"


def _column_names(line: str) -> list[str]:
    return [cell.strip().lower() for cell in tables.raw_cells(line)]


def is_header(line: str) -> bool:
    return _column_names(line) == _COLUMNS


def refuse_other_columns(outline: Outline, start: int = 0, end: int | None = None) -> None:
    """Raise Refusal for a learnings table whose columns differ from canon's.

    Cells are identified by position, so an extra column would make rows be misread and then
    corrupted on rewrite.
    """
    for (number, line), (_, below) in pairwise(outline.visible(start, end)):
        if not tables.is_separator(below):
            continue
        names = _column_names(line)
        if "ticket" in names and "status" in names and names != _COLUMNS:
            message = f"The table's columns are not canon's: {HEADER[0]}."
            remedy = "Move the other column's text into the Finding."
            raise Refusal("not-managed", message, remedy, number + 1)


def parse_line(line: str, number: int = 0) -> Row | None:
    """Parse a line as a row. Return None for a header, a separator or a line that is not a row.

    An unescaped pipe in a finding makes extra cells, so the finding is everything between the
    ticket cell and the last cell.
    """
    cells = tables.raw_cells(line)
    if len(cells) > len(_COLUMNS) and not line.rstrip().endswith("|") and _STATE.match(cells[-2]):
        cells.pop()  # a remark after the row, which GitHub drops too
    if len(cells) < len(_COLUMNS) or is_header(line) or tables.is_separator(line):
        return None
    date_cell, ticket_cell, *finding_cells, status_cell = cells
    ticket = _TICKET.match(ticket_cell)
    return Row(
        line=number,
        date=date_cell.strip(),
        ticket=ticket["id"].strip() if ticket else "",
        finding=marks.without_marks(tables.cell_text(*finding_cells)),
        status=_COMMENT.sub("", status_cell).strip(),
        cells=tuple(cells),
        text=line,
    )


def parse(outline: Outline, start: int = 0, end: int | None = None) -> list[Row]:
    """Return the rows between lines `start` and `end`, excluding any in code or comments."""
    found = (parse_line(line, number) for number, line in outline.visible(start, end))
    return [row for row in found if row]


@cached
def in_text(text: str) -> Sequence[Row]:
    """Return the rows of a whole file."""
    return parse(Outline(text))
