"""Which sources may add to a managed block, so that a laptop and a fresh clone derive the same text."""

from __future__ import annotations

from collections.abc import Callable, Collection

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.paths import folders_above, is_local
from learnsite.source.tree import Tree
from learnsite.text import blocks


def is_shared(tree: Tree, source: str, target: str) -> bool:
    """Does everyone who has the target file have this source too?"""
    ignores = tree.source.ignores
    real = tree.source.real(source) or source
    if is_local(source) or is_local(real):
        return False
    if tree.options.include_ignored or not (ignores.covers(source) or ignores.covers(real)):
        return True
    return ignores.surely_covers(tree.source.real(target) or target)


def gone(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return those of the listed sources that were deleted, and are not merely missing from this checkout."""
    disk = tree.source
    absent = [path for path in paths if not is_local(path) and tree.find("", path) is None]
    names = {path: {path, disk.real(path) or path} for path in absent}
    excused = disk.ignores.may_be_absent(set().union(*names.values()))
    return {
        path
        for path in absent
        if excused.isdisjoint(names[path])
        and disk.unlistable.keys().isdisjoint(folders_above(path))
    }


def summary(tree: Tree, path: str, of: Callable[[Note], str]) -> str | None:
    """None for a source that is unreadable or in the middle of a merge. Its entry then stays as it is."""

    note = tree.note(path)
    if note is None:
        return None
    try:
        return _summary(note, of)
    except Refusal as refusal:
        tree.problems.append(refusal.at(path))
        return None


@cached
def _summary(note: Note, of: Callable[[Note], str]) -> str:
    blocks.refuse_conflicts(note.text)
    return of(note)
