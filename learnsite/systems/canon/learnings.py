"""Building one learning entry per ticket, from its table row, its candidate file, or both.

If both give a status, the row's is used.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Learning
from learnsite.model.entry import Entry, PendingLearning, ReviewItem
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.canon import candidate, layout, rows
from learnsite.systems.canon.layout import FIELDS, NAME
from learnsite.systems.notes import note_entry
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import headline
from learnsite.text.strings import count

_MAX_TICKETS_NAMED = 8  # in one message


class RowValues(NamedTuple):
    """The values in a row.

    The row's path and line are excluded, so that moving the row does not invalidate the cached
    entry of its candidate.
    """

    finding: str
    state: str
    status: str  # as typed
    targets: tuple[str, ...]
    day: str | None


class ShownRow(NamedTuple):
    """A ticket's first row, with its location. Later rows for the same ticket are not shown."""

    ticket: str
    path: str
    line: int
    values: RowValues


class LearningSources(NamedTuple):
    """The candidate file and the row of one learning. Either may be missing."""

    ticket: str  # its id, in lower case
    note: Note | None
    row: ShownRow | None


def claim(
    tree: Tree, tables: tuple[Note, ...], candidates: Mapping[str, str]
) -> list[LearningSources]:
    """Claim the candidate files, given by ticket id, and pair each with its row in `tables`."""
    paths = {ticket.lower(): path for ticket, path in candidates.items()}
    shown = _shown_rows(tree, tables)
    claimed = []
    for ticket in dict.fromkeys([*shown, *paths]):
        note = tree.claim(paths.get(ticket))
        claimed.append(LearningSources(ticket, note, shown.get(ticket)))
    _report_absent_sources(tree, [row for ticket, row in shown.items() if ticket not in paths])
    return claimed


def claim_tables(tree: Tree) -> tuple[Note, ...]:
    """Claim LEARNINGS.md and its archive, if they have canon's table."""
    tables = []
    for name in (layout.LEARNINGS, layout.ARCHIVE):
        note = tree.note(tree.find("", name))
        if note is None:
            continue
        if _has_table(note):
            tree.claim(note.path)
            tables.append(note)
        else:
            layout.report_not_recognised(tree, note.path, rows.HEADER[0])
    return tuple(tables)


@cached
def _has_table(note: Note) -> bool:
    outline = Outline(note.text)
    if blocks.mentions(outline, rows.MARKERS):
        return True
    return any(rows.is_header(line) for _, line in outline.prose())


@cached_reader
def _shown_rows(reporter: Reporter, tables: tuple[Note, ...]) -> Mapping[str, ShownRow]:
    """Return each ticket's first row, by its id in lower case."""
    shown: dict[str, ShownRow] = {}
    for note in tables:
        for row in _rows_of(reporter, note):
            line = row.line + 1
            if row.ticket.lower() in shown:
                message = f"{row.ticket} already has a row, which is the one shown."
                remedy = "Merge the two rows."
                reporter.report("info", "duplicate-row", note.path, line, message, remedy)
            elif row.ticket:
                day = reporter.day(row.date, note.path, line)
                values = RowValues(row.finding, row.state, row.status, row.targets, day)
                shown[row.ticket.lower()] = ShownRow(row.ticket, note.path, line, values)
    return shown


def _rows_of(reporter: Reporter, note: Note) -> list[rows.Row]:
    """Return the rows in the file's managed block, or in the whole file if no block is valid."""
    outline = Outline(note.text)
    try:
        block = blocks.find(outline, rows.MARKERS)
    except Refusal as refusal:
        reporter.problems.append(refusal.at(note.path))
        block = None
    return rows.parse(outline, block.begin, block.end) if block else rows.parse(outline)


def _report_absent_sources(reporter: Reporter, without_source: Iterable[ShownRow]) -> None:
    """Report the rows whose candidate file is missing, as one problem per table."""
    by_table: dict[str, list[ShownRow]] = defaultdict(list)
    for row in without_source:
        by_table[row.path].append(row)
    for path, found in by_table.items():
        named = ", ".join(row.ticket for row in found[:_MAX_TICKETS_NAMED])
        if len(found) > _MAX_TICKETS_NAMED:
            named += ", …"
        message = f"The source of {count(len(found), 'row')} is not checked out: {named}."
        remedy = "That is normal where .tickets/ is ignored."
        reporter.report("info", "absent-source", path, found[0].line, message, remedy)


def entries(
    reporter: Reporter, claimed: Iterable[LearningSources], tickets: Mapping[str, Entry]
) -> Iterator[Entry]:
    """Yield the learning entries. `tickets` maps a lower-case ticket id to the parent entry."""
    for ticket, note, row in claimed:
        if note:
            values = row.values if row else None
            yield _candidate_entry(reporter, note, values, tickets.get(ticket))
        elif row:
            yield _row_entry(row, tickets.get(ticket))


@cached_reader
def _candidate_entry(
    reporter: Reporter, note: Note, row: RowValues | None, parent: Entry | None
) -> Entry:
    ticket = layout.ticket_of(note.path)
    entry = note_entry(reporter, note, NAME, "learning", ticket, FIELDS)
    entry = replace(
        entry,
        title=candidate.title(note) or ticket,
        body=candidate.for_display(note),
        parent=parent,
    )
    if row:
        entry = _with_row(replace(entry, preface=row.finding), row)
    else:
        finding = candidate.finding(note)
        status = entry.status or rows.UNPROMOTED
        entry = replace(entry, summary=finding, status=status, details=Learning(finding))
    return _with_waiting(entry)


@cached
def _row_entry(row: ShownRow, parent: Entry | None) -> Entry:
    """Return the entry for a learning whose candidate file is absent or unpublished."""
    entry = Entry(
        system=NAME,
        kind="learning",
        key=row.ticket,
        title=headline(row.values.finding) or row.ticket,
        source=row.path,
        line=row.line,
        body=row.values.finding,
        body_line=row.line,
        parent=parent,
    )
    return _with_waiting(_with_row(entry, row.values))


def _with_row(entry: Entry, row: RowValues) -> Entry:
    facts = dict(entry.facts)
    if row.state == rows.UNKNOWN:
        facts["Status"] = row.status.strip("`")
    return replace(
        entry,
        summary=row.finding,
        status=entry.status if entry.retired else row.state,
        is_stated_current=entry.is_stated_current and row.state != rows.DISMISSED,
        date=row.day or entry.date,
        details=Learning(row.finding, row.targets),
        facts=facts,
    )


def _with_waiting(entry: Entry) -> Entry:
    """Return the entry, marked as waiting for review if it is still unpromoted."""
    if entry.status != rows.UNPROMOTED:
        return entry
    subject = PendingLearning(entry.key)
    waiting = ReviewItem("Unpromoted learning", entry.summary, entry.line, subject=subject)
    return replace(entry, waiting=(*entry.waiting, waiting))
