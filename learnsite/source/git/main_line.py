"""Finding the main line of a history, and the merge that brought each other commit to it.

The main line follows each commit's first parent, except where main was merged into other work.
`git pull` makes such a merge. Once it is pushed, main's earlier commits are its second parent's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_MAIN_BRANCHES = ("main", "master", "trunk")
# Main is merged into these after a release, and they go on as a line of their own.
_LASTING_BRANCHES = (*_MAIN_BRANCHES, "dev", "develop", "development")
# Git records the direction of a merge only in its subject.
_MERGE_SUBJECT = re.compile(
    r"""
    Merge\ (?:(?:remote-tracking\ )?branch\ )?
    '?(?:refs/(?:heads|remotes)/)?(?P<origin>origin/)?(?P<merged>[\w./-]+)'?
    (?P<url>\ of\ \S+)?
    (?:\ into\ '?(?P<into>[\w./-]+))?
    """,
    re.VERBOSE,
)


class Node(NamedTuple):
    """What the main line is found from, for one commit."""

    parents: list[str]
    subject: str


def walk(commits: Mapping[str, Node]) -> Iterator[str]:
    """Yield the hashes of the main line, newest first. `commits` must start with the newest."""
    name = next(iter(commits))
    while name in commits:
        yield name
        parents, subject = commits[name]
        if not parents:
            return
        name = parents[-1] if len(parents) == 2 and _merges_main(subject) else parents[0]


def merges(commits: Mapping[str, Node]) -> dict[str, str]:
    """Map the hash of each branch commit to that of the merge that brought it to the main line."""
    main_line = list(walk(commits))
    unplaced = commits.keys() - set(main_line)
    found = {}
    for merge in reversed(main_line):
        pending = list(commits[merge].parents)
        while pending:
            if (name := pending.pop()) in unplaced:
                unplaced.remove(name)
                found[name] = merge
                pending += commits[name].parents
    return found


def _merges_main(subject: str) -> bool:
    """Return whether a merge's subject says that its second parent is the main line."""
    said = _MERGE_SUBJECT.match(subject)
    if said is None:
        return False
    is_main = said["merged"] in _MAIN_BRANCHES
    is_from_remote = bool(said["origin"] or said["url"])
    if said["into"] is None:  # git leaves it out on the main branch
        return is_main and is_from_remote
    if said["into"] == said["merged"]:
        return is_from_remote
    return is_main and said["into"] not in _LASTING_BRANCHES
