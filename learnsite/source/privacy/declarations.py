"""What a system or a layout tells the gate about its files. The gate does all the deciding."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from learnsite.source.tree import Tree


class Owner(NamedTuple):
    """A file that speaks for others: while it is unpublished, so are they."""

    owned: re.Pattern[str]  # for a file's path, or for a folder's with its slash
    files: tuple[str, ...]  # the first that is there counts; `\1` is the pattern's first group
    # If it cannot be read, what can be made of it decides. Otherwise, it may be private.
    is_lenient: bool = False


class Follows(Enum):
    """When a copy is withheld with its source."""

    ALWAYS = "while the source is unpublished, and once it is gone, unless it was published"
    CLOSELY = "while the source is unpublished or absent"
    UNLESS_IGNORED = "while the source is unpublished, unless it is only git-ignored"
    IF_ASKED = "while the source itself asks to be private"


class Copy(NamedTuple):
    """A row, a list item or a section that repeats what other files say."""

    line: int | None  # its first, from 0; None for the whole file
    sources: Sequence[str]
    follows: Follows = Follows.ALWAYS
    needs_all: bool = False  # it shows while any one of its sources does


# Given a note's path and text, it yields the copies in that note.
CopyFinder = Callable[[str, str], Iterable[Copy]]


class Privacy(NamedTuple):
    """One system's or layout's declaration."""

    owners: tuple[Owner, ...] = ()
    unfinished: re.Pattern[str] | None = None  # the paths that show in `serve` only
    copies: Callable[[Tree], CopyFinder] | None = None
