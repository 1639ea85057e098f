"""The rows of the table in LEARNINGS.md and in its archive."""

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
    line: int  # from 0
    date: str  # as typed
    ticket: str
    finding: str
    status: str  # as typed, less its comments
    cells: tuple[str, ...]  # as typed, spacing and all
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
        """The finding with its spacing, escapes and marks."""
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
            if not marks.marks_in(finding):  # a new finding is as private as the old
                finding += marks.marks_in(finding_cell)
            finding_cell = f" {finding} "
        if status:
            comments = "".join(_COMMENT.findall(status_cell))
            status_cell = f" {status}{comments} "
        cells = (date_cell, ticket_cell, finding_cell, status_cell)
        return self.text.replace("|".join(self.cells), "|".join(cells), 1)


def as_cell(text: str) -> str:
    """Return text that can break neither a row nor the block."""
    return tables.as_cell(blocks.inert(text))


def new_line(*, day: str, ticket: str, source: str, finding: str, status: str) -> str:
    """Return a new row. The finding and the status must be cells already."""
    return f"| {day} | [{as_cell(ticket)}]({quote(source)}) | {finding} | {status} |"


def _column_names(line: str) -> list[str]:
    return [cell.strip().lower() for cell in tables.raw_cells(line)]


def is_header(line: str) -> bool:
    return _column_names(line) == _COLUMNS


def refuse_other_columns(outline: Outline, start: int = 0, end: int | None = None) -> None:
    """Raise Refusal for a table of learnings whose columns are not canon's.

    Cells are known by their place, so with another column a row would be misread, and then damaged.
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
    """Return the row that a line holds, if it holds one.

    A raw pipe in a finding makes extra cells, so the finding is whatever lies between the others.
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
    """Return the rows among these lines."""
    found = (parse_line(line, number) for number, line in outline.visible(start, end))
    return [row for row in found if row]


@cached
def in_text(text: str) -> Sequence[Row]:
    """Return the rows of a whole file."""
    return parse(Outline(text))
