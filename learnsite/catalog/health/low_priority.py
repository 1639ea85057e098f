"""Finding the entries that nobody in the repository maintains. Their problems are only `info`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree

_LOCK = "skills-lock.json"  # of the `skills` installer, whose updates overwrite the skills
_IN_A_TOOLS_FOLDER = re.compile(r"\.[^/]+/skills/(?P<name>[^/]+)/")


def find(entries: Sequence[Entry], tree: Tree) -> set[Entry]:
    """Return the entries of a secondary kind, and those of skills installed from elsewhere."""
    return {entry for entry in entries if KINDS[entry.kind].is_secondary} | installed(entries, tree)


def installed(entries: Sequence[Entry], tree: Tree) -> set[Entry]:
    """Return the entries of skills that were installed from elsewhere."""
    full_tree = tree.fork(view=View.ALL)
    locked = full_tree.json(full_tree.find("", _LOCK)).get("skills")
    names = {
        name
        for name, lock in (locked.items() if isinstance(locked, dict) else ())
        if not (isinstance(lock, dict) and lock.get("sourceType") == "local")
    }

    def is_installed(path: str) -> bool:
        skill = _IN_A_TOOLS_FOLDER.match(path)
        return skill is not None and skill["name"] in names

    return {entry for entry in entries if is_installed(entry.source)}
