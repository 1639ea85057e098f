"""Backlog.md: a tracker that keeps each task in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.tree import Tree
from learnsite.systems.layouts.layout import package_of
from learnsite.systems.layouts.note_folders import NoteFolders, Place
from learnsite.systems.notes.fields import Fields
from learnsite.text import frontmatter
from learnsite.text.paths import folder_of, join, name_of

_DEFAULT_PREFIX = "task"  # old references still use it after a project sets its own prefix
_NUMBER = re.compile(r"-(\d+(\.\d+)*)$")
# The live folders come first, so that their tasks keep their URLs if an id was used twice.
_PLACES = (
    Place("tasks", "ticket"),
    Place("completed", "ticket"),
    Place("drafts", "ticket", status="draft"),
    Place("archive/tasks", "ticket", status="archived"),
    Place("archive/drafts", "ticket", status="draft"),
    Place("decisions", "decision"),
    Place("docs", "note", prefix="backlog"),
    Place("milestones", "note", prefix="milestones", type="milestone"),
    Place("archive/milestones", "note", prefix="milestones", type="milestone", status="archived"),
)
_PRIVACY = Privacy(unfinished=re.compile(r"(^|/)\.?backlog/(archive/)?drafts/", re.IGNORECASE))


def _places(tree: Tree) -> Iterator[Place]:
    for backlog in tree.anywhere("backlog", ".backlog"):
        config = tree.find(backlog, "config.yml", "config.yaml")
        text = tree.peek(config or tree.find(folder_of(backlog), "backlog.config.yml"))
        settings = frontmatter.of_settings(text)
        if not settings.text("project_name", "statuses"):
            continue
        package = package_of(backlog, name_of(backlog))
        prefixes = (_DEFAULT_PREFIX, settings.text("task_prefix") or _DEFAULT_PREFIX)
        for place in _PLACES:
            if folder := tree.folder(backlog, place.folder):
                holds_tasks = place.kind == "ticket" and place.status != "draft"
                yield place._replace(
                    folder=folder,
                    prefix=join(package, place.prefix),
                    id_prefixes=prefixes if holds_tasks else (),
                )


def _by_id(note: Note, path: str) -> str:
    """Return a note's id as its key. The file's name includes the title, so it is not stable."""
    return note.fields.text("id").replace("/", "-") or path.partition(" - ")[0]


def _refined(entry: Entry, place: Place) -> Entry:
    """Add an id for each task prefix, so that `task-7` finds `proj-7`."""
    number = _NUMBER.search(entry.key)
    other_ids = tuple(f"{prefix}-{number[1]}" for prefix in place.id_prefixes) if number else ()
    return replace(entry, other_ids=other_ids)


# Backlog.md writes `assignee: @name`, which is invalid YAML.
_FIELDS = Fields(shown_elsewhere=("ordinal",), is_yaml=False, is_tracker=True)
LAYOUT = NoteFolders(
    "backlog",
    _places,
    _FIELDS,
    key=_by_id,
    refine=_refined,
    boilerplate=(r"\.?backlog/(.*/)?readme\.md$",),
    privacy=_PRIVACY,
)
