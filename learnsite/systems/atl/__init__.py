"""AgentTeamLand: a wiki, a journal, and agents and skills with what they have learned."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model import Edit, Entry
from learnsite.repo.tree import Tree
from learnsite.systems.atl import knowledge_map, owners, pages

NAME = pages.NAME
PLACES = (".atl/", ".claude/", "agents/", "skills/", "teams/*/", "core/")


def notes(tree: Tree) -> Iterator[str]:
    for name in ("wiki", "journal", "docs"):
        yield from (path for folder in pages.folders(tree, name) for path in tree.markdown(folder))
    for owner in owners.find(tree):
        yield from filter(None, (owner.file, *owner.members))


def read(tree: Tree) -> Iterator[Entry]:
    yield from pages.read(tree)
    yield from owners.read(tree)


def edits(tree: Tree, *, reset: bool) -> Iterator[Edit]:
    yield from knowledge_map.edits(tree, reset)
    yield from owners.edits(tree, reset)
