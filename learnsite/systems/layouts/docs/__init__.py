"""The fallback layout: all remaining Markdown, grouped by folder."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.model.found import Found, Reserved, Withheld
from learnsite.source.note import Note
from learnsite.source.privacy.policy import View
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.docs import history
from learnsite.systems.layouts.readers.layout import Layout, Taken
from learnsite.systems.notes import note_entry
from learnsite.systems.notes.fields import USUAL_FIELDS, Fields
from learnsite.text.paths import folder_of, is_markdown, without_extension

NAME = "docs"

_UNTRACKED = "a document that git does not track yet"
_PACKAGE_TICKET_FIELDS = Fields(is_yaml=False, is_tracker=True)


class Documents(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        """Return the unclaimed Markdown files that git does not ignore.

        Symlinks are skipped: a link's target is either a document itself, or must not be shown.
        """
        source = tree.source
        paths = taken.available(filter(is_markdown, source.survey.notes))
        return [
            path
            for path in paths
            if source.real(path) == path and not source.ignores.is_ignored(path)
        ]

    def reserves(self, tree: Tree, taken: Taken) -> list[Reserved]:
        # What spec-kit's layout has left there is an unfilled constitution.
        return [Reserved(folder, "a template") for folder in tree.anywhere(".specify")]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        paths = self.files(tree, taken)
        if tree.view is View.PUBLIC:  # nobody has chosen to share a scratch file
            yield from (
                Withheld(one, _UNTRACKED) for one in paths if not tree.source.is_tracked(one)
            )
        notes = list(filter(None, map(tree.claim, paths)))
        yield from history.with_reasons([_entry(tree, one) for one in notes if one.text.strip()])


@cached_reader
def _entry(reporter: Reporter, note: Note) -> Entry:
    fields = _PACKAGE_TICKET_FIELDS if "/.tickets/" in note.path else USUAL_FIELDS
    entry = note_entry(reporter, note, NAME, "doc", without_extension(note.path), fields)
    return replace(entry, group=folder_of(note.path))


LAYOUT = Documents(NAME)
