"""A change that someone wants made to a file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one file, as a function of its text, so that it can be planned again.

    The text has LF line ends and no byte-order mark. A file that is to be created starts empty.
    """

    path: str
    block: str  # what reports call the change
    rewrite: Callable[[str], str]
    creates: bool = False
    after: tuple[str, ...] = ()  # files whose own edits must have been written first
