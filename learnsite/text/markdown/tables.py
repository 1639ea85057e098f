"""Table rows, read from their lines so that a raw pipe in a code span loses nothing."""

from __future__ import annotations

import re

from learnsite.text.words import CODE_SPAN, one_line

_SEPARATOR = re.compile(r"\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*")
PIPE = re.compile(r"(?<!\\)\|")


def is_separator(line: str) -> bool:
    return "|" in line and bool(_SEPARATOR.fullmatch(line))


def raw_cells(line: str, *, keep_code: bool = False) -> list[str]:
    """Return the cells of a row, with their spacing and escapes; none if the line is no row."""
    line = line.strip()
    if not line.startswith("|"):
        return []
    if keep_code:
        line = CODE_SPAN.sub(lambda span: PIPE.sub(r"\\|", span[0]), line)
    cells = PIPE.split(line)[1:]
    return cells[:-1] if cells[-1] == "" else cells


def cell_text(*cells: str) -> str:
    """Return the text of one cell, or of several that a raw pipe split."""
    return "|".join(cells).strip().replace("\\|", "|")


def as_cell(text: str) -> str:
    return PIPE.sub(r"\\|", one_line(text))
