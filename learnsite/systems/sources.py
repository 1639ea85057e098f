"""Which sources may add to a managed block. A laptop and a fresh clone must derive the same."""

from __future__ import annotations

from collections.abc import Callable, Collection

from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.paths import folders_above, is_local
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.text import blocks


def is_shared(tree: Tree, source: str, target: str) -> bool:
    """Return whether everyone who has the target file has this source too."""
    ignores = tree.source.ignores
    names = {source, tree.source.real(source) or source}
    if any(map(is_local, names)):
        return False
    if tree.options.include_ignored or not any(map(ignores.covers, names)):
        return True
    return ignores.surely_covers(tree.source.real(target) or target)


def gone(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return the paths that were deleted, and are not merely missing from this checkout."""
    source = tree.source
    absent = [path for path in paths if not is_local(path) and tree.find("", path) is None]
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


def summaries(
    tree: Tree, paths: Collection[str], target: str, summarise: Callable[[Note], str]
) -> dict[str, str]:
    """Return the summary of each source that may add to the target file, by its path.

    A source that is unreadable or in the middle of a merge has none, so its entry stays as it is.
    """
    notes = [tree.note(path) for path in paths if is_shared(tree, path, target)]
    found = {}
    for note in filter(None, notes):
        summary = _summary(tree, note, summarise)
        if summary is not None:
            found[note.path] = summary
    return found


@cached_reader
def _summary(reporter: Reporter, note: Note, summarise: Callable[[Note], str]) -> str | None:
    try:
        blocks.refuse_conflicts(note.text)
    except Refusal as refusal:
        reporter.problems.append(refusal.at(note.path))
        return None
    return summarise(note)
