"""The notes that an index lists: which ones qualify, and their current and earlier wordings.

A developer's checkout and a fresh clone must generate the same block.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from learnsite.cache import NamedValue, cached
from learnsite.model.edit import Edit
from learnsite.source import old_content
from learnsite.source.note import Note, note_of
from learnsite.source.old_content import Blob
from learnsite.source.privacy import gate
from learnsite.source.tree import Tree
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.items import Item
from learnsite.text.markdown import mdx_source
from learnsite.text.paths import folders_above, is_local, is_note
from learnsite.text.privacy import hidden, marks

_CACHE_NAME = "wordings"
_MAX_VERSIONS = 50  # per note

Derive = Callable[[Note], Wording]


def is_shared(tree: Tree, source: str, target: str) -> bool:
    """Return whether every checkout that has the file `target` also has the note `source`."""
    ignores = tree.source.ignores
    names = {source, tree.source.real(source) or source}
    if any(map(is_local, names)) or is_left_out_of_the_commit(tree, source):
        return False
    if tree.options.include_ignored or not any(map(ignores.is_ignored, names)):
        return True
    return ignores.is_surely_ignored(tree.source.real(target) or target)


def deleted_paths(tree: Tree, paths: Collection[str]) -> set[str]:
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
    may_exist_elsewhere = source.ignores.may_be_absent(set().union(*names.values()))
    return {
        path
        for path in absent
        if may_exist_elsewhere.isdisjoint(names[path])
        and source.unlistable.keys().isdisjoint(folders_above(path))
    }


def is_left_out_of_the_commit(tree: Tree, path: str) -> bool:
    """Return whether the path is an untracked note that `sync --tracked` must ignore."""
    if not (tree.options.tracked_only and is_note(path)):
        return False
    real = tree.source.real(path) or path
    return not (tree.source.is_tracked(real) or tree.source.ignores.is_nested(real))


class NoteSources:
    """The `Sources` of an index with one entry per note. A source's name is the note's path."""

    def __init__(
        self,
        tree: Tree,
        block: str,
        derivations: Sequence[Derive],
        wanted: Mapping[str, Wording],
        left_out: Collection[str] = (),
    ) -> None:
        """`derivations` has each way in which sync derives a wording, or once did.

        `left_out` holds the paths that exist but should have no entry.
        """
        self.wanted = wanted
        self._tree = tree
        self._block = block
        self._derivations = derivations
        self._left_out = left_out

    @classmethod
    def of(
        cls, tree: Tree, block: str, derive: Derive, paths: Iterable[str], home: str
    ) -> NoteSources:
        """Return the sources for the index in the file `home`, read from `paths`.

        An unreadable note is neither wanted nor dropped, so its entry stays unchanged.
        """
        shared = (tree.note(path) for path in paths if is_shared(tree, path, home))
        notes = [note for note in shared if note]
        wanted = {note.path: derive(note) for note in notes if not note.is_retired}
        return cls(tree, block, [derive], wanted, {note.path for note in notes} - wanted.keys())

    def dropped(self, names: Collection[str]) -> Collection[str]:
        return deleted_paths(self._tree, names) | {name for name in names if name in self._left_out}

    def earlier(self, name: str, item: Item) -> list[Wording]:
        found = [Wording(*one) for one in self._written.get(name, ())]
        for derive in self._derivations if is_note(name) else ():
            found += wordings_of(self._tree, name, derive)
        return list(dict.fromkeys(found))

    def may_leak(self, name: str, item: Item) -> bool:
        text = mdx_source.as_read(name, self._tree.peek(name)) if is_note(name) else ""
        has_marks = bool(hidden.find(text).marks)
        return has_marks or self._tree.gate.repeats_hidden_text(f"{item.label} {item.text}", name)

    @cached_property
    def _written(self) -> Mapping[str, list[list[str]]]:
        return last_written(self._tree.source.root).get(self._block, {})


def wordings_of(tree: Tree, path: str, derive: Derive) -> list[Wording]:
    """Return a note's current and committed wordings. The current one, if any, comes first."""
    found = list(_wordings(derive, path, tree.peek(path)) if tree.source.item(path) else ())
    for blob in committed_versions(tree, path):
        found += _wordings_of_blob(derive, path, blob)
    return list(dict.fromkeys(found))


def committed_versions(tree: Tree, path: str) -> Iterator[Blob]:
    """Yield a note's committed versions, newest first, then those under each later name."""
    source = tree.source
    if source.git.is_shallow:
        yield Blob(f"{source.git.head}:./{path}", source.objects)
    real = source.real(path) or path
    yield from (blob for _, blob in old_content.versions(source, real, _MAX_VERSIONS))


def text_variants(text: str) -> list[str]:
    """Return the distinct variants of a note's text that an index may have copied from.

    They are the screened text, the raw text, and the raw text without privacy marks. The last two
    matter because the note may not always have been screened.
    """
    return list(dict.fromkeys([str(gate.for_tracked_file(text)), text, marks.without_marks(text)]))


@cached
def _wordings(derive: Derive, path: str, text: str) -> list[Wording]:
    variants = text_variants(mdx_source.as_read(path, text))
    return list(dict.fromkeys(derive(note_of(path, one, False, frozenset())) for one in variants))


@cached
def _wordings_of_blob(derive: Derive, path: str, blob: Blob) -> list[Wording]:
    text = blob.text()
    return [] if text is None else _wordings(derive, path, text)


# Git never sees a wording that is replaced before it is committed, which is common in `serve`.
# So the cache keeps the wordings that sync wrote most recently. If the cache is lost, such text
# is treated as hand-written and stays in the index.


def last_written(root: Path) -> dict[str, dict[str, list[list[str]]]]:
    """Return the wordings that sync recently wrote, by block name and then by source name."""
    kept = NamedValue(_CACHE_NAME, root, across_versions=True).fetch()
    return kept.facts if kept else {}


def save_written_wordings(root: Path, edits: Iterable[Edit]) -> None:
    """Add the wordings of these edits to the cache. Call it once the files contain them."""
    edits = [edit for edit in edits if edit.wordings]
    kept = last_written(root) if edits else {}
    merged = {block: dict(wordings) for block, wordings in kept.items()}
    for edit in edits:
        written = merged.setdefault(edit.block, {})
        for name, wording in edit.wordings.items():
            if list(wording) not in written.get(name, ()):
                written[name] = [list(wording), *written.get(name, ())][:_MAX_VERSIONS]
    if merged != kept:
        NamedValue(_CACHE_NAME, root, across_versions=True).put(merged)
