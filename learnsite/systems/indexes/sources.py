"""The notes behind an index: which may add to it, what they say, and what they once said.

A laptop and a fresh clone must derive the same block.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from learnsite.cache import Store, cached
from learnsite.model.edit import Edit
from learnsite.source import old_content
from learnsite.source.note import Note, note_of
from learnsite.source.old_content import Blob
from learnsite.source.paths import folders_above, is_local, is_note
from learnsite.source.privacy import gate
from learnsite.source.tree import Tree
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.items import Item
from learnsite.text.privacy import hidden, marks

_KEPT_AS = "wordings"
_MOST_VERSIONS = 50  # of one note

Derive = Callable[[Note], Wording]


def is_shared(tree: Tree, source: str, target: str) -> bool:
    """Return whether everyone who has the target file has this source too."""
    ignores = tree.source.ignores
    names = {source, tree.source.real(source) or source}
    if any(map(is_local, names)) or is_left_out_of_the_commit(tree, source):
        return False
    if tree.options.include_ignored or not any(map(ignores.covers, names)):
        return True
    return ignores.surely_covers(tree.source.real(target) or target)


def gone(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return the paths that were deleted, and are not merely missing from this checkout."""
    source = tree.source
    absent = [
        path
        for path in paths
        if not is_local(path)
        and (tree.find("", path) is None or is_left_out_of_the_commit(tree, path))
    ]
    if not absent:
        return set()
    names = {path: {path, source.real(path) or path} for path in absent}
    excused = source.ignores.may_be_absent(set().union(*names.values()))
    return {
        path
        for path in absent
        if excused.isdisjoint(names[path])
        and source.unlistable.keys().isdisjoint(folders_above(path))
    }


def is_left_out_of_the_commit(tree: Tree, path: str) -> bool:
    """Return whether this is an untracked note, and only what git tracks is to count."""
    if not (tree.options.tracked_only and is_note(path)):
        return False
    real = tree.source.real(path) or path
    return not (tree.source.is_tracked(real) or tree.source.ignores.is_nested(real))


class NoteSources:
    """The sources of an index that has an entry for each note. A source's name is its path."""

    def __init__(
        self,
        tree: Tree,
        block: str,
        derive: Derive,
        wanted: Mapping[str, Wording],
        left_out: Collection[str] = (),
    ) -> None:
        """`left_out` has the paths that are there, and are known to need no entry."""
        self.wanted = wanted
        self._tree = tree
        self._block = block
        self._derive = derive
        self._left_out = left_out

    @classmethod
    def of(
        cls, tree: Tree, block: str, derive: Derive, paths: Iterable[str], home: str
    ) -> NoteSources:
        """Read the notes. One that cannot be read is not wanted, and its entry stays as it is."""
        notes = [tree.note(path) for path in paths if is_shared(tree, path, home)]
        return cls(tree, block, derive, {note.path: derive(note) for note in notes if note})

    def dropped(self, names: Collection[str]) -> Collection[str]:
        return gone(self._tree, names) | {name for name in names if name in self._left_out}

    def earlier(self, name: str, item: Item) -> list[Wording]:
        written = [Wording(*one) for one in self._written.get(name, ())]
        return written + wordings_of(self._tree, name, self._derive) if is_note(name) else written

    def may_leak(self, name: str, item: Item) -> bool:
        has_marks = is_note(name) and bool(hidden.find(self._tree.peek(name)).marks)
        return has_marks or self._tree.gate.repeats_hidden_text(f"{item.label} {item.text}", name)

    @cached_property
    def _written(self) -> Mapping[str, list[list[str]]]:
        return last_written(self._tree.source.root).get(self._block, {})


def wordings_of(tree: Tree, path: str, derive: Derive) -> list[Wording]:
    """Return each wording that a note gives or once gave. The present one, if any, is the first."""
    found = list(_wordings(derive, path, tree.peek(path)) if tree.source.item(path) else ())
    for blob in committed_versions(tree, path):
        found += _wordings_of_blob(derive, path, blob)
    return list(dict.fromkeys(found))


def committed_versions(tree: Tree, path: str) -> Iterator[Blob]:
    """Yield the versions of a note that git has, the latest first, and under any later name."""
    source = tree.source
    if source.git.is_shallow:
        yield Blob(f"{source.git.head}:./{path}", source.objects)
    real = source.real(path) or path
    yield from (blob for _, blob in old_content.versions(source, real, _MOST_VERSIONS))


def readings(text: str) -> list[str]:
    """Return a note as it is screened and, since it may not always have been, as it is typed."""
    return list(dict.fromkeys([str(gate.for_tracked_file(text)), text, marks.without_marks(text)]))


@cached
def _wordings(derive: Derive, path: str, text: str) -> list[Wording]:
    return list(
        dict.fromkeys(derive(note_of(path, one, False, frozenset())) for one in readings(text))
    )


@cached
def _wordings_of_blob(derive: Derive, path: str, blob: Blob) -> list[Wording]:
    text = blob.text()
    return [] if text is None else _wordings(derive, path, text)


# Git never sees a wording that is replaced before it is committed, as happens all the time in
# `serve`. So the cache keeps the last ones that sync wrote. Without it, such words merely stay.


def last_written(root: Path) -> dict[str, dict[str, list[list[str]]]]:
    """Return the wordings that sync lately wrote, by the block's name and then by the source's."""
    kept = Store(root, across_versions=True).fetch(_KEPT_AS, None)
    return kept.facts if kept else {}


def remember(root: Path, edits: Iterable[Edit]) -> None:
    """Note the wordings of these edits, which their files have now."""
    edits = [edit for edit in edits if edit.wordings]
    kept = last_written(root) if edits else {}
    merged = {block: dict(wordings) for block, wordings in kept.items()}
    for edit in edits:
        written = merged.setdefault(edit.block, {})
        for name, wording in edit.wordings.items():
            if list(wording) not in written.get(name, ()):
                written[name] = [list(wording), *written.get(name, ())][:_MOST_VERSIONS]
    if merged != kept:
        Store(root, across_versions=True).put(_KEPT_AS, None, merged)
