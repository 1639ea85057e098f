"""Replacing entries with revised copies, after all entries have been read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.model.entry import Entry


def with_replacements(entries: Sequence[Entry], replacements: Mapping[Entry, Entry]) -> list[Entry]:
    """Return the entries with the replacements applied, including in each entry's `parent`."""
    revised = dict(replacements)
    for entry in entries if revised else ():  # a parent comes before its children
        if entry.parent is not None and entry.parent in revised:
            revised[entry] = _with_parent(revised.get(entry, entry), revised[entry.parent])
    return [revised.get(entry, entry) for entry in entries]


@cached
def _with_parent(entry: Entry, parent: Entry) -> Entry:
    return replace(entry, parent=parent)
