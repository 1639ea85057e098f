"""What a layout declares, and the one reader for all of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.options import Options
from learnsite.source.paths import join
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.notes import USUAL_FIELDS, Fields, claim_folder, note_entry


class Place(NamedTuple):
    """A folder whose Markdown files, at any depth, are entries of one kind."""

    folder: str  # in any letter case
    kind: str
    prefix: str = ""  # what their keys start with
    is_promised: bool = False  # the user has named it, so its absence is worth a warning


def _by_path(note: Note, path: str) -> str:
    return path


@dataclass(frozen=True, eq=False)
class Layout:
    name: str  # its entries' `system`
    places: Sequence[Place] | Callable[[Options], Sequence[Place]]
    fields: Fields = USUAL_FIELDS  # which also names the keys that hold relations
    # Given a note and its path below the place, less the extension, it returns the entry's key.
    key: Callable[[Note, str], str] = _by_path

    def read(self, tree: Tree) -> Iterator[Entry]:
        places = self.places(tree.options) if callable(self.places) else self.places
        folders = [place.folder for place in places if place.folder]
        # The deepest first, so that a folder inside another keeps its own kind.
        for place in sorted(places, key=lambda place: -len(place.folder)):
            folder = tree.folder("", place.folder) if place.folder else ""
            if folder is None and place.is_promised:
                _report_absence(tree, place)
            for note, path in claim_folder(tree, folder, apart=folders).items():
                yield _entry(tree, self, place, note, path)


@cached_reader
def _entry(reporter: Reporter, layout: Layout, place: Place, note: Note, path: str) -> Entry:
    key = join(place.prefix, layout.key(note, path))
    entry = note_entry(reporter, note, layout.name, place.kind, key, layout.fields)
    return replace(entry, group=key.rpartition("/")[0])


def _report_absence(tree: Tree, place: Place) -> None:
    if not tree.source.ignores.would_cover([f"{place.folder}/"]):
        message = "The `folders` option names this folder, but it is not there."
        remedy = "Give its path from the root."
        tree.report("warning", "missing-folder", place.folder, 1, message, remedy)
