"""The inputs for new rows: candidate files, and the archive, whose tickets get no new row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from learnsite.cache import cached
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.canon import candidate, layout, rows
from learnsite.systems.indexes.form import Wording
from learnsite.text.editing import blocks
from learnsite.text.strings import shorten

NO_FINDING = "See the source."

_MAX_FINDING = 500  # characters


@dataclass(frozen=True)
class RowSource:
    """A candidate file, as the source of a row."""

    ticket: str
    note: Note
    day: str | None  # the date on which the file was generated

    def finding(self) -> str:
        """Return the candidate's finding, shortened and escaped for a table cell."""
        return _finding_cell(self.note)

    def new_row(self, now: datetime, finding: str = "") -> str:
        """Return a row's line for the candidate. `finding`, if given, overrides the file's."""
        cell = rows.as_cell(finding) or self.finding() or rows.as_cell(candidate.title(self.note))
        status = self.note.fields.text("status")
        is_settled = status.lower().startswith(rows.SETTLED)
        return rows.new_line(
            day=self.day or f"{now:%Y-%m-%d}",
            ticket=self.ticket,
            source=self.note.path,
            finding=cell or NO_FINDING,
            status=rows.as_cell(status) if is_settled else "UNPROMOTED",
        )


@cached
def _finding_cell(note: Note) -> str:
    text = blocks.without_local_links(candidate.finding(note))
    return rows.as_cell(shorten(text, _MAX_FINDING))


def wording(note: Note) -> Wording:
    """Return a candidate's finding as a `Wording`, to trace which words of a row it supplied."""
    return Wording("", _finding_cell(note))


def read(tree: Tree, path: str | None) -> RowSource | None:
    """Return the candidate at this path, or None if it cannot be read."""
    note = tree.note(path)
    if note is None:
        return None
    generated = note.fields.fields.get("generated")
    day = tree.day(generated.text, note.path, generated.line) if generated else None
    return RowSource(layout.ticket_of(note.path), note, day)


def oldest_first(tree: Tree, paths: Iterable[str]) -> list[RowSource]:
    """Return the candidates at these paths, in the order in which they were generated."""
    found = (read(tree, path) for path in paths)
    return sorted(filter(None, found), key=_time_of_generation)


def _time_of_generation(source: RowSource) -> tuple[str, str, str]:
    return source.day or "", source.note.fields.text("generated"), source.ticket


def archived_rows(tree: Tree) -> Sequence[rows.Row] | None:
    """Return the archive's rows, or None if the archive exists but cannot be read.

    On None, callers must add no rows, since that could bring an archived ticket back.
    """
    path = tree.find("", layout.ARCHIVE)
    if path is None:
        return ()
    text = tree.text(path)
    return None if text is None else rows.in_text(text)


def tickets_tree(tree: Tree, ticket: str | None) -> Tree:
    """Return the tree in which to look for the ticket, or for all tickets if `ticket` is None.

    This is usually `tree` itself. For a linked git worktree it may be the main checkout, because
    canon keeps git-ignored tickets there.
    """
    main_checkout = tree.source.git.main_checkout
    if main_checkout is None:
        return tree
    if ticket and layout.candidate_path(tree, ticket):
        return tree
    main = WorkTree(main_checkout)
    example = f"{layout.TICKETS}/{ticket or 'any'}/{layout.CANDIDATE}"
    if not (main.item(layout.TICKETS) and main.ignores.ignored_among([example])):
        return tree
    main_tree = Tree(main, tree.options)
    main_tree.problems = tree.problems
    return main_tree
