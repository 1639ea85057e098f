"""The types with which a system or a layout describes its files to the privacy checks.

A declaration only states facts. `Policy` and `Gate` make the decisions.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from learnsite.source.tree import Tree


class Owner(NamedTuple):
    """A rule that ties files to an owner file: while the owner is unpublished, so are they."""

    owned: re.Pattern[str]  # matches a file's path, or a folder's path with a trailing slash
    files: tuple[str, ...]  # the owner is the first that exists; `\1` is the first group of `owned`
    # An unreadable owner counts as private. With this set, its readable part decides instead.
    is_lenient: bool = False


class Follows(Enum):
    """The condition under which a copy is withheld because of its source."""

    ALWAYS = "while the source is unpublished, and once it is gone, unless it was published"
    UNPUBLISHED_OR_ABSENT = "while the source is unpublished or absent"
    UNLESS_IGNORED = "while the source is unpublished, unless it is only git-ignored"
    IF_ASKED = "while the source itself asks to be private"


class Copy(NamedTuple):
    """A row, a list item or a section that repeats what other files say."""

    line: int | None  # the copy's first line, counted from 0; None for the whole file
    sources: Sequence[str]
    follows: Follows = Follows.ALWAYS
    needs_all: bool = False  # withhold the copy only if all its sources are withheld


# A function that takes a note's path and text, and yields the copies in that note.
CopyFinder = Callable[[str, str], Iterable[Copy]]


class Privacy(NamedTuple):
    """The privacy declaration of one system or layout."""

    owners: tuple[Owner, ...] = ()
    unfinished: re.Pattern[str] | None = None  # matches the paths that only `serve` shows
    copies: Callable[[Tree], CopyFinder] | None = None
