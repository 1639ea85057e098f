"""rota, and hv before it: tiered knowledge, a glossary, decisions and a backlog."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry as Entry
from learnsite.model.found import Found
from learnsite.model.found import KeyPrefix as KeyPrefix
from learnsite.model.found import Reserved as Reserved
from learnsite.model.found import SharedFile as SharedFile
from learnsite.model.found import Withheld as Withheld
from learnsite.source.tree import Tree
from learnsite.systems.rota import backlog, decisions, glossary, indexes, knowledge, layout

NAME = layout.NAME
STATUS_FILE = layout.SIDECAR
PLACES = tuple(f"{folder}/" for folder in layout.FOLDERS)


def read(tree: Tree) -> Iterator[Found]:
    """Yield the project's lessons, terms, decisions and tickets."""
    project = layout.find(tree)
    if project is None:
        return
    yield from knowledge.read(tree, project)
    yield from glossary.read_context(tree, project)
    yield from decisions.read(tree, project)
    yield from backlog.read(tree, project)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edits of the topic lists."""
    if project := layout.find(tree):
        yield from indexes.edits(tree, project, reset)
