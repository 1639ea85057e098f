"""rota, and hv before it: tiered knowledge, a glossary, decisions and a backlog."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model import Edit, Entry
from learnsite.repo.tree import Tree, is_markdown
from learnsite.systems.rota import backlog, decisions, indexes, knowledge, layout

NAME = layout.NAME
PLACES = (".rota/", ".hv/")


def notes(tree: Tree) -> Iterator[str]:
    if project := layout.find(tree):
        yield from (path for folder in tree.folders(project.folder) for path in tree.files(folder) if is_markdown(path))


def read(tree: Tree) -> Iterator[Entry]:
    if project := layout.find(tree):
        yield from knowledge.read(tree, project)
        yield from decisions.read(tree, project)
        yield from backlog.read(tree, project)


def edits(tree: Tree, *, reset: bool) -> Iterator[Edit]:
    if project := layout.find(tree):
        yield from indexes.edits(tree, project)
