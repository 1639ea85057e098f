"""A place that can take a lesson, and the repository in which places are looked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from learnsite.authoring.lesson import Lesson
from learnsite.edits.draft import Draft
from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.text.strings import short_slug

_LONGEST_NAME = 60


class Repository(NamedTuple):
    draft: Draft
    entries: Sequence[Entry]
    working: Path  # the folder in which the command was run

    @property
    def tree(self) -> Tree:
        return self.draft.tree

    def of_system(self, name: str, *kinds: str) -> list[Entry]:
        """Return the entries that a system or layout has of these kinds."""
        return [entry for entry in self.entries if entry.system == name and entry.kind in kinds]


class Place(NamedTuple):
    path: str  # a file or a folder
    size: float  # how much the repository uses it, such as the number of its notes
    write: Callable[[Lesson], None]  # drafts a lesson into it
    is_for_lessons: bool = True  # a wiki is for more, and a journal of Jules' is that agent's own


def name_for(title: str, is_taken: Callable[[str], object]) -> str:
    """Return a short file name for a title, without an extension."""
    name = short_slug(title)
    if len(name) > _LONGEST_NAME:
        name = name[:_LONGEST_NAME].rpartition("-")[0] or name[:_LONGEST_NAME]
    numbered = (f"{name}-{number}" for number in range(2, 10_000))
    return next(one for one in (name, *numbered) if not is_taken(one))
