"""The shared reader for layouts that keep one note per file in known folders."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.model.found import Found, KeyPrefix
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.docs.history import own_reason
from learnsite.systems.layouts.readers.layout import Layout, Taken, package_of
from learnsite.systems.notes import history, key_below, note_entry
from learnsite.systems.notes.fields import USUAL_FIELDS, Fields
from learnsite.text.paths import folder_of, join, name_of


class Place(NamedTuple):
    """A folder whose Markdown files, at any depth, are entries of one kind."""

    folder: str  # matched case-insensitively
    kind: str
    prefix: str = ""  # the start of its notes' keys
    type: str | None = None  # the default for a note without a type
    status: str | None = None  # overrides the status of every note here
    history_reason: str = ""  # if set, every note here is history; see `Entry.history_reason`
    is_named: bool = False  # True if the user configured it: all of it is read, even in docs_dir
    only: str = ".*"  # a regex for the paths below the folder, without extension, that it takes
    is_current: bool = False  # if True, its notes are current whatever their names suggest
    is_mixed: bool = False  # if True, each note is judged current or history as a plain document is


def _by_path(note: Note, path: str) -> str:
    return path


def _any_folder(tree: Tree, folder: str) -> bool:
    return True


def _unchanged(entry: Entry, place: Place) -> Entry:
    return entry


@dataclass(frozen=True, eq=False)
class NoteFolders(Layout):
    """A layout whose entries are the Markdown files in its `places`."""

    # A list's folders are looked for at the root and in every package.
    # A function returns places whose folders are relative to the root.
    places: Sequence[Place] | Callable[[Tree], Iterable[Place]]
    fields: Fields = USUAL_FIELDS  # the front matter keys to read, including those of relations
    # Returns an entry's key, given the note and its path in the place, without the extension.
    key: Callable[[Note, str], str] = _by_path
    # Returns whether a folder belongs to this layout, for when its name alone is not enough.
    recognises: Callable[[Tree, str], bool] = _any_folder
    skips: tuple[str, ...] = ()  # lower-case names of files to leave out
    refine: Callable[[Entry, Place], Entry] = _unchanged  # makes final adjustments to each entry

    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return [path for _, paths in self._files_by_place(tree, taken) for path in paths]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        for place, paths in self._files_by_place(tree, taken):
            yield KeyPrefix(place.folder, place.prefix)
            for note in list(filter(None, map(tree.claim, paths))):
                yield _entry(tree, self, place, note)

    def _files_by_place(self, tree: Tree, taken: Taken) -> Iterator[tuple[Place, list[str]]]:
        places = list(self.places(tree) if callable(self.places) else self._find_places(tree))
        folders = [place.folder for place in places if place.folder]
        for place in places:
            find = tree.markdown if place.is_named else tree.own_markdown
            paths = find(place.folder, apart=folders)
            own = [
                path
                for path in paths
                if name_of(path).lower() not in self.skips
                and re.fullmatch(place.only, key_below(place.folder, path), re.I | re.DOTALL)
            ]
            yield place, own if place.is_named else taken.available(own)

    def _find_places(self, tree: Tree) -> Iterator[Place]:
        for place in () if callable(self.places) else self.places:
            for folder in tree.anywhere(place.folder):
                if self.recognises(tree, folder):
                    prefix = join(package_of(folder, place.folder), place.prefix)
                    yield place._replace(folder=folder, prefix=prefix)


@cached_reader
def _entry(reporter: Reporter, layout: NoteFolders, place: Place, note: Note) -> Entry:
    key = join(place.prefix, layout.key(note, key_below(place.folder, note.path)))
    entry = note_entry(reporter, note, layout.name, place.kind, key, layout.fields)
    placed = replace(
        entry,
        group=folder_of(key),
        type=entry.type or place.type,
        status=place.status or entry.status,
        history_reason=_history_reason(place, note, entry),
    )
    return layout.refine(placed, place)


def _history_reason(place: Place, note: Note, entry: Entry) -> str:
    if place.is_current and history.stated_layer(note) != "history":
        return ""
    reason = place.history_reason or entry.history_reason
    return reason or (own_reason(entry) if place.is_mixed else "")
