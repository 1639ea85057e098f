"""Which sources may add to a managed block, so that a laptop and a fresh clone derive the same text."""

from __future__ import annotations

from collections.abc import Collection

from learnsite.repo.tree import Tree, is_local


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
