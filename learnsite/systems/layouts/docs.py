"""The fallback layout: all remaining tracked Markdown, grouped by folder."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.layout import Layout, Taken
from learnsite.systems.notes import note_entry
from learnsite.systems.notes.fields import USUAL_FIELDS, Fields
from learnsite.text.paths import folder_of, is_markdown, without_extension

NAME = "docs"

# Any file in `.specify/` that spec-kit's layout left is an unfilled constitution template.
_TEMPLATE = ".specify/"
_PACKAGE_TICKET_FIELDS = Fields(is_yaml=False, is_tracker=True)


class Documents(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        """Return the unclaimed, tracked Markdown files.

        Symlinks are skipped: a link's target is either a document itself, or must not be shown.
        """
        source = tree.source
        notes = (
            path for path in source.survey.notes if is_markdown(path) and _TEMPLATE not in path
        )
        paths = taken.available(notes)
        return [path for path in paths if source.real(path) == path and source.is_tracked(path)]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Entry]:
        notes = list(filter(None, map(tree.claim, self.files(tree, taken))))
        yield from (_entry(tree, note) for note in notes if note.text.strip())


@cached_reader
def _entry(reporter: Reporter, note: Note) -> Entry:
    fields = _PACKAGE_TICKET_FIELDS if "/.tickets/" in note.path else USUAL_FIELDS
    entry = note_entry(reporter, note, NAME, "doc", without_extension(note.path), fields)
    return replace(entry, group=folder_of(note.path))


LAYOUT = Documents(NAME)
