"""Any other folder of Markdown that the `folders` option names."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model import Edit
from learnsite.repo.tree import Tree
from learnsite.systems.notes import Part, folder_parts

NAME = "folder"
PLACES: tuple[str, ...] = ()


def notes(tree: Tree) -> Iterator[str]:
    for folder in tree.options.folders:
        yield from tree.markdown(tree.folder("", folder.path) if folder.path else "")


def parts(tree: Tree) -> Iterator[Part]:
    named = [folder.path for folder in tree.options.folders if folder.path]
    # The deepest first, so that a folder inside another keeps its own kind.
    for folder in sorted(tree.options.folders, key=lambda folder: -len(folder.path)):
        path = tree.folder("", folder.path) if folder.path else ""
        if path is not None:
            prefix = folder.prefix or folder.path.rpartition("/")[2]
            yield from folder_parts(tree, path, NAME, folder.kind, prefix, apart=named)
        elif not tree.disk.ignores.would_cover([f"{folder.path}/"]):
            message = "The `folders` option names this folder, but it is not there."
            tree.report("warning", "missing-folder", folder.path, 1, message, "Give its path from the root.")


def edits(tree: Tree, *, reset: bool) -> list[Edit]:
    return []
