"""What a system or a layout yields as it reads: entries, and claims on other files."""

from __future__ import annotations

from typing import NamedTuple

from learnsite.model.entry import Entry


class SharedFile(NamedTuple):
    """A file that has no page of its own, such as DECISIONS.md. Links to it lead to a section."""

    path: str
    section: str


class Reserved(NamedTuple):
    """A file or folder that is not an entry, and that no later layout may claim."""

    path: str
    reason: str  # what `list --skipped` says of it, such as "a generated copy of a task"


class Withheld(NamedTuple):
    """A file that is unpublished because the note that it belongs to is."""

    path: str
    reason: str


class KeyPrefix(NamedTuple):
    """The prefix of the keys of a folder's notes. Wikilinks to unpublished notes need it."""

    folder: str
    prefix: str


Found = Entry | SharedFile | Reserved | Withheld | KeyPrefix
