"""An Obsidian vault as session-learn keeps it: a wiki, sources, maps, a log and a review queue."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.found import (
    Found,
    Reserved,
)
from learnsite.source.tree import Tree
from learnsite.systems.vault import layout, log, pages

NAME = layout.NAME
PRIVACY = log.PRIVACY
PLACES = ("wiki/ with concepts/ or entities/, or beside sources/, maps/ or system/log.md",)


def read(tree: Tree) -> Iterator[Found]:
    """Yield the entries of the log, and then the pages."""
    vault = layout.find(tree)
    if vault is None:
        return
    # These folders also hold the vault's state and templates, which no layout should read as notes.
    yield Reserved(vault["system"], "part of the vault's own set-up")
    yield Reserved(vault["wiki"], "in the vault, but not one of its pages")
    yield Reserved("raw", "raw material for the vault")
    logs = log.claim(tree, vault)
    claimed = pages.claim(tree, vault)
    yield from log.entries(tree, logs)
    yield from pages.entries(tree, claimed)
