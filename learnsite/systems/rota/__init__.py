"""rota, and hv before it: tiered knowledge, a glossary, decisions and a backlog."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.model import Edit
from learnsite.repo.tree import Tree, is_markdown
from learnsite.systems.notes import Part
from learnsite.systems.rota import backlog, decisions, indexes, knowledge, layout

NAME = layout.NAME
PLACES = (".rota/", ".hv/")


def notes(tree: Tree) -> Iterator[str]:
    if project := layout.find(tree):
        yield from (path for folder in tree.folders(project.folder) for path in tree.files(folder) if is_markdown(path))


def parts(tree: Tree) -> Iterator[Part]:
    if project := layout.find(tree):
        yield from (partial(module.read, project=project) for module in (knowledge, decisions, backlog))


def edits(tree: Tree, *, reset: bool) -> Iterator[Edit]:
    if project := layout.find(tree):
        yield from indexes.edits(tree, project)
