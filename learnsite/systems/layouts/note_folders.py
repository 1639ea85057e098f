"""The reader for every layout that keeps one note to a file in some folders."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.model.found import Found, KeyPrefix
from learnsite.source.note import Note
from learnsite.source.paths import folder_of, join, name_of
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.layout import Layout, Taken, package_of
from learnsite.systems.notes import key_below, note_entry
from learnsite.systems.notes.fields import USUAL_FIELDS, Fields


class Place(NamedTuple):
    """A folder whose Markdown files, at any depth, are entries of one kind."""

    folder: str  # in any letter case
    kind: str
    prefix: str = ""  # what their keys start with
    type: str | None = None  # for a note that names none
    status: str | None = None  # of all that lie here, whatever they say
    id_prefixes: tuple[str, ...] = ()  # with any of which the number of an id means the same
    is_named: bool = False  # by the user, who means all of it, even in docs_dir


def _by_path(note: Note, path: str) -> str:
    return path


def _anywhere(tree: Tree, folder: str) -> bool:
    return True


def _as_it_is(entry: Entry, place: Place) -> Entry:
    return entry


@dataclass(frozen=True, eq=False)
class NoteFolders(Layout):
    """A layout whose entries are the Markdown files in its `places`."""

    # A list is looked for at the root and in every package. A function gives paths from the root.
    places: Sequence[Place] | Callable[[Tree], Iterable[Place]]
    fields: Fields = USUAL_FIELDS  # which also names the keys that hold relations
    # Given a note and its path below the place, less the extension, it returns the entry's key.
    key: Callable[[Note, str], str] = _by_path
    recognises: Callable[[Tree, str], bool] = _anywhere  # a folder, where its name proves nothing
    skips: tuple[str, ...] = ()  # the names of the files that are not its entries, in lower case
    refine: Callable[[Entry, Place], Entry] = _as_it_is

    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return [path for _, paths in self._found(tree, taken) for path in paths]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        for place, paths in self._found(tree, taken):
            yield KeyPrefix(place.folder, place.prefix)
            for note in list(filter(None, map(tree.claim, paths))):
                yield _entry(tree, self, place, note)

    def _found(self, tree: Tree, taken: Taken) -> Iterator[tuple[Place, list[str]]]:
        places = list(self.places(tree) if callable(self.places) else self._located(tree))
        folders = [place.folder for place in places if place.folder]
        for place in places:
            paths = tree.markdown(place.folder, apart=folders)
            own = [path for path in paths if name_of(path).lower() not in self.skips]
            yield place, own if place.is_named else taken.available(own)

    def _located(self, tree: Tree) -> Iterator[Place]:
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
    )
    return layout.refine(placed, place)
