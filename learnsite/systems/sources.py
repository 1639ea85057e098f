"""Which sources may add to a managed block, so that a laptop and a fresh clone derive the same text."""

from __future__ import annotations

from collections.abc import Collection

from learnsite.model import Refusal
from learnsite.repo.tree import Note, Tree, is_local
from learnsite.text import blocks


def is_shared(tree: Tree, source: str, target: str) -> bool:
    """Does everyone who has the target file have this source too?"""
    git = tree.disk.git
    real = tree.disk.real(source) or source
    if is_local(source) or is_local(real):
        return False
    return tree.options.include_ignored or not (git.ignores(source) or git.ignores(real)) or git.ignores(target)


def gone(tree: Tree, paths: Collection[str]) -> set[str]:
    """Which of these listed sources were deleted. An ignored one may only be missing from this checkout."""
    absent = {path for path in paths if not is_local(path) and tree.find("", path) is None}
    return absent - tree.disk.git.would_ignore(absent)


def settled(tree: Tree, path: str) -> Note | None:
    """A source, unless it is unreadable or in the middle of a merge. Its entry then stays as it is."""
    note = tree.note(path)
    try:
        blocks.refuse_conflicts(note.text if note else "")
    except Refusal as refusal:
        tree.problems.append(refusal.at(path))
        return None
    return note
