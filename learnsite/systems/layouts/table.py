"""Every layout that the `layouts` option can name. Another one is one more row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems import wikis
from learnsite.systems.layouts import (
    adr,
    backlog,
    beads,
    docs,
    features,
    instructions,
    kiro,
    memories,
    openspec,
    plans,
    rules,
    skills,
    solutions,
    spec_kit,
    wiki,
)


class Reader(Protocol):
    """A declaration, or a module with these two functions."""

    def files(self, tree: Tree) -> list[str]:
        """Return the files that it would take, reading as few of them as it can."""

    def read(self, tree: Tree) -> Iterable[Entry]:
        """Claim those files, and yield their entries."""


# A file belongs to the first that claims it, so those that know a whole folder come early.
READERS: Mapping[str, Reader] = {
    "instructions": instructions,
    "skills": skills,
    "backlog": backlog.LAYOUT,
    "beads": beads,
    "spec-kit": spec_kit,
    "kiro": kiro.LAYOUT,
    "openspec": openspec,
    "memories": memories.LAYOUT,
    "rules": rules,
    "wiki": wiki,
    "adr": adr.LAYOUT,
    "solutions": solutions.LAYOUT,
    "plans": plans.LAYOUT,
    "docs": docs,
}
PRIVACY = (skills.PRIVACY, backlog.PRIVACY, features.PRIVACY)


def read(tree: Tree, unread: list[str]) -> Iterator[Entry]:
    """Yield the entries of the enabled layouts, and add the others that have files to `unread`.

    Those keep their files, so that `docs` does not publish what was left out on purpose.
    """
    scout = tree.scout()
    tree.reserved.update(folder for found in wikis.find(scout) for folder in found.raw_folders)
    for name, reader in READERS.items():
        tree.reserved.update(tree.withheld, tree.indexes)
        if name in tree.options.layouts:
            yield from reader.read(tree)
        elif paths := reader.files(scout):
            tree.reserved.update(paths)
            unread.append(name)
