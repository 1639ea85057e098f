"""One learning for each ticket: its row, its candidate file, or both. The row has the last word on status."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.details import Learning
from learnsite.model.entry import Entry, PendingLearning, Waiting
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.canon import candidate, rows
from learnsite.systems.canon.records import not_recognised
from learnsite.systems.canon.tickets import CANDIDATE, FOLDER, NAME, NOT_YAML
from learnsite.systems.notes import note_entry
from learnsite.text import blocks
from learnsite.text.outline import Outline
from learnsite.text.parser import headline
from learnsite.text.words import count


def candidate_files(tree: Tree) -> dict[str, str]:
    """By ticket id."""
    folders = tree.folders(tree.folder("", FOLDER))
    return {
        folder.rpartition("/")[2]: path
        for folder in folders
        if (path := tree.find(folder, CANDIDATE))
    }


def read(tree: Tree, tickets: dict[str, Entry]) -> Iterator[Entry]:
    files = {ticket.lower(): path for ticket, path in candidate_files(tree).items()}
    tabled = _rows(tree)
    sourceless: dict[str, list[rows.Row]] = {}
    for ticket in dict.fromkeys([*tabled, *files]):
        path = files.get(ticket)
        note = tree.claim(path)
        ticket_file = tree.find("", f"{FOLDER}/{ticket}/ticket.md", f"{FOLDER}/{ticket}.md")
        if tree.withhold_with(ticket_file, [path] if path else []):
            note = None
        entry = _from_candidate(tree, note) if note else None
        if ticket in tabled:
            source, row = tabled[ticket]
            entry = _with_row(tree, entry, source, row)
            if path is None:
                sourceless.setdefault(source, []).append(row)
        if entry:
            entry.parent = tickets.get(ticket)
            if entry.status == "unpromoted":
                subject = PendingLearning(entry.key)
                entry.waiting += (
                    Waiting("Unpromoted learning", entry.summary, entry.line, subject=subject),
                )
            yield entry
    for source, found in sourceless.items():
        named = ", ".join(row.ticket for row in found[:8]) + ", …" * (len(found) > 8)
        message = f"The source of {count(len(found), 'row')} is not checked out: {named}."
        tree.report(
            "info",
            "absent-source",
            source,
            found[0].line + 1,
            message,
            "That is normal where .tickets/ is ignored.",
        )


def _rows(tree: Tree) -> dict[str, tuple[str, rows.Row]]:
    found: dict[str, tuple[str, rows.Row]] = {}
    for name in (rows.LIVE, rows.ARCHIVE):
        note = tree.note(tree.find("", name))
        if note is None:
            continue
        outline = Outline(note.text)
        if not blocks.mentions(outline, rows.MARKERS) and not any(
            rows.is_header(line) for _, line in outline.prose()
        ):
            not_recognised(tree, note.path, rows.HEADER[0])
            continue
        tree.claim(note.path)
        tree.indexes[note.path] = "learnings"
        try:
            block = blocks.find(outline, rows.MARKERS)
        except Refusal as refusal:
            tree.problems.append(refusal.at(note.path))
            block = None
        for row in rows.parse(outline, *((block.begin, block.end) if block else ())):
            if row.ticket and found.setdefault(row.ticket.lower(), (note.path, row))[1] is not row:
                message = f"{row.ticket} already has a row, which is the one shown."
                tree.report(
                    "info", "duplicate-row", note.path, row.line + 1, message, "Merge the two rows."
                )
    return found


def _from_candidate(tree: Tree, note: Note) -> Entry:
    ticket = note.path.split("/")[-2]
    entry = note_entry(tree, note, NAME, "learning", ticket, fields=NOT_YAML)
    entry.title = candidate.title(note) or ticket
    entry.body, entry.status = candidate.for_display(note), entry.status or "unpromoted"
    entry.summary = candidate.finding(note)
    entry.details = Learning(entry.summary)
    return entry


def _with_row(tree: Tree, entry: Entry | None, source: str, row: rows.Row) -> Entry:
    if entry is None:
        title, line = headline(row.finding) or row.ticket, row.line + 1
        entry = Entry(
            NAME, "learning", row.ticket, title, source, line, body=row.finding, body_line=line
        )
    else:
        entry.preface = row.finding
    entry.summary, entry.status = row.finding, row.state
    entry.date = tree.day(row.date, source, row.line + 1) or entry.date
    entry.details = Learning(row.finding, row.targets)
    if row.state == "unknown":
        entry.facts = {**entry.facts, "Status": row.status.strip("`")}
    return entry
