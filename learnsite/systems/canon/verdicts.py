"""Promoting or dismissing a learning: a person's act, which no sweep performs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from learnsite.errors import LearnsiteError
from learnsite.model.edit import Edit
from learnsite.source.tree import Tree
from learnsite.systems.canon import copies, rows, sweep
from learnsite.systems.canon.records import PROMOTED, PROMOTED_MARKERS
from learnsite.systems.canon.table import Table
from learnsite.text import blocks, marks
from learnsite.text.outline import Outline

_NEW_PROMOTED = [
    "# Promoted Learnings",
    "",
    "Lessons that a person has promoted from `LEARNINGS.md`.",
    "",
]


def settle(ticket: str, targets: tuple[str, ...], tree: Tree) -> Iterator[Edit]:
    """Promote to these paths; with none, dismiss."""
    tickets = sweep.tickets_tree(tree, ticket)
    path, row, new_line = _locate(tree, tickets, ticket)
    mark = marks.marks_in(row.text) or copies.mark_for(tickets, ticket)
    to_lessons = PROMOTED.lower() in map(str.lower, targets)
    targets = tuple(dict.fromkeys((*row.targets, *targets))) if targets else ()
    status = f"`promoted → {', '.join(targets)}`" if targets else "`dismissed`"
    status += "".join(re.findall(r"\s+\(.*\)(?=`?$)", row.status))  # a remark that someone added
    lessons = None
    if to_lessons:
        lessons = tree.find("", PROMOTED) or PROMOTED
        yield Edit(lessons, "canon-promoted", partial(_with_lesson, row, mark), creates=True)

    def rewrite(text: str) -> str:
        found = _row_in(text, ticket)
        if found is None and new_line:
            live = Table(text)
            live.insert(row.changed(status=status))
            return copies.with_current_marks(
                tickets, path, live.text(sweep.Request().now), only=ticket
            )
        outline = Outline(text)
        blocks.find(outline, rows.MARKERS)  # refuses broken ones
        if found is None or (found.state, found.targets) == (
            "promoted" if targets else "dismissed",
            targets,
        ):
            return text
        return outline.replaced(found.line, found.line + 1, [found.changed(status=status)])

    yield Edit(path, sweep.BLOCK, rewrite, creates=new_line, after=(lessons,) if lessons else ())


def _row_in(text: str, ticket: str) -> rows.Row | None:
    return next(
        (row for row in rows.parse(Outline(text)) if row.ticket.lower() == ticket.lower()), None
    )


def _locate(tree: Tree, tickets: Tree, ticket: str) -> tuple[str, rows.Row, bool]:
    """The file and the row, and whether that row is yet to be added."""
    for path in filter(None, (tree.find("", name) for name in (rows.LIVE, rows.ARCHIVE))):
        text = tree.text(path)
        if text is None:
            raise LearnsiteError(str(tree.problems[-1]))
        if row := _row_in(text, ticket):
            rows.refuse_other_columns(Outline(text))
            return path, row, False
    source = sweep.source_of(tickets, sweep.candidate_of(tickets, ticket))
    if source and (row := rows.parse_line(source.row(sweep.Request()))):
        return sweep.live_path(tree), row, True
    raise LearnsiteError(f"{ticket} has no row in {rows.LIVE} or its archive, and no learnings.md.")


def _with_lesson(row: rows.Row, mark: str, text: str) -> str:
    outline = Outline(text)
    lesson = f"- {blocks.inert(row.finding, imports=True)}{mark} ({row.ticket})"  # AGENTS.md imports this file
    if not text.strip():
        return "\n".join([*_NEW_PROMOTED, PROMOTED_MARKERS.begin, lesson, PROMOTED_MARKERS.end, ""])
    block = blocks.require(outline, PROMOTED_MARKERS)
    if f"({row.ticket})" in outline.text(block.begin, block.end):
        return text
    last = max(number for number in range(block.begin, block.end) if outline.lines[number].strip())
    return outline.replaced(last + 1, last + 1, [lesson])
