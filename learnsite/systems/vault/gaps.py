"""The review queue's open items. Its form is unspecified, so table rows and list items both count."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.entry import Waiting
from learnsite.source.note import Note
from learnsite.text import blocks, dates, prose, tables
from learnsite.text.marks import without_marks
from learnsite.text.outline import Outline, Section, without_obsidian_comments

_DONE = r"\b(done|closed|resolved|answered|dismissed|completed?)\b|已完成|已解决|已关闭"
_CLOSED_CELL = re.compile(rf"\W*({_DONE})|\s*(✅|~~|\[x\])", re.IGNORECASE)
_CLOSED_TITLE = re.compile(rf"{_DONE}|✅|~~", re.IGNORECASE)
_OPEN_TITLE = re.compile(
    r"\b(pending|open|waiting|outstanding|unresolved|to ?do|to be|not)\b|待", re.IGNORECASE
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class _Queue:
    """Its headings may set apart what is pending, what is done, and what is only said about the queue."""

    def __init__(self, text: str) -> None:
        self.outline = Outline(text)
        sections = [section for section in self.outline.sections if section.level > 1]
        self.pending = [section for section in sections if _OPEN_TITLE.search(section.title)]
        self._closed = [
            s for s in sections if s not in self.pending and _CLOSED_TITLE.search(s.title)
        ]

    def is_closed(self, line: int) -> bool:
        return _lies_in(line, self._closed)

    def is_open(self, line: int) -> bool:
        return not self.is_closed(line) and (not self.pending or _lies_in(line, self.pending))


def _lies_in(line: int, sections: list[Section]) -> bool:
    return any(section.start < line < section.end for section in sections)


def open_gaps(note: Note) -> Iterator[Waiting]:
    queue = _Queue(without_marks(without_obsidian_comments(note.text)))
    outline = queue.outline
    items = [(line, [text]) for line, text in outline.list_items()]
    for line, text in outline.visible():
        following = "".join(outline.lines[line + 1 : line + 2])
        if not tables.is_separator(text) and not tables.is_separator(following):
            items.append(
                (line, [tables.cell_text(cell) for cell in tables.raw_cells(text, keep_code=True)])
            )
    for line, cells in sorted(items):
        if not any(cells) or any(
            _CLOSED_CELL.match(cell) for cell in cells if len(cell) < 30 or cell[0] in "~["
        ):
            continue
        if queue.is_open(line) or (cells[0].startswith("[ ]") and not queue.is_closed(line)):
            day = _DAY.search(" ".join(cells))
            told = [
                cell.removeprefix("[ ] ") for cell in cells if cell and not _DAY.fullmatch(cell)
            ]
            text = " · ".join(cell for cell in told if cell.lower() != "open")
            yield Waiting("Open gap", text, line + 1, dates.leading_day(day[0]) if day else None)


def with_gap(text: str, today: str, told: str, probe: str, mark: str) -> str:
    """Return the queue with a gap among its pending items, in the form that those have."""
    if told in text or tables.as_cell(told) in text:
        return text
    queue = _Queue(text)
    outline = queue.outline
    spans = [
        range(*token.map) for token in outline.tokens if token.type == "table_open" and token.map
    ]
    if open_tables := [span for span in spans if queue.is_open(span.start)]:
        table = open_tables[0 if queue.pending else -1]
        end = max(number for number in table if "|" in outline.lines[number]) + 1
        header = tables.raw_cells("|" + outline.lines[table.start].strip().removeprefix("|"))
        return outline.replaced(end, end, [_row(header, today, told + mark, probe)])
    item = f"- [ ] {today} {told}" + (f" Probe: {probe}" if probe else "") + mark
    if queue.pending:
        return prose.add_to(outline, queue.pending[0], [item])
    if queue.is_closed(len(outline.lines) - 1):
        return blocks.insert(outline, ["## Pending", "", item])
    return (
        f"{text}{item}\n" if re.search(r"(?m)^- .*\n\Z", text) else blocks.insert(outline, [item])
    )


def _row(header: list[str], today: str, told: str, probe: str) -> str:
    """The queue's columns are the vault's own, so they are filled by their names, and the gap takes the first other."""
    roles = {"date|日期": today, "status|状态": "open", "probe|next|action|行动|建议": probe}
    cells = [
        next((value for names, value in roles.items() if re.search(names, name, re.I)), None)
        for name in header
    ]
    told += f" Probe: {probe}" if probe and probe not in cells else ""
    cells[cells.index(None) if None in cells else -1] = told
    return f"| {' | '.join(tables.as_cell(cell or '') for cell in cells)} |"
