"""Reading the table rows of DECISIONS.md and its archive as decision entries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.canon.layout import NAME, report_not_recognised
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import headline, plain
from learnsite.text.strings import as_label, short_slug

_STATUS_BY_FILE = {"DECISIONS.md": "active", "DECISIONS-archive.md": "archived"}
_HEADER = "| Date | Decision | Reason |"
_HEADER_ANYWHERE = re.compile(r"\|\s*date\s*\|\s*decision\s*\|", re.IGNORECASE)
_SUPERSEDED = re.compile(r"superseded-by:\s*(?P<day>\d{4}-\d\d-\d\d)", re.IGNORECASE)


class _Row(NamedTuple):
    line: int
    date: str  # as typed
    decision: str
    reason: str


def read(tree: Tree) -> Iterator[Found]:
    """Yield the decisions.

    Many projects have a DECISIONS.md, so the file is claimed only if it has rows in canon's table.
    """
    for name, status in _STATUS_BY_FILE.items():
        note = tree.note(tree.find("", name))
        if note is None:
            continue
        if not _rows(note):
            _report_unless_empty_table(tree, note)
        elif tree.claim(note.path):
            yield SharedFile(note.path, "decisions")
            yield from _entries(tree, note, status)


@cached_reader
def _report_unless_empty_table(reporter: Reporter, note: Note) -> None:
    if not _HEADER_ANYWHERE.search(note.text):
        report_not_recognised(reporter, note.path, _HEADER)


@cached
def _rows(note: Note) -> Sequence[_Row]:
    found = []
    in_table = False
    for number, line in Outline(note.text).prose():
        cells = tables.raw_cells(line, keep_code=True)
        if len(cells) < 2:
            continue
        date, decision, *rest = cells
        if date.strip().lower() == "date" and decision.strip().lower() == "decision":
            in_table = True
        elif in_table and decision.strip() and not tables.is_separator(line):
            reason = tables.cell_text(*rest)
            found.append(_Row(number + 1, date, tables.cell_text(decision), reason))
    return found


@cached_reader
def _entries(reporter: Reporter, note: Note, status: str) -> Sequence[Entry]:
    rows = _rows(note)
    titles_by_day = {row.date.strip(): headline(row.decision) for row in rows}
    entries = []
    for row in rows:
        day = reporter.day(row.date, note.path, row.line)
        entries.append(_entry(row, note.path, status, day, _notice(row, titles_by_day)))
    return entries


def _entry(row: _Row, path: str, status: str, day: str | None, notice: str) -> Entry:
    title = headline(row.decision)
    title_is_whole_decision = plain(row.decision, code_mark="`").rstrip(".") == title
    # There is one page per month, so that a row keeps its URL when it moves to the archive.
    month = day.rpartition("-")[0] if day else "undated"
    return Entry(
        system=NAME,
        kind="decision",
        key=month,
        title=title,
        source=path,
        line=row.line,
        anchor=short_slug(plain(title)),
        summary=row.reason,
        status=status,
        date=day,
        body=row.reason if title_is_whole_decision else f"{row.decision}\n\n{row.reason}",
        body_line=row.line,
        notice=notice,
        group=f"Decision log, {month}",
    )


def _notice(row: _Row, titles_by_day: Mapping[str, str]) -> str:
    """Return a "Superseded in part" notice if the reason has `superseded-by: DATE`, else ""."""
    superseded = _SUPERSEDED.search(row.reason)
    if superseded is None:
        return ""
    day = superseded["day"]
    successor = titles_by_day.get(day)
    link = f" by [{as_label(successor)}](#{short_slug(plain(successor))})" if successor else ""
    return f"Superseded in part on {day}{link}."
