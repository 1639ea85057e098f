"""The learnings sweep: a row in LEARNINGS.md for each candidate. It gathers, and never judges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from learnsite.model.edit import Edit
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.canon import candidate, copies, rows, table
from learnsite.systems.canon.learnings import candidate_files
from learnsite.systems.canon.records import PROMOTED
from learnsite.systems.canon.table import Table
from learnsite.systems.canon.tickets import CANDIDATE, FOLDER
from learnsite.text import blocks
from learnsite.text.outline import Outline
from learnsite.text.words import shorten

BLOCK = "canon-learnings"
ADVISORY = "LEARNINGS.md is over the 80-line cap and every row is still UNPROMOTED — a promotion/triage pass is due."
_MAX_FINDING = 500


@dataclass(frozen=True)
class Request:
    ticket: str | None = None  # None for all
    finding: str = ""
    refresh: bool = False
    prune: bool = False
    now: datetime = field(default_factory=datetime.now)


@dataclass
class Report:
    """Ticket ids, by what happened to their rows."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    archived: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)
    newer: list[str] = field(default_factory=list)  # the source is, than the row
    differs: list[str] = field(default_factory=list)  # the source's finding does, from the row's
    absent: list[str] = field(default_factory=list)  # the source is
    already_archived: list[str] = field(default_factory=list)
    advisory: str | None = None


@dataclass(frozen=True)
class Source:
    ticket: str
    note: Note
    day: str | None

    def finding(self) -> str:
        return table.as_cell(
            shorten(blocks.without_local_links(candidate.finding(self.note)), _MAX_FINDING)
        )

    def row(self, request: Request) -> str:
        finding = (
            table.as_cell(request.finding)
            or self.finding()
            or table.as_cell(candidate.title(self.note))
        )
        typed = self.note.fields.text("status")
        status = (
            table.as_cell(typed)
            if typed.lower().startswith(("promoted", "dismissed"))
            else "UNPROMOTED"
        )
        day = self.day or f"{request.now:%Y-%m-%d}"
        return table.new_row(day, self.ticket, self.note.path, finding or "See the source.", status)


def source_of(tree: Tree, path: str | None) -> Source | None:
    note = tree.note(path)
    if note is None:
        return None
    generated = note.fields.fields.get("generated")
    day = tree.day(generated.text, note.path, generated.line) if generated else None
    return Source(note.path.split("/")[-2], note, day)


def tickets_tree(tree: Tree, ticket: str | None) -> Tree:
    """Return the tree that holds a ticket, or all. Ignored tickets lie in the main checkout, as canon has it."""
    main = tree.source.git.main_checkout
    if main is None or (ticket and candidate_of(tree, ticket)):
        return tree
    disk = WorkTree(main)
    if not (
        disk.item(FOLDER) and disk.ignores.would_cover([f"{FOLDER}/{ticket or 'any'}/{CANDIDATE}"])
    ):
        return tree
    other = Tree(disk, tree.options)
    other.problems = tree.problems
    return other


def candidate_of(tree: Tree, ticket: str) -> str | None:
    return tree.find("", f"{FOLDER}/{ticket}/{CANDIDATE}")


def live_path(tree: Tree) -> str:
    return tree.find("", rows.LIVE) or rows.LIVE


def _archived(tree: Tree) -> list[rows.Row] | None:
    """None if the archive cannot be read: adding rows could then bring archived tickets back."""
    path = tree.find("", rows.ARCHIVE)
    text = tree.text(path) if path else ""
    return None if text is None else rows.parse(Outline(text))


def _oldest_first(tree: Tree, paths: list[str]) -> list[Source]:
    sources = filter(None, (source_of(tree, path) for path in paths))
    return sorted(
        sources,
        key=lambda source: (source.day or "", source.note.fields.text("generated"), source.ticket),
    )


