"""What no layout takes: the site's own pages, other readers' files, and what is private."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from learnsite.source.paths import folder_of, folders_above, name_of
from learnsite.source.publishing import View
from learnsite.source.tree import Tree
from learnsite.systems.boilerplate import is_boilerplate

# Each of these speaks for all of its folder. A feature's does so only among other features.
_OWNERS_FILES = ("skill.md", "agent.md", "ticket.md")
_FEATURES_FILES = ("spec.md", "requirements.md", "bugfix.md", "proposal.md")
_OF_FEATURES = ("specs", "changes", "archive")


def available(tree: Tree, paths: Iterable[str]) -> list[str]:
    """Return those of the files that a layout may take. Those of a private owner are withheld."""
    owners: dict[str, list[str]] = {}  # by folder
    found = []
    for path in paths:
        if not _is_free(tree, path):
            continue
        folder = folder_of(path)
        if folder not in owners:
            owners[folder] = [] if tree.view is View.ALL else list(_owners(tree, path))
        if not any(tree.withhold_with(owner, [path]) for owner in owners[folder] if owner != path):
            found.append(path)
    return found


def _is_free(tree: Tree, path: str) -> bool:
    real = tree.source.real(path) or path
    if real in tree.claimed or is_boilerplate(path):
        return False
    places = {path, real, *folders_above(path), *folders_above(real)}
    return tree.options.docs_dir not in places and tree.reserved.isdisjoint(places)


def _owners(tree: Tree, path: str) -> Iterator[str]:
    """Yield the files above this one that may keep it off the site."""
    for folder in filter(None, folders_above(path)):
        if owner := tree.find(folder, *_OWNERS_FILES):
            yield owner
        if name_of(folder_of(folder)).lower() in _OF_FEATURES:
            main = tree.find(folder, *_FEATURES_FILES)
            if main and _may_be_private(tree, main):
                yield main


def _may_be_private(tree: Tree, path: str) -> bool:
    """One stray byte makes a file unreadable, but what else it says can still be made out."""
    text = tree.peek(path)
    return bool(not text or tree.policy.why_by_text(text) or tree.policy.why_by_name(path))
