"""Where the sweep and `review promote` repeat the finding of an unpublished ticket: in rows and in lessons."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.source.publishing import GIT_IGNORED
from learnsite.source.tree import Tree
from learnsite.systems.canon import rows
from learnsite.systems.canon.records import PROMOTED
from learnsite.systems.canon.tickets import CANDIDATE, FOLDER
from learnsite.text import blocks, marks
from learnsite.text.outline import Outline

_TABLES = (rows.LIVE.lower(), rows.ARCHIVE.lower())
_BLOCKS = ("canon:learnings", "canon:promoted")
_TICKET_ID = re.compile(r"\w[\w.-]*")
_TICKET_AT_END = re.compile(r"\((\w[\w.-]*)\)\.?\s*$")


def _files(tree: Tree, ticket: str) -> list[str]:
    """Return the files that can make a ticket's finding private, whether or not they are here."""
    names = (
        (f"{ticket}/ticket.md", f"{ticket}.md", f"{ticket}/{CANDIDATE}")
        if _TICKET_ID.fullmatch(ticket)
        else ()
    )
    return [tree.find("", f"{FOLDER}/{name}") or f"{FOLDER}/{name}" for name in names]


def mark_for(tree: Tree, ticket: str) -> str:
    """Return the mark that a copy of the ticket's finding needs, for a clone that lacks the ticket."""
    return marks.mark(
        next(filter(tree.as_built().policy.why_by_content, _files(tree, ticket)), None)
    )


def with_current_marks(tree: Tree, path: str, text: str, only: str | None = None) -> str:
    """Return a table or the lessons with the copies of private findings marked, and no others; or one ticket's."""
    outline, built = Outline(text), tree.as_built()
    for number, ticket in _copies(path, outline):
        if only is None or only.lower() == ticket.lower():
            line = outline.lines[number]
            sources = marks.sources_in(line)
            if all(
                source and tree.source.item(source) and not built.policy.why_by_content(source)
                for source in sources
            ):
                outline.lines[number] = _with_mark(
                    marks.without_marks(line), mark_for(tree, ticket)
                )
    return "\n".join(outline.lines)


def _with_mark(line: str, mark: str) -> str:
    """canon takes the last cell of a row for its status, and the end of a lesson for its ticket."""
    if not mark:
        return line
    if row := rows.parse_line(line):
        return row.changed(finding="|".join(row.cells[2:-1]).strip() + mark)
    ticket = _TICKET_AT_END.search(line)
    at = len(line[: ticket.start() if ticket else None].rstrip())
    return line[:at] + mark + line[at:]


def private_lines(tree: Tree, path: str, text: str) -> Iterator[range]:
    if path.lower() in _TABLES:
        # A row is meant to outlive a source that is only git-ignored.
        for number, ticket in _copies(path, Outline(text)):
            if any(
                tree.policy.why_withheld(file) not in (None, GIT_IGNORED)
                for file in _files(tree, ticket)
            ):
                yield range(number, number + 1)
    elif path.lower() == PROMOTED.lower():
        # A person chose each lesson, so only a ticket that itself asks to be private takes its lesson along.
        outline = Outline(text)
        for number, ticket in _copies(path, outline):
            if any(map(tree.policy.why_by_content, _files(tree, ticket))):
                yield outline.entry_at(number)
    elif (
        path.lower().startswith(f"{FOLDER}/") and path.count("/") > 1
    ):  # read by `folders`, which knows no tickets
        ticket_file = tree.find(path.partition("/")[0], f"{path.split('/')[1]}/ticket.md")
        if ticket_file and ticket_file != path and tree.policy.why_withheld(ticket_file):
            yield range(text.count("\n") + 1)


def _copies(path: str, outline: Outline) -> Iterator[tuple[int, str]]:
    """Yield the line and the ticket of each row, or of each lesson, in the file's block if it has one."""
    spans = [(begin, end) for name, begin, end in blocks.all_blocks(outline) if name in _BLOCKS]
    for number, line in outline.prose(*(spans[0] if spans else ())):
        if path.lower() in _TABLES:
            if row := rows.parse_line(line):
                yield number, row.ticket
        elif spans and (lesson := _TICKET_AT_END.search(line)):
            yield number, lesson[1]
