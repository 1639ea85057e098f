"""Choosing the notes and subfolders that a folder index lists, and their wordings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.source.note import Note, note_of
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems.indexes import sources
from learnsite.systems.indexes.folder.markers import Index
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.sources import NoteSources
from learnsite.systems.layouts.table import is_boilerplate
from learnsite.systems.notes import key_below, note_entry
from learnsite.systems.notes.status import NOT_IN_FORCE
from learnsite.text.editing import blocks
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.mentions import normalise_id
from learnsite.text.paths import folder_of, folders_above, name_of, without_extension
from learnsite.text.strings import as_label, outside_code, shorten

BLOCK = "folder-index"

_MAX_LINES = 40
_SUMMARY_LENGTH = 200  # short, because agents load the index in every session
_UNLISTED_FILES = ("readme.md", "index.md", "claude.md", "agents.md")
_MARKUP = re.compile(r"\*(?=\S.*\*)|\[(?=.*\]\()|&(?=#?\w+;)")


class Contents(NamedTuple):
    folder: str  # as it is spelled on disk
    sources: NoteSources


def of(tree: Tree, index: Index, home: str) -> Contents | None:
    """Return the contents for an index, or None if its folder is missing.

    With None, the caller leaves the index unchanged. An unreadable note is neither wanted nor left
    out, so its line stays too.
    """
    folder = tree.folder("", index.folder)
    if folder is None:
        if sources.deleted_paths(tree, [index.folder]):
            message = f"The index is of {index.folder}, which is not there."
            remedy = "Give its path from the root, or remove the block."
            tree.report("warning", "missing-folder", home, index.begin + 1, message, remedy)
        return None

    paths = [path for path in tree.markdown(folder) if _is_listed(tree, path, home)]
    hidden = tree.options.hide_properties
    entries = [_entry(note, folder, hidden) for note in list(map(tree.note, paths)) if note]
    wanted = {entry.source: _wording(entry) for entry in _current(entries)}
    subfolders = {entry.source: _subfolder(folder, entry.source) for entry in entries}
    # A long index lists subfolders in place of their notes. Unreadable notes count towards the
    # limit, or else a merge conflict in one note could collapse or expand the whole index.
    if len(wanted) + len(paths) - len(entries) > _MAX_LINES:
        wanted = dict(_collapsed(path, line, subfolders[path]) for path, line in wanted.items())
    known = {*subfolders, *filter(None, subfolders.values())}
    derive = _DeriveWording(folder, hidden)
    return Contents(folder, NoteSources(tree, BLOCK, derive, wanted, known - wanted.keys()))


def _is_listed(tree: Tree, path: str, home: str) -> bool:
    if name_of(path).lower() in _UNLISTED_FILES or is_boilerplate(path):
        return False
    return sources.is_shared(tree, path, home)


@cached
def _entry(note: Note, folder: str, hidden: frozenset[str]) -> Entry:
    """Return a note's entry, read as a decision so that it can have a number and supersede."""
    shown = note_of(note.path, note.text, True, hidden)
    return note_entry(Reporter(), shown, "", "decision", key_below(folder, note.path))


def _current(entries: list[Entry]) -> Iterator[Entry]:
    """Yield the current entries, except those superseded by another in the same folder."""
    superseded = {
        (folder_of(entry.source), _comparable_name(relation.name))
        for entry in entries
        for relation in entry.relations
        if relation.type == "supersedes" and entry.status not in NOT_IN_FORCE
    }
    for entry in entries:
        names = (
            (folder_of(entry.source), _comparable_name(name))
            for name in (entry.source, entry.own_id)
        )
        if entry.layer == "current" and superseded.isdisjoint(names):
            yield entry


def _comparable_name(reference: str) -> str:
    """Normalize a note's id, number or file name, so that references to it can be compared."""
    name = (
        f"ADR-{reference}"
        if reference.isdecimal()
        else without_extension(name_of(unquote(reference)))
    )
    return normalise_id(name)


@dataclass(frozen=True)
class _DeriveWording:
    """A callable that returns a note's wording. It is hashable, so cached functions accept it."""

    folder: str
    hidden: frozenset[str]

    def __call__(self, note: Note) -> Wording:
        return _wording(_entry(note, self.folder, self.hidden))


@cached
def _wording(entry: Entry) -> Wording:
    summary = shorten(blocks.without_local_links(entry.summary), _SUMMARY_LENGTH)
    if entry.summary == parse(entry.body).summary:  # unescaped plain text, so escape it again
        summary = outside_code(summary, lambda part: _MARKUP.sub(r"\\\g<0>", part))
    return Wording(_inert(as_label(entry.title)), _inert(summary))


def _inert(text: str) -> str:
    return blocks.escape_line(text, imports=True)


def _subfolder(folder: str, path: str) -> str | None:
    """Return the direct subfolder of `folder` that contains the note, or None."""
    return next((above for above in folders_above(path) if folder_of(above) == folder), None)


def _collapsed(path: str, line: Wording, subfolder: str | None) -> tuple[str, Wording]:
    """Return the name and wording to list when collapsed: the subfolder's, if there is one."""
    if subfolder is None:
        return path, line
    return subfolder, Wording(_inert(as_label(f"{name_of(subfolder)}/")))
