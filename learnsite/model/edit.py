"""The planned changes to a file: an edit of its text, or a write, append or delete of bytes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one file, as a function of its text, so that it can be planned again.

    The text has LF line ends and no byte-order mark. A file that is to be created starts empty.
    """

    path: str
    block: str  # the name of the change in reports
    rewrite: Callable[[str], str]
    creates: bool = False
    after: tuple[str, ...] = ()  # files whose own edits must have been written first
    # For an index: the label and summary derived from each source, by the source's name.
    wordings: Mapping[str, tuple[str, str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Write:
    """New content for a whole file, which is created if it is absent."""

    path: str
    data: bytes
    version: Hashable  # of the file as the planner saw it; no other version is replaced


@dataclass(frozen=True, slots=True)
class Append:
    """Whole lines to append to a file, whatever its content. A missing file is created."""

    path: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Delete:
    """The removal of a file. If that is a symlink, its target stays."""

    path: str
    version: Hashable  # of the file as the planner saw it; no other version is deleted


ByteEdit = Write | Append | Delete
