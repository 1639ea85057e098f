"""Cline's memory bank, and Serena's memories."""

from __future__ import annotations

from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.systems.notes import key_below

_BANK = "memory-bank"
_STANDARD_BANK_FILES = (
    "projectbrief.md",
    "productContext.md",
    "activeContext.md",
    "systemPatterns.md",
    "techContext.md",
    "progress.md",
)


def _holds_memories(tree: Tree, folder: str) -> bool:
    """Return whether a folder is Serena's, or a memory bank with one of the standard files."""
    return (
        not folder.lower().endswith(_BANK) or tree.find(folder, *_STANDARD_BANK_FILES) is not None
    )


def _refined(entry: Entry, place: Place) -> Entry:
    return replace(entry, other_ids=(f"mem:{key_below(place.folder, entry.source)}",))


LAYOUT = NoteFolders(
    "memories",
    [
        Place(_BANK, "note", prefix=_BANK, type="memory"),
        Place(".serena/memories", "note", prefix="memories", type="memory"),
    ],
    recognises=_holds_memories,
    refine=_refined,
    boilerplate=(r"\.serena/memories/memory_maintenance\.md$",),
)
