"""Finding the paths in instruction files that are missing, locally or in a fresh clone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from learnsite.model.catalog import Target
from learnsite.model.problem import Problem, Severity
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.text import path_intent
from learnsite.text.markdown.slots import Reference
from learnsite.text.path_intent import PathIntent
from learnsite.text.paths import is_local, is_note, name_of

_FILE_IN_A_FOLDER = re.compile(r"[^/]+/.*\.\w+|[^/]+\.mdc?")
_TOOLS_FOLDER = re.compile(r"\.\w.*/")
_PLACEHOLDER = re.compile(r"(^|/)(path/to|foo|bar|my-|your-|some)|XXX|YYYY|NNN|xxx|\[")


class Pointer(NamedTuple):
    """A path that an instruction file names."""

    source: str
    line: int
    reference: Reference
    paths: tuple[str, ...]  # the repository paths that the reference may mean
    exists: bool
    is_import: bool = False

    @classmethod
    def at(cls, source: str, line: int, reference: Reference, target: Target) -> Pointer | None:
        """Return the pointer for a resolved reference, or None if it names no repository path."""
        if target.fault == "missing":
            return cls(source, line, reference, target.tried, False) if target.tried else None
        path = target.entry.source if target.entry else target.file
        return cls(source, line, reference, (path,), True) if path else None

    @property
    def stance(self) -> PathIntent:
        if self.is_import:
            return PathIntent.TO_READ
        return path_intent.classify(self.reference.target, self.reference.context)


def find(pointers: Sequence[Pointer], tree: Tree, *, only_to_read: bool = False) -> list[Problem]:
    """Return one problem for each dead path in each file.

    With `only_to_read`, report only the paths that an agent is told to read.
    """
    ignores = tree.source.ignores
    absent = {path for pointer in pointers if not pointer.exists for path in pointer.paths}
    ignored = ignores.ignored_among(absent | {f"{path}/" for path in absent})
    found: dict[tuple[str, str], Problem] = {}
    for pointer in pointers:
        is_ignored = not ignored.isdisjoint((*pointer.paths, f"{pointer.paths[0]}/"))
        if pointer.exists or is_ignored:
            problems = _missing_from_clone(pointer, tree)
        else:
            problems = _missing(pointer, tree)
        for problem in problems:
            earlier = found.get((problem.path, problem.target))
            is_wanted = not only_to_read or pointer.stance is PathIntent.TO_READ
            if is_wanted and (earlier is None or earlier.severity == "info"):
                found[problem.path, problem.target] = problem
    return list(found.values())


def _missing_from_clone(pointer: Pointer, tree: Tree) -> Iterator[Problem]:
    """Yield a problem if an agent is told to read a file that git does not track.

    A site never reports this, since that would reveal the file's name.
    """
    source = tree.source
    path = pointer.paths[0]
    if tree.view is not View.ALL or not source.log.history.commits:
        return
    if not _FILE_IN_A_FOLDER.fullmatch(path) or is_local(path) or source.ignores.is_nested(path):
        return
    if (pointer.exists and source.is_tracked(path)) or not source.is_tracked(pointer.source):
        return
    # A file that is not ignored is probably about to be committed, with the line that names it.
    is_new = pointer.exists and not source.ignores.is_ignored(path)
    if pointer.stance is not PathIntent.TO_READ or (
        is_new and pointer.source in source.uncommitted
    ):
        return
    is_installed = "node_modules" in path.split("/") or path.startswith(".venv/")
    if not is_installed:
        message = f"Agents are told to read {pointer.reference.target}, which a fresh clone lacks."
        remedy = "Commit it, or say that it may be absent."
        yield Problem("warning", "dead-path", pointer.source, pointer.line, message, remedy, path)


def _missing(pointer: Pointer, tree: Tree) -> Iterator[Problem]:
    severity = _severity(pointer, tree)
    if severity:
        message = f"Agents are pointed to {pointer.reference.target}, which is not there."
        remedy = "Correct the path, or remove it."
        path = pointer.paths[0]
        yield Problem(severity, "dead-path", pointer.source, pointer.line, message, remedy, path)


def _severity(pointer: Pointer, tree: Tree) -> Severity | None:
    """Return the severity of a missing path, or None if it should not be reported."""
    history = tree.source.log.history
    path = pointer.paths[0]
    same_name = history.by_name.get(name_of(path), ())
    is_mention = pointer.reference.form == "mention"
    if is_mention and any(other.endswith(f"/{path}") for other in same_name):
        return None  # the path is relative to some other folder
    if not is_mention or any(map(history.knew, pointer.paths)):
        is_made_on_demand = _TOOLS_FOLDER.fullmatch(pointer.reference.target)
        return "info" if pointer.stance is PathIntent.ASIDE or is_made_on_demand else "warning"
    # The path was never in git, so it may be an example.
    if _PLACEHOLDER.search(path) or not _FILE_IN_A_FOLDER.fullmatch(path):
        return None
    is_in_real_folder = "/" in path and tree.source.item(path.partition("/")[0])
    if pointer.stance is PathIntent.TO_READ and (is_in_real_folder or is_note(path)):
        return "warning"
    return "info" if is_in_real_folder else None
