"""Reading and writing table rows as raw lines.

The Markdown parser is not used, since an unescaped pipe in a code span can make it drop text.
"""

from __future__ import annotations

import re

from learnsite.text.strings import CODE_SPAN, one_line

_SEPARATOR = re.compile(r"\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*")
PIPE = re.compile(r"(?<!\\)\|")


def is_separator(line: str) -> bool:
    return "|" in line and bool(_SEPARATOR.fullmatch(line))


def raw_cells(line: str, *, keep_code: bool = False) -> list[str]:
    """Return a row's cells with their spacing and escapes, or [] if the line is not a row.

    With `keep_code`, a pipe inside a code span is escaped and does not split the cell.
    """
    line = line.strip()
    if not line.startswith("|"):
        return []
    if keep_code:
        line = CODE_SPAN.sub(lambda span: PIPE.sub(r"\\|", span[0]), line)
    cells = PIPE.split(line)[1:]
    return cells[:-1] if cells[-1] == "" else cells


def cell_text(*cells: str) -> str:
    """Return a cell's text, with pipes unescaped. Several cells are joined with pipes."""
    return "|".join(cells).strip().replace("\\|", "|")


def as_cell(text: str) -> str:
    return PIPE.sub(r"\\|", one_line(text))
