"""Plans, brainstorms and design specs, as compound engineering and superpowers write them."""

from __future__ import annotations

from learnsite.model.hosts import HOSTS
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text import dates
from learnsite.text.paths import folder_of, name_of

_USUAL_PARENTS = ("", "doc", "docs", "superpowers", *(host.plans for host in HOSTS))


def _holds_plans(tree: Tree, folder: str) -> bool:
    """Return whether a folder is in a usual location for plans, or has a file named by date.

    The folder's name is not enough: a shop's `plans` may be about pricing.
    """
    if name_of(folder_of(folder)).lower() in _USUAL_PARENTS:
        return True
    return any(dates.leading_day(name_of(path)) for path in tree.markdown(folder))


LAYOUT = NoteFolders(
    "plans",
    [
        Place("superpowers/plans", "plan", type="plan"),
        Place("superpowers/specs", "plan", prefix="designs", type="design"),
        Place("plans", "plan", type="plan"),
        Place("exec-plans", "plan", type="plan"),
        Place("brainstorms", "plan", prefix="brainstorms", type="brainstorm"),
    ],
    recognises=_holds_plans,
    skips=("readme.md",),
)
