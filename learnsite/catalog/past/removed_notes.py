"""The notes that were removed or moved. Only their readers can tell whether they were published."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog import publish, reading
from learnsite.model.history import FileChange, History
from learnsite.model.past import Departure
from learnsite.source import old_content
from learnsite.source.overlay import Overlay
from learnsite.source.paths import folder_of, is_note
from learnsite.source.tree import Tree

_MOST_NOTES = 300  # the latest; each has to be parsed


class Gone(NamedTuple):
    departures: list[Departure]
    published_names: frozenset[str]  # the earlier names under which this site would publish a note


@dataclass(frozen=True)
class _Question:
    """It stays the same through the edits of a server, unless one changes what is published."""

    history: History
    inputs: Hashable
    tree: Tree = field(compare=False)


def find(tree: Tree) -> Gone:
    """Return what this site, with today's options, would have shown of the notes that are gone."""
    inputs = (tree.options.typed, tree.view, frozenset(tree.withheld))
    return _find(_Question(tree.source.log.history, inputs, tree))


@cached
def _find(question: _Question) -> Gone:
    tree = question.tree
    changes = _last_changes(tree)
    texts = {
        path: text
        for path, change in changes.items()
        if change.old and (text := old_content.blob(tree.source, change.old).text()) is not None
    }
    if not texts:
        return Gone([], frozenset())
    # They are read among today's files, which show what layout each is of, and who owns it.
    earlier = tree.fork(source=Overlay(tree.source, texts))
    entries = publish.in_sections(reading.read(earlier).entries, earlier)
    shown = [
        entry
        for entry in entries
        if entry.source in texts and not tree.policy.why_was_withheld(entry.source)
    ]
    departures = [
        Departure(changes[entry.source].commit, entry.kind, entry.title)
        for entry in shown
        if changes[entry.source].new is None
    ]
    return Gone(departures, frozenset(entry.source for entry in shown))


def _last_changes(tree: Tree) -> dict[str, FileChange]:
    """Return the change that removed each note, or took it out of its folder, by its old name."""
    leaving = [
        (change.old.path, change)
        for edits in tree.source.log.history.edits.values()
        for change in edits
        if change.old and _leaves(change, tree.options.commits == "diffs")
    ]
    found: dict[str, FileChange] = {}
    for path, change in sorted(leaving, key=lambda pair: pair[1].commit.age):
        if is_note(path) and _is_free(path, tree):
            found.setdefault(path, change)
    return dict(islice(found.items(), _MOST_NOTES))


def _leaves(change: FileChange, moves_count: bool) -> bool:
    if change.old is None or change.new is None:
        return change.new is None
    return moves_count and folder_of(change.old.path) != folder_of(change.new.path)


def _is_free(path: str, tree: Tree) -> bool:
    """Return whether an earlier file can be put back. MkDocs decides on those of docs_dir."""
    docs_dir = tree.options.docs_dir
    if docs_dir is not None and path.startswith(f"{docs_dir}/".lstrip("/")):
        return False
    return tree.source.item(path) is None and tree.source.real(path) == path
