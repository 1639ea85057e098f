"""Any folder of Markdown that the `folders` option names."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.found import Found
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import Taken
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text.paths import name_of

NAME = "folder"


def _places(tree: Tree) -> Iterator[Place]:
    # The deepest first, so that a folder inside another keeps its own kind.
    for named in sorted(tree.options.folders, key=lambda named: -len(named.path)):
        folder = tree.folder("", named.path) if named.path else ""
        if folder is not None:
            yield Place(folder, named.kind, named.prefix or name_of(named.path), is_named=True)
        elif not tree.source.ignores.ignored_among([f"{named.path}/"]):
            message = "The `folders` option names this folder, but it is not there."
            remedy = "Give its path from the root."
            tree.report("warning", "missing-folder", named.path, 1, message, remedy)


_LAYOUT = NoteFolders(NAME, _places)


def read(tree: Tree) -> Iterator[Found]:
    """Yield an entry for each note in the configured folders. This runs before any other reader."""
    return _LAYOUT.read(tree, Taken(tree))
