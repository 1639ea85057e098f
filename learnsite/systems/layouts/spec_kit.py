"""spec-kit: numbered features, and the project's constitution."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.found import Found
from learnsite.source.tree import Tree
from learnsite.systems.layouts import features
from learnsite.systems.layouts.features import Feature, Features
from learnsite.systems.layouts.layout import INSTALLED_COMMANDS, Layout, Taken, package_of
from learnsite.systems.layouts.note_folders import NoteFolders, Place
from learnsite.text.paths import folder_of, join, name_of

NAME = "spec-kit"

_BOILERPLATE = (
    r"\.specify/(?!memory/constitution\.md$)",
    rf"{INSTALLED_COMMANDS}speckit[-./]",
    r"\.[^/]+/(commands?|prompts)/(specify|plan|tasks|clarify|analyze|implement|constitution)\.",
)
_MAIN = "spec.md"
_NUMBERED = re.compile(r"\d{3,}-.+")
_OPENING = re.compile(r"^#\s+\W*Feature Specification", re.IGNORECASE | re.MULTILINE)
_TASK = re.compile(r"\W*T\d")  # tasks are numbered, as in `T001`; other boxes are checklists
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
_CONSTITUTION = NoteFolders(NAME, [Place(".specify/memory", "spec")], recognises=_is_filled_in)


class SpecKit(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return _FEATURES.files(tree, taken) + _CONSTITUTION.files(tree, taken)

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        yield from _FEATURES.read(tree, taken)
        yield from _CONSTITUTION.read(tree, taken)


LAYOUT = SpecKit(NAME, boilerplate=_BOILERPLATE, privacy=features.PRIVACY)
