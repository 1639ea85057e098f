"""Reading the contradiction queue: evidence against bullets, waiting for a person's verdict."""

from __future__ import annotations

from typing import NamedTuple

from learnsite.model.details import Contradiction
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems.rota.layout import QUEUE, Project
from learnsite.text import dates
from learnsite.text.privacy import hidden

VERSIONS = (None, 1)
UNKNOWN_VERSION_REMEDY = "Upgrade learnsite, or restore the file from git."

# The contradictions of each bullet that has any, by its `key`.
Queue = dict[tuple[str, str], list[Contradiction]]


class Pending(NamedTuple):
    """One queued contradiction, as shown to the person who resolves it."""

    topic: str
    title: str
    text: str


def key(topic: str, title: str) -> tuple[str, str]:
    """Return the key by which rota matches a queued contradiction to a bullet."""
    return topic, title.strip().lower()


def read(tree: Tree, project: Project) -> Queue:
    """Return the queued contradictions, by bullet.

    If the queue file is unpublished, the lists are empty. The keys remain, so that the
    contradictions still block promotion.
    """
    path = tree.find(project.folder, QUEUE)
    if path is None:
        return {}
    data = tree.fork(view=View.ALL, shares_problems=True).json(path)
    items = data.get("pending", [])
    if data.get("version") not in VERSIONS or not isinstance(items, list):
        message = "This is not a contradiction queue of version 1, so it was skipped."
        tree.report("error", "unknown-version", path, 1, message, UNKNOWN_VERSION_REMEDY)
        return {}
    is_published = tree.allows(path)
    queue: Queue = {}
    for item in items:
        if not isinstance(item, dict):
            continue
        of_bullet = queue.setdefault(key(str(item.get("topic")), str(item.get("title"))), [])
        if is_published:
            logged = dates.leading_day(str(item.get("loggedAt")))
            of_bullet.append(Contradiction(_text_of(item), logged))
    return queue


def _text_of(item: dict[str, object]) -> str:
    return hidden.of_value(str(item.get("correctionText", "")))


def pending(tree: Tree, project: Project) -> list[Pending]:
    """Return the queued contradictions in file order."""
    items = tree.json(tree.find(project.folder, QUEUE)).get("pending")
    if not isinstance(items, list):
        return []
    return [
        Pending(
            topic=str(item.get("topic")),
            title=str(item.get("title")),
            text=_text_of(item),
        )
        for item in items
        if isinstance(item, dict)
    ]
