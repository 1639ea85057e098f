"""The AgentTeamLand (atl) system: a wiki, a journal, and agents and skills with their notes."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.found import (
    Found,
    SharedFile,
)
from learnsite.source.tree import Tree
from learnsite.systems.atl import knowledge_map, owners, privacy, project_notes

NAME = project_notes.NAME
PRIVACY = privacy.PRIVACY
PLACES = (".atl/", ".claude/", "agents/", "skills/", "teams/*/", "core/")


def read(tree: Tree) -> Iterator[Found]:
    """Yield atl's entries.

    All notes are claimed first, so that they can be parsed in parallel.
    """
    claimed_pages = project_notes.claim(tree)
    claimed_owners = owners.claim(tree)
    yield from (SharedFile(path, "wiki") for path in claimed_pages.wiki_indexes)
    yield from project_notes.entries(tree, claimed_pages)
    yield from owners.entries(tree, claimed_owners)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edits that sync the knowledge map and each agent's and skill's list of notes."""
    yield from knowledge_map.edits(tree, reset)
    yield from owners.edits(tree, reset)
