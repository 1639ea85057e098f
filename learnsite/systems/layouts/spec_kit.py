"""spec-kit: numbered features, and the project's constitution."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.found import Reserved
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers import features
from learnsite.systems.layouts.readers.combined import Combined
from learnsite.systems.layouts.readers.features import Feature, Features
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS, package_of
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, join, name_of

NAME = "spec-kit"

_BOILERPLATE = (
    r"\.specify/(?!memory/constitution\.md$)",
    rf"{INSTALLED_COMMANDS}speckit[-./]",
)
# Older versions gave their commands no prefix, and anyone may have a `/plan` of their own.
_OLD_COMMANDS = ("specify", "plan", "tasks", "clarify", "analyze", "implement", "constitution")
_MAIN = "spec.md"
_NUMBERED = re.compile(r"\d{3,}-.+")
_OPENING = re.compile(r"^#\s+\W*Feature Specification", re.IGNORECASE | re.MULTILINE)
_TASK = re.compile(r"\W*T\d")  # tasks are numbered, as in `T001`; other boxes are checklists
_MEMORY = ".specify/memory"
_UNFILLED = "[PROJECT_NAME]"


def _features(tree: Tree) -> Iterator[Feature]:
    for specs in tree.anywhere("specs"):
        folders = [path for path in tree.folders(specs) if _NUMBERED.fullmatch(name_of(path))]
        is_installed = tree.find(folder_of(specs), ".specify") is not None
        texts = (tree.peek(tree.find(folder, _MAIN)) for folder in folders)
        if is_installed or any(map(_OPENING.search, texts)):
            package = package_of(specs, "specs")
            yield from (Feature(folder, join(package, name_of(folder))) for folder in folders)


def _left_out(tree: Tree) -> Iterator[Reserved]:
    yield from _unfilled_constitutions(tree)
    for path in tree.source.survey.notes_named("specify.md", "specify.prompt.md"):
        if re.search(INSTALLED_COMMANDS, path):
            ending = name_of(path).lower().removeprefix("specify")
            files = (tree.find(folder_of(path), name + ending) for name in _OLD_COMMANDS)
            yield from (Reserved(file, f"boilerplate of {NAME}") for file in files if file)


def _unfilled_constitutions(tree: Tree) -> Iterator[Reserved]:
    """Yield each constitution that still has the placeholder in a heading.

    A filled-in one often names the placeholder elsewhere, in a comment on what was replaced.
    """
    for folder in tree.anywhere(_MEMORY):
        path = tree.find(folder, "constitution.md")
        if path and any(_UNFILLED in one.title for one in Outline(tree.peek(path)).sections):
            yield Reserved(path, "a constitution that is not filled in yet")


LAYOUT = Combined(
    NAME,
    parts=(
        Features(NAME, _features, main=(_MAIN,), task=_TASK),
        NoteFolders(NAME, [Place(_MEMORY, "spec")]),
    ),
    leaves_out=_left_out,
    boilerplate=_BOILERPLATE,
    privacy=features.PRIVACY,
)
