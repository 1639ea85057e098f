"""The entries whose faults nobody here would mend, and which are therefore only information."""

from __future__ import annotations

import re
from collections.abc import Sequence

from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree

_LOCK = "skills-lock.json"  # of the `skills` installer, which overwrites them at each update
_IN_A_TOOLS_FOLDER = re.compile(r"\.[^/]+/skills/(?P<name>[^/]+)/")


def find(entries: Sequence[Entry], tree: Tree) -> set[Entry]:
    """Return the mere documents, and the skills that were installed from elsewhere."""
    scout = tree.fork(view=View.ALL)
    locked = scout.json(scout.find("", _LOCK)).get("skills")
    installed = {
        name
        for name, lock in (locked.items() if isinstance(locked, dict) else ())
        if not (isinstance(lock, dict) and lock.get("sourceType") == "local")
    }

    def is_installed(path: str) -> bool:
        skill = _IN_A_TOOLS_FOLDER.match(path)
        return skill is not None and skill["name"] in installed

    return {one for one in entries if KINDS[one.kind].is_secondary or is_installed(one.source)}
