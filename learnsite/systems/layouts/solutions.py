"""Solved problems, as compound engineering records them."""

from __future__ import annotations

from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.systems.notes.fields import Fields
from learnsite.text import frontmatter

_FIELDS = Fields(
    type=("problem_type", "type"),
    date=("last_refreshed", "last_updated", "updated", "date", "created"),
)


def holds_solutions(tree: Tree, folder: str) -> bool:
    """Return whether any note in a folder has the front matter keys of a solved problem.

    The folder's name is not enough: the answers to exercises are `solutions` too.
    """
    for path in tree.markdown(folder):
        fields, _, _ = frontmatter.split(tree.peek(path))
        if fields.text("problem_type") or (fields.text("component") and fields.text("severity")):
            return True
    return False


def _refined(entry: Entry, place: Place) -> Entry:
    """Count a solution as history once compound engineering has found it outdated."""
    if entry.status != "stale":
        return entry
    return replace(entry, history_reason="it is marked as stale")


LAYOUT = NoteFolders(
    "solutions",
    [Place("solutions", "solution")],
    _FIELDS,
    recognises=holds_solutions,
    refine=_refined,
    skips=("readme.md",),
)
