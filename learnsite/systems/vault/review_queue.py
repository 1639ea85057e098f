"""Reading, adding and closing the gaps (open questions) in the vault's review queue.

The queue has no specified format, so table rows and list items both count.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator

from learnsite.model.entry import PendingItem, ReviewItem
from learnsite.source.note import Note
from learnsite.text import dates
from learnsite.text.editing import appending, blocks
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline, Section

_DONE = r"\b(done|closed|resolved|answered|dismissed|completed?)\b|已完成|已解决|已关闭"
_CLOSED_CELL = re.compile(rf"\W*({_DONE})|\s*(✅|~~|\[x\])", re.IGNORECASE)
_CLOSED_TITLE = re.compile(rf"{_DONE}|✅|~~", re.IGNORECASE)
_OPEN_TITLE = re.compile(
    r"\b(pending|open|waiting|outstanding|unresolved|to ?do|to be|not)\b|待", re.IGNORECASE
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ENDS_WITH_ITEM = re.compile(r"^- .*\n\Z", re.MULTILINE)

# The names of a table's columns.
_DATE_COLUMN = re.compile("date|日期", re.IGNORECASE)
_STATUS_COLUMN = re.compile("status|状态", re.IGNORECASE)
_PROBE_COLUMN = re.compile("probe|next|action|行动|建议", re.IGNORECASE)

# The first match applies: tick the checkbox, set the status cell, or else insert a ticked box.
_CLOSING_REWRITES = (
    (re.compile(r"^(\s*(?:[-*+|]|\d+[.)])\s*)\[ \]"), r"\1[x]"),
    (re.compile(r"(\|\s*)(?:open|pending|todo)(?=\s*(?:\||$))", re.IGNORECASE), r"\1done"),
    (re.compile(r"^(\s*(?:[-*+]\s|\d+[.)]\s|\|)?\s*)"), r"\1[x] "),
)
PREFIX = "gap-"
_ID_DIGITS = 8

_OPEN = "open"  # in a status cell
_UNCHECKED = "[ ]"
_PROSE_LENGTH = 30  # a cell this long is prose, even if it starts with a status word


class _Queue:
    """The review queue, with its sections classified by heading as pending, closed or neither."""

    def __init__(self, text: str) -> None:
        self.outline = Outline(text)
        self.pending: list[Section] = []
        self._closed: list[Section] = []
        for section in self.outline.sections:
            if section.level == 1:
                continue
            if _OPEN_TITLE.search(section.title):
                self.pending.append(section)
            elif _CLOSED_TITLE.search(section.title):
                self._closed.append(section)

    def is_closed(self, line: int) -> bool:
        return _is_within(line, self._closed)

    def is_open(self, line: int) -> bool:
        """Return whether a line is in no closed section, and in a pending one if any exist."""
        if self.is_closed(line):
            return False
        return not self.pending or _is_within(line, self.pending)


def _is_within(line: int, sections: list[Section]) -> bool:
    return any(section.start < line < section.end for section in sections)


def open_gaps(note: Note) -> Iterator[ReviewItem]:
    """Yield the items of the queue that are still open."""
    queue = _Queue(note.text)
    for line, cells in sorted(_items(queue.outline)):
        if not any(cells) or any(map(_says_closed, cells)) or queue.is_closed(line):
            continue
        if queue.is_open(line) or cells[0].startswith(_UNCHECKED):
            yield _waiting(line, cells)


def _items(outline: Outline) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and cells of each list item and table row, except header rows."""
    for number, text in outline.list_items():
        yield number, [text]
    for number, line in outline.prose():
        next_line = outline.text(number + 1, number + 2)
        if not (tables.is_separator(line) or tables.is_separator(next_line)):
            cells = tables.raw_cells(line, keep_code=True)
            yield number, [tables.cell_text(cell) for cell in cells]


def _says_closed(cell: str) -> bool:
    may_be_status = len(cell) < _PROSE_LENGTH or cell.startswith(("~", "["))
    return may_be_status and bool(_CLOSED_CELL.match(cell))


def _waiting(line: int, cells: list[str]) -> ReviewItem:
    day = _DAY.search(" ".join(cells))
    texts = [
        cell.removeprefix(f"{_UNCHECKED} ") for cell in cells if cell and not _DAY.fullmatch(cell)
    ]
    text = " · ".join(text for text in texts if text.lower() != _OPEN)
    return ReviewItem(
        reason="Open gap",
        text=text,
        subject=PendingItem(_id_of(text)),
        line=line + 1,
        date=dates.leading_day(day[0]) if day else None,
    )


def _id_of(text: str) -> str:
    return PREFIX + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_ID_DIGITS]


def with_closed(text: str, line: int) -> str:
    """Return the queue with the item on `line` (1-based) marked as done, in the item's format."""
    outline = Outline(text)
    typed = outline.lines[line - 1]
    for pattern, replacement in _CLOSING_REWRITES:
        closed, is_changed = pattern.subn(replacement, typed, count=1)
        if is_changed:
            return outline.replaced(line - 1, line, [closed])
    return text


def with_gap(text: str, *, today: str, gap: str, probe: str, mark: str) -> str:
    """Return the queue with a gap added to its pending items, in the same format as them."""
    if gap in text or tables.as_cell(gap) in text:
        return text
    queue = _Queue(text)
    outline = queue.outline
    if table := _open_table(queue):
        header = outline.lines[table.start].strip().removeprefix("|")
        row = _row(tables.raw_cells(f"|{header}"), today, gap + mark, probe)
        end = max(number for number in table if "|" in outline.lines[number]) + 1
        return outline.replaced(end, end, [row])
    item = f"- {_UNCHECKED} {today} {_with_probe(gap, probe)}{mark}"
    if queue.pending:
        return appending.add_to(outline, queue.pending[0], [item])
    if queue.is_closed(len(outline.lines) - 1):
        return blocks.insert(outline, ["## Pending", "", item])
    if _ENDS_WITH_ITEM.search(text):
        return f"{text}{item}\n"
    return blocks.insert(outline, [item])


def _open_table(queue: _Queue) -> range | None:
    """Return the line range of the table that a new gap goes into, or None.

    That is the first table in a pending section or, with no such section, the last open table.
    """
    found = [
        range(*token.map)
        for token in queue.outline.tokens
        if token.type == "table_open" and token.map and queue.is_open(token.map[0])
    ]
    if not found:
        return None
    return found[0] if queue.pending else found[-1]


def _with_probe(gap: str, probe: str) -> str:
    return f"{gap} Probe: {probe}" if probe else gap


def _row(columns: list[str], today: str, gap: str, probe: str) -> str:
    """Return a table row for a gap, filling the date, status and probe columns by their names.

    The gap's text goes in the first other column, or else in the last column.
    """
    cells = [_cell_for(column, today, probe) for column in columns]
    if probe not in cells:
        gap = _with_probe(gap, probe)
    gap_column = cells.index(None) if None in cells else -1
    cells[gap_column] = gap
    joined = " | ".join(tables.as_cell(cell or "") for cell in cells)
    return f"| {joined} |"


def _cell_for(column: str, today: str, probe: str) -> str | None:
    if _DATE_COLUMN.search(column):
        return today
    if _STATUS_COLUMN.search(column):
        return _OPEN
    if _PROBE_COLUMN.search(column):
        return probe
    return None
