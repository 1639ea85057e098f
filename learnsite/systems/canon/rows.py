"""The table in LEARNINGS.md and in its archive."""

from __future__ import annotations

import re
from dataclasses import dataclass

from learnsite.text import blocks, tables
from learnsite.text.outline import Outline

LIVE, ARCHIVE = "LEARNINGS.md", "LEARNINGS-archive.md"
MARKERS = blocks.Markers("<!-- canon:learnings:BEGIN -->", "<!-- canon:learnings:END -->")
HEADER = ("| Date | Ticket | Finding | Status |", "|---|---|---|---|")


@dataclass(frozen=True)
class Row:
    line: int  # from 0
    date: str
    ticket: str
    finding: str
    status: str  # as typed

    @property
    def state(self) -> str:
        word = re.match(r"unpromoted|promoted|dismissed", self.status.lower().strip("`*_ "))
        return word[0] if word else "unknown"

    @property
    def targets(self) -> tuple[str, ...]:
        lists = re.findall(r"(?:→|->)\s*([^`→]+)", self.status)
        names = (re.sub(r"\s+and\b.*|\s+\(.*", "", name).strip() for found in lists for name in found.split(","))
        return tuple(dict.fromkeys(filter(None, names)))


def is_header(line: str) -> bool:
    return [cell.strip().lower() for cell in tables.raw_cells(line)] == ["date", "ticket", "finding", "status"]


def parse(outline: Outline, start: int = 0, end: int | None = None) -> list[Row]:
    """A raw pipe in a finding makes extra cells, so the finding is whatever lies between the others."""
    rows = []
    for number, line in outline.prose(start, end):
        cells = tables.raw_cells(line)
        if len(cells) >= 4 and not is_header(line) and not tables.is_separator(line):
            label = re.match(r"[\s`*]*\[?[`*]*([^\]`*]*)", cells[1])
            ticket = label[1].strip() if label else ""
            rows.append(Row(number, cells[0].strip(), ticket, tables.cell_text(*cells[2:-1]), cells[-1].strip()))
    return rows
