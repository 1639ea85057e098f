"""Finding the removed or moved notes that a site would have published.

Only the systems and layouts can decide that, so the old texts are read again through them.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog import publish, reading
from learnsite.model.history import FileChange, History
from learnsite.model.past import RemovedEntry
from learnsite.source import old_content
from learnsite.source.overlay import Overlay
from learnsite.source.tree import Tree
from learnsite.text.paths import folder_of, is_note

_MAX_NOTES = 300  # only the latest, since each has to be parsed


class RemovedNotes(NamedTuple):
    removed_entries: list[RemovedEntry]
    published_names: frozenset[str]  # the old paths at which this site would publish a note


@dataclass(frozen=True)
class _CacheKey:
    """The cache key of `_find`.

    It stays equal across edits during `serve`, unless an edit changes what is published.
    """

    history: History
    inputs: Hashable
    tree: Tree = field(compare=False)


def find(tree: Tree) -> RemovedNotes:
    """Return the removed and moved notes that this site would show with its current options."""
    inputs = (tree.options.cache_key, tree.view, frozenset(tree.withheld))
    return _find(_CacheKey(tree.source.log.history, inputs, tree))


@cached
def _find(key: _CacheKey) -> RemovedNotes:
    tree = key.tree
    changes = _last_changes(tree)
    texts = {
        path: text
        for path, change in changes.items()
        if change.old and (text := old_content.blob(tree.source, change.old).text()) is not None
    }
    if not texts:
        return RemovedNotes([], frozenset())
    # Read the old texts among today's files, which determine each one's layout and owner.
    earlier = tree.fork(source=Overlay(tree.source, texts))
    entries = publish.in_sections(reading.read(earlier).entries, earlier)
    shown = [
        entry
        for entry in entries
        if entry.source in texts and not tree.policy.why_was_withheld(entry.source)
    ]
    removed_entries = [
        RemovedEntry(changes[entry.source].commit, entry.kind, entry.title)
        for entry in shown
        if changes[entry.source].new is None
    ]
    return RemovedNotes(removed_entries, frozenset(entry.source for entry in shown))


def _last_changes(tree: Tree) -> dict[str, FileChange]:
    """Return the last change that removed each note or moved it to another folder, by old path."""
    leaving = [
        (change.old.path, change)
        for edits in tree.source.log.history.edits.values()
        for change in edits
        if change.old and _leaves_its_folder(change, tree.options.commits == "diffs")
    ]
    found: dict[str, FileChange] = {}
    for path, change in sorted(leaving, key=lambda pair: pair[1].commit.age):
        if is_note(path) and _can_overlay(path, tree):
            found.setdefault(path, change)
    return dict(islice(found.items(), _MAX_NOTES))


def _leaves_its_folder(change: FileChange, moves_count: bool) -> bool:
    if change.old is None or change.new is None:
        return change.new is None
    return moves_count and folder_of(change.old.path) != folder_of(change.new.path)


def _can_overlay(path: str, tree: Tree) -> bool:
    """Return whether an old file can be overlaid at its path.

    The path must be unused and outside `docs_dir`, where MkDocs decides what is published.
    """
    docs_dir = tree.options.docs_dir
    if docs_dir is not None and path.startswith(f"{docs_dir}/".lstrip("/")):
        return False
    return tree.source.item(path) is None and tree.source.real(path) == path
