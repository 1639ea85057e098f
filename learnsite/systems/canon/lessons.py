"""The lessons in PROMOTED.md, which a person has chosen from the learnings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from learnsite.cache import cached
from learnsite.model.details import Knowledge
from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.privacy.gate import for_tracked_file
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.canon.layout import NAME, PROMOTED
from learnsite.systems.canon.rows import Row
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import headline, plain
from learnsite.text.strings import one_line, short_slug

_MARKERS = blocks.Markers("<!-- canon:promoted:BEGIN -->", "<!-- canon:promoted:END -->")
_BULLET = re.compile(r"[-*+]\s")
_TICKET_AT_END = re.compile(r"\s*\((?P<ticket>[A-Za-z]+-[a-z0-9]{4})\)\.?\s*$")
_NEW_FILE_HEAD = (
    "# Promoted Learnings",
    "",
    "Lessons that a person has promoted from `LEARNINGS.md`.",
    "",
)


def read(tree: Tree) -> Iterator[Found]:
    """Yield the lessons. A PROMOTED.md without canon's markers is not claimed."""
    note = tree.note(tree.find("", PROMOTED))
    if note is None:
        return
    block = _block(tree, note)
    if block is None or tree.claim(note.path) is None:
        return
    yield SharedFile(note.path, "knowledge")
    yield from _entries(note, block)


@cached_reader
def _block(reporter: Reporter, note: Note) -> blocks.Block | None:
    try:
        return blocks.find(Outline(note.text), _MARKERS)
    except Refusal as refusal:
        reporter.problems.append(refusal.at(note.path))
        return None


@cached
def _entries(note: Note, block: blocks.Block) -> Sequence[Entry]:
    outline = Outline(note.text)
    lines = outline.prose(block.begin, block.end)
    starts = [number for number, line in lines if _BULLET.match(line)]
    return [
        _entry(outline.text(start, end), note.path, start + 1)
        for start, end in pairwise([*starts, block.end])
    ]


def _entry(bullet: str, path: str, line: int) -> Entry:
    body = _BULLET.sub("", bullet, count=1).strip()
    ending = _TICKET_AT_END.search(body)
    ticket = ending["ticket"] if ending else None
    lesson = _TICKET_AT_END.sub("", body)
    title = headline(lesson)
    return Entry(
        system=NAME,
        kind="knowledge",
        key="promoted",
        title=title,
        source=path,
        line=line,
        anchor=short_slug(plain(title)),
        type="promoted",
        summary=one_line(lesson),
        status="promoted",
        body=body,
        body_line=line,
        group="Promoted learnings",
        ticket=ticket,
        facts={"Ticket": ticket} if ticket else {},
        details=Knowledge(),
    )


def with_lesson(row: Row, mark: str, text: str) -> str:
    """Return the text of PROMOTED.md with the row's finding appended as a lesson.

    The text is unchanged if the ticket already has a lesson. `mark` is a private mark, or "".
    """
    # AGENTS.md imports this file, so an `@path` in the finding would become an import too.
    finding = blocks.escape_line(for_tracked_file(row.finding), imports=True)
    lesson = f"- {finding}{mark} ({row.ticket})"
    if not text.strip():
        return "\n".join([*_NEW_FILE_HEAD, _MARKERS.begin, lesson, _MARKERS.end, ""])
    outline = Outline(text)
    block = blocks.require(outline, _MARKERS)
    if f"({row.ticket})" in outline.text(block.begin, block.end):
        return text
    last = max(number for number in range(block.begin, block.end) if outline.lines[number].strip())
    return outline.replaced(last + 1, last + 1, [lesson])
