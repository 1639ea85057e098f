"""The open items of the review queue. Its form is unspecified, so table rows and list items both count."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model import Waiting
from learnsite.repo.tree import Note
from learnsite.text import dates, tables
from learnsite.text.outline import Outline, without_obsidian_comments

_CLOSED = re.compile(
    r"\W*(done|closed|resolved|answered|dismissed|completed?|已完成|已解决|已关闭)\b|\s*(✅|~~|\[x\])", re.I
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def open_gaps(note: Note) -> Iterator[Waiting]:
    outline = Outline(without_obsidian_comments(note.text))
    items = [(line, [text]) for line, text in outline.list_items()]
    for line, text in outline.prose():
        following = "".join(outline.lines[line + 1 : line + 2])
        if not tables.is_separator(text) and not tables.is_separator(following):
            items.append((line, [tables.cell_text(cell) for cell in tables.raw_cells(text, keep_code=True)]))
    closed = [section for section in outline.sections if _CLOSED.match(section.title)]
    for line, cells in sorted(items):
        settled = any(_CLOSED.match(cell) for cell in cells if len(cell) < 30 or cell[0] in "~[")
        if any(cells) and not settled and not any(section.start < line < section.end for section in closed):
            day = _DAY.search(" ".join(cells))
            told = [cell.removeprefix("[ ] ") for cell in cells if cell and not _DAY.fullmatch(cell)]
            text = " · ".join(cell for cell in told if cell.lower() != "open")
            yield Waiting("Open gap", text, line + 1, dates.leading_day(day[0]) if day else None)
