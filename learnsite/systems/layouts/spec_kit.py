"""spec-kit: numbered features, and the project's constitution."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.entry import Entry
from learnsite.source.paths import folder_of, join, name_of
from learnsite.source.tree import Tree
from learnsite.systems.layouts.features import Feature, Features
from learnsite.systems.layouts.layout import Layout, Place, package_of

NAME = "spec-kit"

_MAIN = "spec.md"
_NUMBERED = re.compile(r"\d{3,}-.+")
_OPENING = re.compile(r"^#\s+\W*Feature Specification", re.IGNORECASE | re.MULTILINE)
_TASK = re.compile(r"\W*T\d")  # its other boxes are checklists on the list itself
_UNFILLED = "[PROJECT_NAME]"


def _features(tree: Tree) -> Iterator[Feature]:
    for specs in tree.anywhere("specs"):
        folders = [path for path in tree.folders(specs) if _NUMBERED.fullmatch(name_of(path))]
        is_installed = tree.find(folder_of(specs), ".specify") is not None
        texts = (tree.peek(tree.find(folder, _MAIN)) for folder in folders)
        if is_installed or any(map(_OPENING.search, texts)):
            package = package_of(specs, "specs")
            yield from (Feature(folder, join(package, name_of(folder))) for folder in folders)


def _is_filled_in(tree: Tree, folder: str) -> bool:
    return _UNFILLED not in tree.peek(tree.find(folder, "constitution.md"))


_FEATURES = Features(NAME, _features, main=(_MAIN,), task=_TASK)
_CONSTITUTION = Layout(NAME, [Place(".specify/memory", "spec")], recognises=_is_filled_in)


def files(tree: Tree) -> list[str]:
    return _FEATURES.files(tree) + _CONSTITUTION.files(tree)


def read(tree: Tree) -> Iterator[Entry]:
    yield from _FEATURES.read(tree)
    yield from _CONSTITUTION.read(tree)
