"""Which sources may add to a managed block, so that a laptop and a fresh clone derive the same text."""

from __future__ import annotations

from collections.abc import Callable, Collection

from learnsite.model import Problem, Refusal
from learnsite.repo.disk import folders_above
from learnsite.repo.tree import Note, Tree, is_local
from learnsite.text import blocks


def is_shared(tree: Tree, source: str, target: str) -> bool:
    """Does everyone who has the target file have this source too?"""
    ignores = tree.disk.ignores
    real = tree.disk.real(source) or source
    if is_local(source) or is_local(real):
        return False
    if tree.options.include_ignored or not (ignores.covers(source) or ignores.covers(real)):
        return True
    return ignores.surely_covers(tree.disk.real(target) or target)


def gone(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return those of the listed sources that were deleted, and are not merely missing from this checkout."""
    disk = tree.disk
    absent = [path for path in paths if not is_local(path) and tree.find("", path) is None]
    names = {path: {path, disk.real(path) or path} for path in absent}
    excused = disk.ignores.may_be_absent(set().union(*names.values()))
    return {
        path
        for path in absent
        if excused.isdisjoint(names[path]) and disk.unlistable.keys().isdisjoint(folders_above(path))
    }


def summary(tree: Tree, path: str, of: Callable[[Note], str]) -> str | None:
    """None for a source that is unreadable or in the middle of a merge. Its entry then stays as it is."""

    def derive() -> tuple[str | None, list[Problem]]:
        apart = Tree(tree.disk, tree.options, tree.view, masked=tree.masked)
        note = apart.note(path)
        try:
            blocks.refuse_conflicts(note.text if note else "")
        except Refusal as refusal:
            return None, [*apart.problems, refusal.at(path)]
        return of(note) if note else None, apart.problems

    found, problems = tree.disk.derived(path, derive)
    tree.problems += problems
    return found
