"""canon's declarations for the privacy gate, and the private marks on copies of a finding.

A "copy" is a row or a lesson: the sweep copies a finding into a row of LEARNINGS.md, and promotion
copies it into a lesson in PROMOTED.md.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.source.privacy.declarations import Copy, Follows, Owner, Privacy
from learnsite.source.privacy.policy import Policy, View
from learnsite.source.tree import Tree
from learnsite.systems.canon import layout, rows
from learnsite.systems.canon.layout import (
    CANDIDATE,
    FLAT_DOCUMENTS,
    TICKET_FILE,
    TICKET_ID,
    TICKETS,
)
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import marks

# Paths, in lower case.
_TABLES = (layout.LEARNINGS.lower(), layout.ARCHIVE.lower())
_LESSONS = layout.PROMOTED.lower()

_BLOCKS = ("canon:learnings", "canon:promoted")
_TICKET_AT_END = re.compile(rf"\((?P<ticket>{TICKET_ID.pattern})\)\.?\s*$")


class _Copy(NamedTuple):
    """A row or a lesson, with the source files that its private marks name."""

    line: int  # from 0
    ticket: str
    marked_sources: Sequence[str | None]


def _copies_in(tree: Tree, path: str, text: str) -> Iterator[Copy]:
    """Yield a `Copy` for each row of a learnings table, or for each lesson in PROMOTED.md.

    A row is withheld with its source, unless the source is only git-ignored.
    A person chose each lesson, so a lesson is withheld only if its ticket asks to be private.
    """
    if path.lower() in (*_TABLES, _LESSONS):
        follows = Follows.IF_ASKED if path.lower() == _LESSONS else Follows.UNLESS_IGNORED
        for copy in _copies(path, text):
            yield Copy(copy.line, _files_of(tree, copy.ticket), follows)


_TICKET_OWNER_FILES = (rf"\1/{TICKET_FILE}", r"\1.md")
PRIVACY = Privacy(
    owners=(
        Owner(re.compile(rf"((?:.*/)?\{TICKETS}/[^/]+)/", re.IGNORECASE), _TICKET_OWNER_FILES),
        Owner(
            re.compile(rf"(\{TICKETS}/[^/]+)-(?:{FLAT_DOCUMENTS})\.md", re.IGNORECASE),
            _TICKET_OWNER_FILES,
        ),
    ),
    copies=lambda tree: partial(_copies_in, tree),
)


def mark_for(tree: Tree, ticket: str) -> str:
    """Return the private mark for a copy of the ticket's finding, or "" if it needs none.

    The mark keeps the copy private in a clone that lacks the ticket.
    """
    return marks.mark(
        _private_file(tree, tree.fork(view=View.PUBLIC, declared=[PRIVACY]).policy, ticket)
    )


def with_current_marks(tree: Tree, path: str, text: str, only: str | None = None) -> str:
    """Return the text of a learnings table or PROMOTED.md with its private marks updated.

    Copies of private findings get a mark, and copies known to be public lose theirs.
    If `only` is a ticket id, the copies of other tickets are left unchanged.
    """
    policy = tree.fork(view=View.PUBLIC, declared=[PRIVACY]).policy
    lines = text.split("\n")
    for copy in _copies(path, text):
        if only is not None and only.lower() != copy.ticket.lower():
            continue
        if all(_is_known_to_be_public(tree, policy, source) for source in copy.marked_sources):
            unmarked = marks.without_marks(lines[copy.line])
            mark = marks.mark(_private_file(tree, policy, copy.ticket))
            lines[copy.line] = _with_mark(unmarked, mark) if mark else unmarked
    return "\n".join(lines)


def _is_known_to_be_public(tree: Tree, policy: Policy, source: str | None) -> bool:
    """Return whether a mark's source file exists and is public, so the mark may be removed."""
    if not source or tree.source.item(source) is None:
        return False
    return not policy.why_by_content(source)


@cached
def _with_mark(line: str, mark: str) -> str:
    """Return the line of a row or a lesson with the mark inserted after its finding.

    The mark cannot go last: canon reads the status from a row's last cell, and the ticket id from
    the end of a lesson.
    """
    if row := rows.parse_line(line):
        return row.changed(finding=row.typed_finding.strip() + mark)
    ticket = _TICKET_AT_END.search(line)
    finding = (line[: ticket.start()] if ticket else line).rstrip()
    return finding + mark + line[len(finding) :]


def _private_file(tree: Tree, policy: Policy, ticket: str) -> str | None:
    """Return the first of a ticket's files that asks to be private."""
    return next(filter(policy.why_by_content, _files_of(tree, ticket)), None)


def _files_of(tree: Tree, ticket: str) -> list[str]:
    """Return the paths that can make a ticket's finding private, whether or not they exist."""
    if not TICKET_ID.fullmatch(ticket):
        return []
    names = (f"{ticket}/{TICKET_FILE}", f"{ticket}.md", f"{ticket}/{CANDIDATE}")
    return [layout.path_of(tree, f"{TICKETS}/{name}") for name in names]


@cached
def _copies(path: str, text: str) -> Sequence[_Copy]:
    """Return the rows or lessons in a file's managed block.

    In a file with no block, all rows count but no lessons do.
    """
    outline = Outline(text)
    is_table = path.lower() in _TABLES
    spans = [(begin, end) for name, begin, end in blocks.all_blocks(outline) if name in _BLOCKS]
    if spans:
        lines = outline.prose(*spans[0])
    elif is_table:
        lines = outline.prose()
    else:
        return ()
    ticket_of = _ticket_of_row if is_table else _ticket_of_lesson
    found = []
    for number, line in lines:
        ticket = ticket_of(line)
        if ticket is not None:
            found.append(_Copy(number, ticket, marks.sources_in(line)))
    return found


def _ticket_of_row(line: str) -> str | None:
    row = rows.parse_line(line)
    return row.ticket if row else None


def _ticket_of_lesson(line: str) -> str | None:
    ending = _TICKET_AT_END.search(line)
    return ending["ticket"] if ending else None
