"""What no layout takes: the site's own pages, other readers' files, and boilerplate."""

from __future__ import annotations

from collections.abc import Iterable

from learnsite.source.paths import folders_above
from learnsite.source.tree import Tree
from learnsite.systems.boilerplate import is_boilerplate


def available(tree: Tree, paths: Iterable[str]) -> list[str]:
    """Return those of the files that a layout may take."""
    return [path for path in paths if _is_free(tree, path)]


def _is_free(tree: Tree, path: str) -> bool:
    real = tree.source.real(path) or path
    if real in tree.claimed or is_boilerplate(path):
        return False
    places = {path, real, *folders_above(path), *folders_above(real)}
    return tree.options.docs_dir not in places and tree.reserved.isdisjoint(places)
