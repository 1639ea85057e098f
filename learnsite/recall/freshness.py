"""Telling, without loading anything, whether the search index still fits the repository.

The hook asks this at every edit, and most edits are to code that no note cites.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from threading import Thread
from typing import Any

from learnsite.source.git.command import Git
from learnsite.source.observations import Observations
from learnsite.text.paths import is_inside, is_note

# For each path that is not as in the last commit, how it differs. "" stands for the commit itself.
State = dict[str, str]

_STATUS = ("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
_COMMIT_LINE = "# branch.oid "
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}  # by a line's first letter
_UNCHANGED, _EDITED, _NEW, _IGNORED, _OTHER = "unchanged", "edited", "new", "ignored", "other"
_MAX_DIFFERENCES = 50  # each is read at every check, until the index is updated


def git_state(root: Path) -> State:
    """Return what git says of a work tree. That is nothing if git fails."""
    git = Git(root)
    untracked = "normal" if root == Path.home() else "all"  # git must not walk all of a home
    options = (f"--untracked-files={untracked}", "--ignored=matching", "--ignore-submodules")
    state = {}
    for line in (git.run(*_STATUS, *options, ".") or "").split("\0"):
        if line.startswith(_COMMIT_LINE):
            state[""] = line.removeprefix(_COMMIT_LINE)
        elif line[:1] in _FIELDS_BEFORE_PATH:
            *facts, path = line.split(" ", _FIELDS_BEFORE_PATH[line[0]])
            path = path.removeprefix(f"{git.prefix}/")
            state[path] = state.get(path, "") + _difference(facts)  # `git rm --cached` gives two
    return state


def _difference(facts: list[str]) -> str:
    if facts[0] == "1" and set(facts[1]) <= {"M", "."}:
        return _EDITED
    return {"?": _NEW, "!": _IGNORED}.get(facts[0]) or f"{_OTHER} {facts[1]}"


def record(observations: Observations, state: State, nested: Iterable[str]) -> dict[str, Any]:
    """Return what `is_current` needs, as JSON data.

    `state` is git's before the load, and `nested` has the repositories inside that were read.
    """
    others = {folder: git_state(Path(observations.root, folder)) for folder in nested}
    return observations.as_json() | {"git": state, "nested": others}


def is_current(recorded: dict[str, Any]) -> bool:
    """Return whether the files and git would still give the same index."""
    observations = Observations.from_json(recorded)
    root = Path(observations.root)
    before: State = recorded["git"]
    now: State = {}
    asking = Thread(target=lambda: now.update(git_state(root)))  # while the files are checked
    asking.start()
    has_changed = observations.files_have_changed()
    asking.join()
    different = {path for path, _ in before.items() ^ now.items()}
    if has_changed or len(different) > _MAX_DIFFERENCES:
        return False
    for path in different:
        states = {before.get(path, _UNCHANGED), now.get(path, _UNCHANGED)}
        if not _is_harmless(path, states, observations):
            return False
    nested = recorded["nested"].items()
    return all(is_inside(folder) and git_state(root / folder) == state for folder, state in nested)


def _is_harmless(path: str, states: set[str], observations: Observations) -> bool:
    """Return whether no claim is affected if a file goes from one of two states to the other."""
    if is_note(path):
        return False
    if states == {_UNCHANGED, _IGNORED}:  # such as a build's output, which has come or gone
        return not observations.is_recorded(path)
    if states == {_UNCHANGED, _NEW}:
        if observations.is_recorded(path) or observations.has_missing_name(path):
            return False
    elif states != {_UNCHANGED, _EDITED}:
        return False
    return not observations.has_missing_word(path)
