"""Reading a repository: the user's own folders, then the five systems, then the layouts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from learnsite import progress
from learnsite.catalog.replacing import with_replacements
from learnsite.model.entry import Entry
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index
from learnsite.systems.layouts import table as layouts
from learnsite.systems.table import SYSTEMS

OnEntry = Callable[[Entry], None] | None


@dataclass
class Read:
    entries: list[Entry] = field(default_factory=list)
    unread_layouts: list[str] = field(default_factory=list)  # which have files, but are off


def read(tree: Tree, on_entry: OnEntry = None) -> Read:
    """Return all the entries that the tree lets its readers see."""
    found = Read()

    def take(entries: Iterable[Entry]) -> None:
        for entry in entries:
            found.entries.append(entry)
            if entry.whole_file:
                tree.entries[entry.source] = entry
            if on_entry:
                on_entry(entry)
            progress.step("Reading notes")

    for system in SYSTEMS:
        take(system.read(tree))
    # Only a site tells of the layouts that are off, so a command spares itself the search.
    if tree.options.layouts or tree.view is not View.ALL:
        take(layouts.read(tree, found.unread_layouts))
    found.entries = with_replacements(found.entries, wiki_index.with_summaries(found.entries, tree))
    return found
