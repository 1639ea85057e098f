"""The part of the sweep that `sync` runs: adding missing rows and keeping private text out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import partial

from learnsite.cache import cached
from learnsite.model.edit import Edit
from learnsite.source.tree import Tree
from learnsite.systems.canon import layout, privacy, row_sources, rows
from learnsite.systems.canon.layout import LEARNINGS_BLOCK
from learnsite.systems.canon.table_edits import Table
from learnsite.systems.indexes import tracing
from learnsite.systems.indexes.sources import is_left_out_of_the_commit, wordings_of
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline


def edits(tree: Tree) -> Iterator[Edit]:
    """Yield the edits of LEARNINGS.md, and of any other file whose marks are out of date."""
    if LEARNINGS_BLOCK not in tree.options.blocks:
        return
    candidates = layout.candidate_paths(tree)
    if not candidates:
        return
    archived = row_sources.archived_rows(tree)
    if archived is None:
        return
    path = layout.path_of(tree, layout.LEARNINGS)
    text = tree.text(tree.find("", path)) or ""
    if not _is_managed(text):
        message = "The file has no canon delimiters, so ticket learnings are not added to it."
        remedy = f"To have them, add {rows.MARKERS.begin} and its end."
        tree.report("info", "not-managed", path, 1, message, remedy)
        return
    archived_tickets = {row.ticket.lower() for row in archived}
    wanted = {
        ticket: file
        for ticket, file in candidates.items()
        if ticket.lower() not in archived_tickets and not is_left_out_of_the_commit(tree, file)
    }
    rewrite = partial(_with_missing_rows, tree, path, wanted, datetime.now())
    yield Edit(path, LEARNINGS_BLOCK, rewrite, creates=True)
    yield from _mark_edits(tree)


@cached
def _is_managed(text: str) -> bool:
    return not text.strip() or blocks.mentions(Outline(text), rows.MARKERS)


@cached
def _tickets_with_rows(text: str) -> frozenset[str]:
    return frozenset(row.ticket.lower() for row in Table(text).rows)


def _with_missing_rows(
    tree: Tree, path: str, candidates: Mapping[str, str], now: datetime, text: str
) -> str:
    """Return LEARNINGS.md with a row for each of the candidates, and with current marks."""
    present = _tickets_with_rows(text)
    missing = [file for ticket, file in candidates.items() if ticket.lower() not in present]
    if missing:
        table = Table(text)
        for source in row_sources.oldest_first(tree, missing):
            table.insert(source.new_row(now))
        text = table.text(now)
    text = _without_hidden_text(tree, candidates, text)
    return privacy.with_current_marks(tree, path, text)


def _without_hidden_text(tree: Tree, candidates: Mapping[str, str], text: str) -> str:
    """Return the table's text with any words that a candidate now hides removed from its row."""
    lines = text.split("\n")
    paths = {ticket.lower(): file for ticket, file in candidates.items()}
    for row in rows.in_text(text):
        file = paths.get(row.ticket.lower())
        if file and tree.gate.repeats_hidden_text(row.finding, file):
            found = wordings_of(tree, file, row_sources.wording)
            shown, *earlier = (version.summary for version in found)
            finding = tracing.replace_wording(row.typed_finding.strip(), shown, earlier)
            if finding != row.typed_finding.strip():
                lines[row.line] = row.changed(finding=finding or row_sources.NO_FINDING)
    return "\n".join(lines)


def _mark_edits(tree: Tree) -> Iterator[Edit]:
    """Yield edits for the archive and PROMOTED.md, if their private marks are out of date."""
    # Unreadable files are reported when the notes are read, so this fork's problems are dropped.
    unreported = tree.fork()
    for name in (layout.ARCHIVE, layout.PROMOTED):
        path = tree.find("", name)
        text = unreported.text(path)
        if path and text and privacy.with_current_marks(tree, path, text) != text:
            yield Edit(path, LEARNINGS_BLOCK, partial(privacy.with_current_marks, tree, path))
