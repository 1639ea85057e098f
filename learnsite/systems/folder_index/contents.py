"""What a folder's index is to list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.source.note import Note, note_of
from learnsite.source.paths import folder_of, folders_above, name_of
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems import sources
from learnsite.systems.boilerplate import is_boilerplate
from learnsite.systems.folder_index.markers import Index
from learnsite.systems.notes import key_below, note_entry
from learnsite.text import blocks
from learnsite.text.words import as_label, shorten

_MAX_LINES = 40
_SUMMARY_LENGTH = 200  # since agents load it in every session
_ABOUT_THE_FOLDER = ("readme.md", "index.md", "claude.md", "agents.md")


class Line(NamedTuple):
    """Both parts are safe to put in a block."""

    label: str
    summary: str = ""
    is_folder: bool = False


class Contents(NamedTuple):
    folder: str  # as it is spelled on disk
    wanted: dict[str, Line]  # by path
    left_out: set[str]  # the paths that are there, and are known to need no line


def of(tree: Tree, index: Index, home: str) -> Contents:
    """Return the lines for an index. An unreadable note is in neither part, and so stays."""
    folder = tree.folder("", index.folder)
    if folder is None:
        if sources.gone(tree, [index.folder]):
            message = f"The index is of {index.folder}, which is not there."
            remedy = "Give its path from the root, or remove the block."
            tree.report("warning", "missing-folder", home, index.begin + 1, message, remedy)
        return Contents(index.folder, {}, set())

    paths = [path for path in tree.markdown(folder) if sources.is_shared(tree, path, home)]
    lines = dict(_lines(tree, folder, paths))
    wanted = {path: line for path, line in lines.items() if line}
    subfolders = {path: _subfolder(folder, path) for path in lines}
    # A note that cannot be read counts, or a merge conflict could fold or unfold the whole index.
    if len(wanted) + len(paths) - len(lines) > _MAX_LINES:
        wanted = dict(_folded(path, line, subfolders[path]) for path, line in wanted.items())
    known = {*lines, *filter(None, subfolders.values())}
    return Contents(folder, wanted, known - wanted.keys())


def _lines(tree: Tree, folder: str, paths: list[str]) -> Iterator[tuple[str, Line | None]]:
    for note in filter(None, map(tree.note, paths)):
        try:
            yield note.path, _line(note, folder, tree.options.hide_properties)
        except Refusal as refusal:
            tree.problems.append(refusal.at(note.path))


@cached
def _line(note: Note, folder: str, hidden: frozenset[str]) -> Line | None:
    """Return a note's line, or None if it is no current note."""
    blocks.refuse_conflicts(note.text)
    if name_of(note.path).lower() in _ABOUT_THE_FOLDER or is_boilerplate(note.path):
        return None
    shown = note_of(note.path, note.text, note.in_obsidian, hidden)
    entry = note_entry(Reporter(), shown, "", "note", key_below(folder, note.path))
    if entry.layer != "current":
        return None
    summary = shorten(blocks.without_local_links(entry.summary), _SUMMARY_LENGTH)
    return Line(_inert(as_label(entry.title)), _inert(summary))


def _inert(text: str) -> str:
    return blocks.inert(text, imports=True)


def _subfolder(folder: str, path: str) -> str | None:
    """Return the folder, directly in the indexed one, that holds a note."""
    return next((above for above in folders_above(path) if folder_of(above) == folder), None)


def _folded(path: str, line: Line, subfolder: str | None) -> tuple[str, Line]:
    if subfolder is None:
        return path, line
    return subfolder, Line(_inert(as_label(f"{name_of(subfolder)}/")), is_folder=True)
