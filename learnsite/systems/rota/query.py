"""Looking up the current bullets, terms and decisions on a topic, including shared ones."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.rota import decisions, external, glossary, knowledge, metadata
from learnsite.systems.rota.layout import UMBRELLA, Project, Scope
from learnsite.text.strings import one_line


class QueryResult(NamedTuple):
    """One bullet, term or decision. Its fields are public, in the JSON report."""

    topic: str
    title: str
    body: str
    kind: str
    status: str | None
    scope: str


def answers(
    tree: Tree, project: Project, scopes: Sequence[Scope], topics: Sequence[str]
) -> list[QueryResult]:
    """Return the answers on `topics`, or on all topics if none is given.

    They come from the given scopes, the root scope and the shared folder.
    """
    found = list(_own_answers(tree, project, scopes))
    if folder := external.folder(project, tree.options.root):
        found.extend(_shared_answers(folder))
    names = {answer.topic.lower() for answer in found}
    chosen: set[str] = set()
    for topic in topics or [""]:
        chosen.update(_matching(topic, names))
    return [answer for answer in found if answer.topic.lower() in chosen]


def _matching(topic: str, names: Collection[str]) -> list[str]:
    """Return the name equal to `topic`, ignoring case, or else all names that contain it."""
    wanted = one_line(topic).lower()
    if wanted in names:
        return [wanted]
    return [name for name in names if wanted in name]


def _own_answers(tree: Tree, project: Project, scopes: Sequence[Scope]) -> Iterator[QueryResult]:
    visible = {UMBRELLA, *(scope.name for scope in scopes)}
    found = chain(
        knowledge.read(tree, project),
        glossary.read_context(tree, project),
        decisions.read(tree, project),
    )
    for entry in (item for item in found if isinstance(item, Entry)):
        scope = entry.scope or UMBRELLA
        if scope in visible and not entry.retired:
            yield QueryResult(
                topic=knowledge.topic_of(entry),
                title=entry.title,
                body=entry.body.strip(),
                kind=entry.kind,
                status=entry.status,
                scope=scope,
            )


def _shared_answers(folder: Path) -> Iterator[QueryResult]:
    tree = Tree(WorkTree(folder), Options(folder), masked=True)
    for topic, bullets in external.topics(tree):
        for bullet in bullets:
            yield QueryResult(
                topic=topic,
                title=bullet.title or "",
                body=metadata.split(bullet.text).text.strip(),
                kind="knowledge",
                status=None,
                scope="external",
            )
