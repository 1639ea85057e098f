"""AgentTeamLand: a wiki, a journal, and agents and skills with what they have learned."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry as Entry
from learnsite.model.found import (
    Found,
    SharedFile,
)
from learnsite.model.found import KeyPrefix as KeyPrefix
from learnsite.model.found import Reserved as Reserved
from learnsite.model.found import Withheld as Withheld
from learnsite.source.tree import Tree
from learnsite.systems.atl import knowledge_map, owners, pages, privacy

NAME = pages.NAME
PRIVACY = privacy.PRIVACY
PLACES = (".atl/", ".claude/", "agents/", "skills/", "teams/*/", "core/")


def read(tree: Tree) -> Iterator[Found]:
    """Yield the entries. All notes are claimed first, so that other cores can parse them."""
    claimed_pages = pages.claim(tree)
    claimed_owners = owners.claim(tree)
    yield from (SharedFile(path, "wiki") for path in claimed_pages.wiki_indexes)
    yield from pages.entries(tree, claimed_pages)
    yield from owners.entries(tree, claimed_owners)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edits of the knowledge map, and of each agent's and each skill's section."""
    yield from knowledge_map.edits(tree, reset)
    yield from owners.edits(tree, reset)
