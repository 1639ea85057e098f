"""An Obsidian vault as session-learn keeps it: a wiki, sources, maps, a log and a review queue."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.vault import layout, log, pages

NAME = layout.NAME
PRIVACY = log.PRIVACY
PLACES = ("wiki/ with concepts/ or entities/, or beside sources/, maps/ or system/log.md",)


def read(tree: Tree) -> Iterator[Entry]:
    """Yield the entries of the log, and then the pages."""
    vault = layout.find(tree)
    if vault is None:
        return
    tree.reserved.update((vault["system"], vault["wiki"], "raw"))  # its state and its templates
    logs = log.claim(tree, vault)
    claimed = pages.claim(tree, vault)
    yield from log.entries(tree, logs)
    yield from pages.entries(tree, claimed)
