"""Several changes to several files, gathered in memory before any is written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.edits import writes
from learnsite.errors import LearnsiteError
from learnsite.model.edit import Edit
from learnsite.model.problem import Refusal
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree


class Draft:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._before: dict[str, str] = {}
        self._after: dict[str, str] = {}

    def text(self, path: str) -> str:
        """As changed so far; empty for a file that is not there."""
        if path not in self._before:
            text = self.tree.text(path) if self.tree.source.item(path) else ""
            if text is None:
                raise LearnsiteError(str(self.tree.problems[-1]))
            self._before[path] = text
        return self._after.get(path, self._before[path])

    def set(self, path: str, text: str) -> None:
        if text != self.text(path):
            self._after[path] = text

    def refuse_read_only(self, path: str) -> None:
        """Raise Refusal now if the file could not be written later."""
        writes.refuse_read_only(WorkTree(self.tree.source.root).locate(path))

    def edits(self, name: str, first: str = "") -> Iterator[Edit]:
        """In the order of change, those with `first` in their path ahead. Each waits for the ones before it."""
        paths = sorted(self._after, key=lambda path: not (first and first in path))
        for index, path in enumerate(paths):
            rewrite = partial(_exactly, self._before[path], self._after[path])
            yield Edit(path, name, rewrite, creates=True, after=tuple(paths[:index]))


def busy() -> Refusal:
    return Refusal("busy", "The file changed while its edit was being planned.", "Try again.")


def _exactly(before: str, after: str, text: str) -> str:
    if text not in (before, after):
        raise busy()
    return after
