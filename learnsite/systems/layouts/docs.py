"""All other tracked Markdown, under its own folders, so that nothing is missed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.paths import folder_of, folders_above, is_markdown, without_extension
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.limits import available
from learnsite.systems.notes import note_entry

NAME = "docs"

_OWNERS_FILES = ("skill.md", "agent.md", "ticket.md")  # each speaks for all of its folder


def files(tree: Tree) -> list[str]:
    """Return the documents. A symlink is none: its target is one, or is not to be shown."""
    source = tree.source
    paths = available(tree, filter(is_markdown, source.survey.notes))
    return [path for path in paths if source.real(path) == path and source.is_tracked(path)]


def read(tree: Tree) -> Iterator[Entry]:
    by_folder: dict[str, list[str]] = {}
    for path in files(tree):
        by_folder.setdefault(folder_of(path), []).append(path)
    notes: list[Note] = []
    for paths in by_folder.values():
        above = filter(None, folders_above(paths[0]))
        owners = (tree.find(folder, *_OWNERS_FILES) for folder in above)
        if not any(tree.withhold_with(owner, paths) for owner in owners):
            notes += filter(None, map(tree.claim, paths))
    yield from (_entry(tree, note) for note in notes if note.body.strip())


@cached_reader
def _entry(reporter: Reporter, note: Note) -> Entry:
    entry = note_entry(reporter, note, NAME, "doc", without_extension(note.path))
    return replace(entry, group=folder_of(note.path))
