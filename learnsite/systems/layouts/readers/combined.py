"""A layout that is made of several parts, such as a tool's tickets and its documents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from learnsite.model.found import Found, Reserved
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import Layout, Taken


def _nothing(tree: Tree) -> Iterable[Reserved]:
    return ()


@dataclass(frozen=True, eq=False)
class Combined(Layout):
    """A layout that reads its `parts` in order. A file belongs to the first part that claims it."""

    parts: Sequence[Layout]
    # Returns the tool's files and folders that are no entries, where a name alone would not tell.
    leaves_out: Callable[[Tree], Iterable[Reserved]] = _nothing

    def files(self, tree: Tree, taken: Taken) -> list[str]:
        paths = [path for part in self.parts for path in part.files(tree, taken)]
        return list(dict.fromkeys([*paths, *(one.path for one in self.leaves_out(tree))]))

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        left_out = list(self.leaves_out(tree))
        yield from left_out
        taken = replace(taken, reserved={*taken.reserved, *(one.path for one in left_out)})
        for part in self.parts:
            yield from part.read(tree, taken)
