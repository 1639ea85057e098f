"""Promoting or dismissing a learning. Only a person does this, never the sweep."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from learnsite.errors import LearnsiteError
from learnsite.model.edit import Edit
from learnsite.source.tree import Tree
from learnsite.systems.canon import layout, lessons, privacy, row_sources, rows
from learnsite.systems.canon.rows import Row
from learnsite.systems.canon.table_edits import Table
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import marks

# A remark in parentheses at the end of a status.
_REMARK = re.compile(r"\s+\(.*\)(?=`?$)")


class _LocatedRow(NamedTuple):
    path: str
    row: Row
    is_new: bool  # the row is yet to be added


def settle(ticket: str, targets: tuple[str, ...], tree: Tree) -> Iterator[Edit]:
    """Yield the edits that promote a learning to `targets`, or dismiss it if `targets` is empty."""
    tickets = row_sources.tickets_tree(tree, ticket)
    path, row, is_new = _locate(tree, tickets, ticket)
    state = rows.PROMOTED if targets else rows.DISMISSED
    all_targets = tuple(dict.fromkeys(row.targets + targets)) if targets else ()
    status = _status(all_targets) + "".join(_REMARK.findall(row.status))

    written_first: tuple[str, ...] = ()
    if any(target.lower() == layout.PROMOTED.lower() for target in targets):
        lessons_path = layout.path_of(tree, layout.PROMOTED)
        mark = marks.marks_in(row.text) or privacy.mark_for(tickets, ticket)
        add_lesson = partial(lessons.with_lesson, row, mark)
        yield Edit(lessons_path, layout.PROMOTED_BLOCK, add_lesson, creates=True)
        written_first = (lessons_path,)

    def rewrite(text: str) -> str:
        current = _row_in(text, ticket)
        if current is None and is_new:
            table = Table(text)
            table.insert(row.changed(status=status))
            return privacy.with_current_marks(
                tickets, path, table.text(datetime.now()), only=ticket
            )
        outline = Outline(text)
        blocks.find(outline, rows.MARKERS)  # raises Refusal if the markers are broken
        if current is None or (current.state == state and current.targets == all_targets):
            return text
        return outline.replaced(current.line, current.line + 1, [current.changed(status=status)])

    yield Edit(path, layout.LEARNINGS_BLOCK, rewrite, creates=is_new, after=written_first)


def _status(targets: tuple[str, ...]) -> str:
    return f"`promoted → {', '.join(targets)}`" if targets else "`dismissed`"


def _row_in(text: str, ticket: str) -> Row | None:
    matching = (row for row in rows.in_text(text) if row.ticket.lower() == ticket.lower())
    return next(matching, None)


def _locate(tree: Tree, tickets: Tree, ticket: str) -> _LocatedRow:
    """Return a ticket's row and the path of its table.

    A ticket that has only a candidate file gets a new row, which is not yet in the table.
    """
    for name in (layout.LEARNINGS, layout.ARCHIVE):
        path = tree.find("", name)
        if path is None:
            continue
        text = tree.text(path)
        if text is None:
            raise LearnsiteError(str(tree.problems[-1]))
        if row := _row_in(text, ticket):
            rows.refuse_other_columns(Outline(text))
            return _LocatedRow(path, row, is_new=False)
    source = row_sources.read(tickets, layout.candidate_path(tickets, ticket))
    if source and (row := rows.parse_line(source.new_row(datetime.now()))):
        return _LocatedRow(layout.path_of(tree, layout.LEARNINGS), row, is_new=True)
    raise LearnsiteError(
        f"{ticket} has no row in {layout.LEARNINGS} or its archive, and no learnings.md."
    )
