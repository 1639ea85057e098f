"""The rota system (formerly hv): tiered knowledge, a glossary, decisions and a backlog.

KNOWLEDGE.md has topics, and each "bullet" in a topic is a lesson or a glossary term.
A lesson's "tier" is provisional, confirmed or deprecated. A "hit" is one recorded use of a lesson,
and enough hits confirm it. Tiers and hits are stored in the "sidecar", knowledge-tier.json.
An "umbrella" is a project that contains several repositories. The root and each repository are a
"scope", with a KNOWLEDGE.md and a sidecar of their own.
"""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.edit import Edit
from learnsite.model.found import Found
from learnsite.source.tree import Tree
from learnsite.systems.rota import backlog, decisions, glossary, knowledge, layout, topic_lists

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
    """Yield the edits that update the topic lists in AGENTS.md or CLAUDE.md."""
    if project := layout.find(tree):
        yield from topic_lists.edits(tree, project, reset)
