"""AgentTeamLand: a wiki, a journal, and agents and skills with what they have learned."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.atl import knowledge_map, owners, pages
from learnsite.systems.notes import Part

NAME = pages.NAME
PLACES = (".atl/", ".claude/", "agents/", "skills/", "teams/*/", "core/")


def read(tree: Tree) -> Iterator[Entry]:
    for part in parts(tree):
        yield from part(tree)


def parts(tree: Tree) -> Iterator[Part]:
    yield from pages.parts(tree)
    yield from owners.parts(tree)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    yield from knowledge_map.edits(tree, reset)
    yield from owners.edits(tree, reset)
