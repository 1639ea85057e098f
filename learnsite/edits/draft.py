"""Several changes to several files, gathered in memory before any is written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from learnsite.edits import writes
from learnsite.edits.planning import busy
from learnsite.errors import LearnsiteError
from learnsite.model.edit import Edit
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree


class Draft:
    """Pending changes to texts. Reads include them, so a step can build on earlier steps."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._before: dict[str, str] = {}
        self._after: dict[str, str] = {}

    @property
    def changed(self) -> Mapping[str, str]:
        """The new text of each file that has one."""
        return self._after

    def text(self, path: str) -> str:
        """Return a file's text as changed so far. A file that is not there is empty."""
        if path not in self._before:
            text = self.tree.text(path) if self.tree.source.item(path) else ""
            if text is None:
                raise LearnsiteError(str(self.tree.problems[-1]))
            self._before[path] = text
        return self._after.get(path, self._before[path])

    def set(self, path: str, text: str) -> None:
        """Draft a new text for a file."""
        if text != self.text(path):
            self._after[path] = text

    def refuse_read_only(self, path: str) -> None:
        """Raise Refusal now if the file could not be written later."""
        writes.refuse_read_only(WorkTree(self.tree.source.root).locate(path))

    def edits(self, name: str, first: str = "") -> Iterator[Edit]:
        """Yield an edit for each changed file. Each is skipped if an earlier one is refused.

        Paths that contain `first` come first. Otherwise the order is that of the changes.
        """
        paths = list(self._after)
        if first:
            paths.sort(key=lambda path: first not in path)
        for index, path in enumerate(paths):
            rewrite = partial(_replace_if_unchanged, self._before[path], self._after[path])
            yield Edit(path, name, rewrite, creates=True, after=tuple(paths[:index]))


def _replace_if_unchanged(before: str, after: str, text: str) -> str:
    """Return the drafted text, or raise Refusal if the file changed since it was drafted."""
    if text not in (before, after):
        raise busy()
    return after