def missing_rows(tree: Tree) -> Iterator[Edit]:
    """Sync's share of the sweep: it only adds rows, and marks those of private tickets."""
    files = candidate_files(tree) if BLOCK in tree.options.blocks else {}
    archived, path = _archived(tree) if files else None, live_path(tree)
    if archived is None:
        return
    text = tree.text(tree.find("", path)) or ""
    if text.strip() and not blocks.mentions(Outline(text), rows.MARKERS):
        message = "The file has no canon markers, so ticket learnings are not added to it."
        tree.report(
            "info",
            "not-managed",
            path,
            1,
            message,
            f"To have them, add {rows.MARKERS.begin} and its end.",
        )
        return
    request = Request()

    def rewrite(text: str) -> str:
        live = Table(text)
        known = {row.ticket.lower() for row in (*archived, *live.rows)}
        for source in _oldest_first(
            tree, [file for ticket, file in files.items() if ticket.lower() not in known]
        ):
            live.insert(source.row(request))
        return copies.with_current_marks(tree, path, live.text(request.now))

    yield Edit(path, BLOCK, rewrite, creates=True)
    for other in filter(None, (tree.find("", rows.ARCHIVE), tree.find("", PROMOTED))):
        typed = Tree(tree.source, tree.options).text(
            other
        )  # reading the site reports one that cannot be read
        if typed and copies.with_current_marks(tree, other, typed) != typed:
            yield Edit(other, BLOCK, partial(copies.with_current_marks, tree, other))


class Sweep:
    """A planner. `report` tells of its latest plan."""

    def __init__(self, request: Request) -> None:
        self.request, self.report = request, Report()

    def __call__(self, tree: Tree) -> Iterator[Edit]:
        self.report, ticket, path = Report(), self.request.ticket, live_path(tree)
        tickets = tickets_tree(tree, ticket)
        files = (
            list(candidate_files(tickets).values())
            if ticket is None
            else [candidate_of(tickets, ticket) or ""]
        )
        if ticket and not files[0]:
            self.report.absent.append(ticket)
            return
        text, archived = tree.text(path) if tree.find("", path) else "", _archived(tree)
        if text is None or archived is None:
            return
        sources = _oldest_first(tickets, files)
        present = {name.lower() for holder in (tree, tickets) for name in candidate_files(holder)}
        revise = partial(self._revise, sources=sources, present=present)
        try:
            blocks.refuse_conflicts(text)
            live = revise(Table(text), self.report, archived)
        except Refusal as refusal:
            tree.problems.append(refusal.at(path))
            return
        leaving = live.overflow()
        lines = [row.text for row in leaving]
        self.report.archived = [row.ticket for row in leaving]
        self.report.advisory = ADVISORY if live.excess > len(leaving) else None

        def rewrite(text: str) -> str:
            revised = revise(Table(text), Report(), [*archived, *leaving]).text(self.request.now)
            return copies.with_current_marks(tickets, path, revised, only=ticket)

        archive = tree.find("", rows.ARCHIVE) or rows.ARCHIVE
        if lines:
            yield Edit(archive, BLOCK, partial(table.with_archived, lines), creates=True)
        yield Edit(path, BLOCK, rewrite, creates=True, after=(archive,) if lines else ())

    def _revise(
        self,
        live: Table,
        report: Report,
        archived: list[rows.Row],
        sources: list[Source],
        present: set[str],
    ) -> Table:
        existing = {row.ticket.lower(): row for row in reversed(live.rows)}
        retired, copied = {row.ticket.lower() for row in archived}, {row.text for row in archived}
        for source in sources:
            if row := existing.get(source.ticket.lower()):
                self._update(live, row, source, report)
            elif source.ticket.lower() not in retired:
                live.insert(source.row(self.request))
                report.added.append(source.ticket)
            elif self.request.ticket:
                report.already_archived.append(source.ticket)
        for row in live.rows:
            if (
                row.text in copied and row.state != "unpromoted"
            ):  # it leaves only once the archive holds it
                live.remove(row)
            elif self.request.ticket is None and row.ticket.lower() not in present:
                (report.pruned if self.request.prune else report.absent).append(row.ticket)
                if self.request.prune:
                    live.remove(row)
        return live

    def _update(self, live: Table, row: rows.Row, source: Source, report: Report) -> None:
        request = self.request
        if not (request.ticket or request.refresh):
            if source.day and source.day > table.day_of(row):
                report.newer.append(row.ticket)
            return
        finding = table.as_cell(request.finding) or (source.finding() if request.refresh else "")
        if not finding and source.finding().replace("\\|", "|") not in ("", row.finding):
            report.differs.append(row.ticket)
        finding = "" if finding.replace("\\|", "|") == row.finding else finding
        day = source.day if source.day and source.day != table.day_of(row) else ""
        if day:
            live.remove(row)
            live.insert(row.changed(date=day, finding=finding))
        elif finding:
            live.replace(row, row.changed(finding=finding))
        if day or finding:
            report.updated.append(row.ticket)
