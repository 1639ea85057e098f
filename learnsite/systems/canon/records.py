"""What canon holds to be true: the lessons in PROMOTED.md and the rows of DECISIONS.md."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.details import Knowledge
from learnsite.model.entry import Entry
from learnsite.model.problem import Refusal
from learnsite.source.tree import Tree
from learnsite.systems.canon.tickets import NAME
from learnsite.text import blocks, marks, tables
from learnsite.text.outline import Outline
from learnsite.text.parser import headline, plain
from learnsite.text.words import as_label, one_line, short_slug

PROMOTED = "PROMOTED.md"
PROMOTED_MARKERS = blocks.Markers("<!-- canon:promoted:BEGIN -->", "<!-- canon:promoted:END -->")
_TICKET_AT_END = re.compile(r"\s*\(([A-Za-z]+-[a-z0-9]{4})\)\.?\s*$")


def not_recognised(tree: Tree, path: str, header: str) -> None:
    message = f"The file has no `{header}` table, so it is not canon's and was skipped."
    tree.report(
        "info", "not-recognised", path, 1, message, "To show it, move it into one of `folders`."
    )


def promoted(tree: Tree) -> Iterator[Entry]:
    note = tree.note(tree.find("", PROMOTED))
    if note is None:
        return
    outline = Outline(note.text)
    try:
        block = blocks.find(outline, PROMOTED_MARKERS)
    except Refusal as refusal:
        tree.problems.append(refusal.at(note.path))
        return
    if block is None or tree.claim(note.path) is None:
        return
    tree.indexes[note.path] = "knowledge"
    starts = [
        number
        for number, line in outline.visible(block.begin, block.end)
        if re.match(r"[-*+]\s", line)
    ]
    for start, end in zip(starts, [*starts[1:], block.end], strict=False):
        body = marks.without_marks(outline.text(start, end)[2:]).strip()
        ticket = _TICKET_AT_END.search(body)
        lesson = _TICKET_AT_END.sub("", body)
        title = headline(lesson)
        yield Entry(
            *(NAME, "knowledge", "promoted", title, note.path, start + 1, short_slug(plain(title))),
            type="promoted",
            summary=one_line(lesson),
            status="promoted",
            body=body,
            body_line=start + 1,
            group="Promoted learnings",
            ticket=ticket[1] if ticket else None,
            facts={"Ticket": ticket[1]} if ticket else {},
            details=Knowledge(),
        )


def decisions(tree: Tree) -> Iterator[Entry]:
    for name in ("DECISIONS.md", "DECISIONS-archive.md"):
        note = tree.note(tree.find("", name))
        found = list(_decision_rows(Outline(note.text))) if note else []
        if note and not found and not re.search(r"(?i)\|\s*date\s*\|\s*decision\s*\|", note.text):
            not_recognised(tree, note.path, "| Date | Decision | Reason |")
        if not note or not found or tree.claim(note.path) is None:
            continue
        tree.indexes[note.path] = "decisions"
        on_day = {cells[0].strip(): headline(tables.cell_text(cells[1])) for _, cells in found}
        for line, (typed, decision, *rest) in found:
            decision, reason = tables.cell_text(decision), tables.cell_text(*rest)
            day, title = tree.day(typed, note.path, line), headline(decision)
            later = re.search(r"superseded-by:\s*(\d{4}-\d\d-\d\d)", reason, re.IGNORECASE)
            said = plain(decision, code_mark="`").rstrip(".") == title
            # By month, so that a row keeps its address when it moves to the archive.
            yield Entry(
                *(
                    NAME,
                    "decision",
                    day[:7] if day else "undated",
                    title,
                    note.path,
                    line,
                    short_slug(plain(title)),
                ),
                summary=reason,
                status="archived" if "archive" in name else "active",
                date=day,
                body=reason if said else f"{decision}\n\n{reason}",
                body_line=line,
                notice=_in_part(later[1], on_day.get(later[1])) if later else "",
                group=f"Decision log, {day[:7] if day else 'undated'}",
            )


def _in_part(day: str, successor: str | None) -> str:
    link = f" by [{as_label(successor)}](#{short_slug(plain(successor))})" if successor else ""
    return f"Superseded in part on {day}{link}."


def _decision_rows(outline: Outline) -> Iterator[tuple[int, list[str]]]:
    """Many projects have a DECISIONS.md; canon's is the one with this table."""
    in_table = False
    for number, line in outline.visible():
        cells = tables.raw_cells(line, keep_code=True)
        if [cell.strip().lower() for cell in cells[:2]] == ["date", "decision"]:
            in_table = True
        elif in_table and len(cells) >= 2 and not tables.is_separator(line) and cells[1].strip():
            yield number + 1, cells
