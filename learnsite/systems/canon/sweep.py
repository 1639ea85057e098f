"""The learnings sweep, which adds a row to LEARNINGS.md for each candidate file.

The sweep never promotes or dismisses a learning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from learnsite.model.edit import Edit
from learnsite.model.problem import Refusal
from learnsite.source.tree import Tree
from learnsite.systems.canon import layout, privacy, row_sources, rows
from learnsite.systems.canon.layout import LEARNINGS_BLOCK
from learnsite.systems.canon.row_sources import RowSource
from learnsite.systems.canon.rows import Row
from learnsite.systems.canon.table_edits import CAP, Table, with_archived
from learnsite.text.editing import blocks

ADVISORY = (
    f"LEARNINGS.md is over the {CAP}-line cap and every row is still UNPROMOTED "
    "— a promotion/triage pass is due."
)


@dataclass(frozen=True)
class SweepRequest:
    """The options of one sweep."""

    ticket: str | None = None  # None for all
    finding: str = ""  # overrides the candidate file's finding
    refresh: bool = False  # replace existing findings from their sources
    prune: bool = False  # remove the rows whose source is absent
    now: datetime = field(default_factory=datetime.now)


@dataclass
class SweepReport:
    """Ticket ids, by what happened to their rows."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    archived: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)
    newer: list[str] = field(default_factory=list)  # the source is newer than the row
    differs: list[str] = field(default_factory=list)  # the source has another finding
    absent: list[str] = field(default_factory=list)  # the source is not there
    already_archived: list[str] = field(default_factory=list)
    advisory: str | None = None


class Sweep:
    """The sweep's planner: call it with a tree to get edits. `report` describes the last call."""

    def __init__(self, request: SweepRequest) -> None:
        self.request = request
        self.report = SweepReport()

    def __call__(self, tree: Tree) -> Iterator[Edit]:
        self.report = SweepReport()
        request = self.request
        tickets = row_sources.tickets_tree(tree, request.ticket)
        candidates = _candidates(tickets, request.ticket)
        if request.ticket and not candidates:
            self.report.absent.append(request.ticket)
            return
        path = layout.path_of(tree, layout.LEARNINGS)
        text = tree.text(path) if tree.find("", path) else ""
        archived = row_sources.archived_rows(tree)
        if text is None or archived is None:
            return
        found = row_sources.oldest_first(tickets, candidates)
        present = _tickets_with_candidates(tree) | _tickets_with_candidates(tickets)
        try:
            blocks.refuse_conflicts(text)
            revision = _Revision(request, text)
        except Refusal as refusal:
            tree.problems.append(refusal.at(path))
            return
        revision.apply(found, present, archived)
        to_archive = revision.table.overflow()
        self.report = revision.report
        self.report.archived = [row.ticket for row in to_archive]
        if revision.table.excess > len(to_archive):
            self.report.advisory = ADVISORY

        def rewrite(text: str) -> str:
            final = _Revision(request, text)
            final.apply(found, present, [*archived, *to_archive])
            revised = final.table.text(request.now)
            return privacy.with_current_marks(tickets, path, revised, only=request.ticket)

        written_first: tuple[str, ...] = ()
        if to_archive:
            archive = layout.path_of(tree, layout.ARCHIVE)
            lines = [row.text for row in to_archive]
            yield Edit(archive, LEARNINGS_BLOCK, partial(with_archived, lines), creates=True)
            written_first = (archive,)
        yield Edit(path, LEARNINGS_BLOCK, rewrite, creates=True, after=written_first)


def _candidates(tree: Tree, ticket: str | None) -> list[str]:
    """Return the path of the ticket's candidate file, or of all candidates if `ticket` is None."""
    if ticket is None:
        return list(layout.candidate_paths(tree).values())
    path = layout.candidate_path(tree, ticket)
    return [path] if path else []


def _tickets_with_candidates(tree: Tree) -> set[str]:
    return {ticket.lower() for ticket in layout.candidate_paths(tree)}


class _Revision:
    """One pass of the sweep over the text of LEARNINGS.md, with the report of what it did."""

    def __init__(self, request: SweepRequest, text: str) -> None:
        self.table = Table(text)
        self.report = SweepReport()
        self._request = request

    def apply(self, found: Sequence[RowSource], present: set[str], archived: Sequence[Row]) -> None:
        """Add, update and remove rows. `present` holds every ticket that has a candidate file."""
        self._add_or_update_rows(found, archived)
        self._remove_archived(archived)
        if self._request.ticket is None:
            self._handle_absent(present)

    def _add_or_update_rows(self, found: Sequence[RowSource], archived: Sequence[Row]) -> None:
        request = self._request
        first_rows = {row.ticket.lower(): row for row in reversed(self.table.rows)}
        archived_tickets = {row.ticket.lower() for row in archived}
        for source in found:
            if row := first_rows.get(source.ticket.lower()):
                self._update_or_report(row, source)
            elif source.ticket.lower() not in archived_tickets:
                self.table.insert(source.new_row(request.now, request.finding))
                self.report.added.append(source.ticket)
            elif request.ticket:
                self.report.already_archived.append(source.ticket)

    def _update_or_report(self, row: Row, source: RowSource) -> None:
        """Update an existing row if requested. A plain full sweep only reports an outdated row."""
        if self._request.ticket or self._request.refresh:
            self._update(row, source)
        elif source.day and source.day > row.day:
            self.report.newer.append(row.ticket)

    def _update(self, row: Row, source: RowSource) -> None:
        finding = rows.as_cell(self._request.finding)
        if not finding and self._request.refresh:
            finding = source.finding()
        if not finding and _is_different_finding(source.finding(), row):
            self.report.differs.append(row.ticket)
        if not _is_different_finding(finding, row):
            finding = ""

        if source.day and source.day != row.day:
            self.table.remove(row)
            self.table.insert(row.changed(date=source.day, finding=finding))
            self.report.updated.append(row.ticket)
        elif finding:
            self.table.replace(row, row.changed(finding=finding))
            self.report.updated.append(row.ticket)

    def _remove_archived(self, archived: Sequence[Row]) -> None:
        """Remove the settled rows that are in the archive. A row is always archived first."""
        archived_lines = {row.text for row in archived}
        for row in self.table.rows:
            if row.text in archived_lines and row.state != rows.UNPROMOTED:
                self.table.remove(row)

    def _handle_absent(self, present: set[str]) -> None:
        """Report the rows whose candidate file is missing, or remove them if `prune` is set."""
        for row in self.table.rows:
            if row.ticket.lower() in present:
                continue
            if self._request.prune:
                self.table.remove(row)
                self.report.pruned.append(row.ticket)
            else:
                self.report.absent.append(row.ticket)


def _is_different_finding(cell: str, row: Row) -> bool:
    """Return whether the cell is non-empty and differs from the row's finding."""
    return cell.replace("\\|", "|") not in ("", row.finding)
