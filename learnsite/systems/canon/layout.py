"""The names of canon's files and blocks, and how to find those files."""

from __future__ import annotations

import re

from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems.notes.fields import Fields

NAME = "canon"
# canon writes `key: value` lines without quoting the values.
FIELDS = Fields(is_yaml=False, shown_elsewhere=("closed", "ticket"))

TICKETS = ".tickets"
TICKET_FILE = "ticket.md"  # in a ticket's folder
CANDIDATE = "learnings.md"  # in a ticket's folder
FLAT_DOCUMENTS = "blueprint|acceptance|plan|decisions|qa|notes"  # as in `t-96a8-plan.md`
TICKET_ID = re.compile(r"\w[\w.-]*")

LEARNINGS = "LEARNINGS.md"
ARCHIVE = "LEARNINGS-archive.md"
PROMOTED = "PROMOTED.md"

# The names of the managed blocks, as used in reports and in the `blocks` option.
LEARNINGS_BLOCK = "canon-learnings"
PROMOTED_BLOCK = "canon-promoted"


def path_of(tree: Tree, name: str) -> str:
    """Return a path as it is spelled in the repository, or unchanged if it does not exist."""
    return tree.find("", name) or name


def candidate_path(tree: Tree, ticket: str) -> str | None:
    """Return the path of a ticket's candidate file, if it has one."""
    return tree.find("", f"{TICKETS}/{ticket}/{CANDIDATE}")


def candidate_paths(tree: Tree) -> dict[str, str]:
    """Return the path of every candidate file, by its ticket's id."""
    paths = {}
    for folder in tree.folders(tree.folder("", TICKETS)):
        if path := tree.find(folder, CANDIDATE):
            paths[ticket_of(path)] = path
    return paths


def ticket_of(candidate: str) -> str:
    """Return the ticket id for a candidate file's path: the name of the file's folder."""
    return candidate.split("/")[-2]


def report_not_recognised(reporter: Reporter, path: str, header: str) -> None:
    """Report a file that has a canon file name but lacks canon's table."""
    message = f"The file has no `{header}` table, so it is not canon's and was skipped."
    remedy = "To show it, move it into one of `folders`."
    reporter.report("info", "not-recognised", path, 1, message, remedy)
