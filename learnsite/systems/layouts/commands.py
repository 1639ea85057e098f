"""Claude Code's slash commands, and the subagents that no earlier reader has taken."""

from __future__ import annotations

from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text.paths import name_of

COMMAND = "command"


def _titled(entry: Entry, place: Place) -> Entry:
    """Give a command the name by which it is called. Its own H1 is often a step of its prompt."""
    return replace(entry, title=f"/{name_of(entry.key)}") if place.type == COMMAND else entry


# Claude Code treats a command as a skill that has only one file.
LAYOUT = NoteFolders(
    "commands",
    [Place(".claude/commands", "skill", type=COMMAND), Place(".claude/agents", "agent")],
    skips=("readme.md",),
    refine=_titled,
)
