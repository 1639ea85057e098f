"""AgentTeamLand: a wiki, a journal, and agents and skills with what they have learned."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model import Edit
from learnsite.repo.tree import Tree
from learnsite.systems.atl import knowledge_map, owners, pages
from learnsite.systems.notes import Part

NAME = pages.NAME
PLACES = (".atl/", ".claude/", "agents/", "skills/", "teams/*/", "core/")


def notes(tree: Tree) -> Iterator[str]:
    for name in ("wiki", "journal", "docs"):
        yield from (path for folder in pages.folders(tree, name) for path in tree.markdown(folder))
    for owner in owners.find(tree):
        yield from filter(None, (owner.file, *owner.members))


def parts(tree: Tree) -> Iterator[Part]:
    yield from pages.parts(tree)
    yield from owners.parts(tree)


def edits(tree: Tree, *, reset: bool) -> Iterator[Edit]:
    yield from knowledge_map.edits(tree, reset)
    yield from owners.edits(tree, reset)
