"""The table in LEARNINGS.md and in its archive."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from learnsite.model.problem import Refusal
from learnsite.text import blocks, marks, tables
from learnsite.text.outline import Outline

LIVE, ARCHIVE = "LEARNINGS.md", "LEARNINGS-archive.md"
MARKERS = blocks.Markers("<!-- canon:learnings:BEGIN -->", "<!-- canon:learnings:END -->")
HEADER = ("| Date | Ticket | Finding | Status |", "|---|---|---|---|")
_COMMENT = re.compile(r" ?<!--[^<>]*-->")
_STATE = re.compile(r"[`*_\s]*(unpromoted|promoted|dismissed)", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int  # from 0
    date: str
    ticket: str
    finding: str
    status: str  # as typed, less its comments
    cells: tuple[str, ...]  # as typed, spacing and all
    text: str

    def changed(self, *, date: str = "", finding: str = "", status: str = "") -> str:
        """Its line with these cells replaced, and the others as they were."""
        first, ticket, *middle, last = self.cells
        if finding and not marks.marks_in(finding):  # a new finding is as private as the old
            finding += marks.marks_in("|".join(middle))
        cells = [f" {date} " if date else first, ticket, *([f" {finding} "] if finding else middle)]
        cells.append(f" {status}{''.join(_COMMENT.findall(last))} " if status else last)
        return self.text.replace("|".join(self.cells), "|".join(cells), 1)

    @property
    def state(self) -> str:
        word = _STATE.match(self.status)
        return word[1].lower() if word else "unknown"

    @property
    def targets(self) -> tuple[str, ...]:
        lists = re.findall(r"(?:→|->)\s*([^`→]+)", self.status)
        names = (
            re.sub(r"\s+and\b.*|\s+\(.*", "", name).strip()
            for found in lists
            for name in found.split(",")
        )
        return tuple(dict.fromkeys(filter(None, names)))


def is_header(line: str) -> bool:
    return [cell.strip().lower() for cell in tables.raw_cells(line)] == [
        "date",
        "ticket",
        "finding",
        "status",
    ]


def refuse_other_columns(outline: Outline, start: int = 0, end: int | None = None) -> None:
    """Cells are known by their place, so with another column a row would be misread, and then damaged."""
    for (number, line), (_, below) in pairwise(outline.visible(start, end)):
        names = [cell.strip().lower() for cell in tables.raw_cells(line)]
        if (
            tables.is_separator(below)
            and {"ticket", "status"} <= set(names)
            and not is_header(line)
        ):
            message = f"The table's columns are not canon's: {HEADER[0]}."
            raise Refusal(
                "not-managed", message, "Move the other column's text into the Finding.", number + 1
            )


def parse_line(line: str, number: int = 0) -> Row | None:
    """A raw pipe in a finding makes extra cells, so the finding is whatever lies between the others."""
    cells = tables.raw_cells(line)
    if len(cells) > 4 and not line.rstrip().endswith("|") and _STATE.match(cells[-2]):
        cells.pop()  # a remark after the row, which GitHub drops too
    if len(cells) < 4 or is_header(line) or tables.is_separator(line):
        return None
    label = re.match(r"[\s`*]*\[?[`*]*([^\]`*]*)", cells[1])
    ticket = label[1].strip() if label else ""
    finding = marks.without_marks(tables.cell_text(*cells[2:-1]))
    return Row(
        number,
        cells[0].strip(),
        ticket,
        finding,
        _COMMENT.sub("", cells[-1]).strip(),
        tuple(cells),
        line,
    )


def parse(outline: Outline, start: int = 0, end: int | None = None) -> list[Row]:
    return [
        row for number, line in outline.visible(start, end) if (row := parse_line(line, number))
    ]
