"""Putting revised entries in the place of others, once all have been read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.model.entry import Entry


def with_replacements(entries: Sequence[Entry], replacements: Mapping[Entry, Entry]) -> list[Entry]:
    """Return the entries with these replaced, also as the parents of others."""
    revised = dict(replacements)
    for entry in entries if revised else ():  # a parent stands before its members
        if entry.parent is not None and entry.parent in revised:
            revised[entry] = _with_parent(revised.get(entry, entry), revised[entry.parent])
    return [revised.get(entry, entry) for entry in entries]


@cached
def _with_parent(entry: Entry, parent: Entry) -> Entry:
    return replace(entry, parent=parent)
