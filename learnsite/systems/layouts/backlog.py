"""Backlog.md: a tracker that keeps each task in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Stage, Ticket
from learnsite.model.entry import Entry, Relation
from learnsite.model.found import Found
from learnsite.source.note import Note
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import Taken, package_of
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.systems.notes.fields import Fields
from learnsite.text import frontmatter
from learnsite.text.frontmatter import FrontMatter
from learnsite.text.paths import folder_of, folders_above, join, join_link, name_of

_ROOT_CONFIG = "backlog.config.yml"
_DEFAULT_PREFIX = "task"  # old references still use it after a project sets its own prefix
_DEFAULT_STATUSES = ("To Do", "In Progress", "Done")
_NUMBER = re.compile(r"\d+(\.\d+)*$")
_COMPLETED = "completed"
# The live folders come first, so that their tasks keep their URLs if an id was used twice.
_PLACES = (
    Place("tasks", "ticket"),
    Place(_COMPLETED, "ticket"),
    Place("drafts", "ticket", status="draft"),
    Place("archive/tasks", "ticket", status="archived"),
    Place("archive/drafts", "ticket", status="draft"),
    Place("decisions", "decision"),
    Place("docs", "note", prefix="backlog"),
    Place("milestones", "note", prefix="milestones", type="milestone"),
    Place("archive/milestones", "note", prefix="milestones", type="milestone", status="archived"),
)
# Outside the usual folders, a draft is known by its name.
_DRAFT = re.compile(r"(^|/)(\.?backlog/(archive/)?drafts/|drafts/(draft|task)-\d)", re.IGNORECASE)


class _Project(NamedTuple):
    """One backlog, with its settings."""

    folder: str
    package: str
    task_prefix: str
    statuses: tuple[str, ...]  # in lower case, in the order of the board's columns
    default_status: str

    @classmethod
    def of(cls, folder: str, package: str, settings: FrontMatter) -> _Project:
        typed = settings.items("statuses") or _DEFAULT_STATUSES
        statuses = tuple(status.lower() for status in typed)
        default_status = settings.text("default_status").lower() or statuses[0]
        prefix = settings.text("task_prefix") or _DEFAULT_PREFIX
        return cls(folder, package, prefix, statuses, default_status)


class Backlog(NoteFolders):
    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        projects = {project.folder: project for project in _projects(tree)}
        for found in super().read(tree, taken):
            if isinstance(found, Entry) and found.kind == "ticket":
                folder = next(filter(projects.__contains__, folders_above(found.source)))
                yield _task(found, projects[folder])
            else:
                yield found


def _projects(tree: Tree) -> list[_Project]:
    """Return each backlog. A package's own settings file wins over the one in its backlog."""

    def settings(folder: str, *names: str) -> FrontMatter | None:
        found = frontmatter.of_settings(tree.peek(tree.find(folder, *names)))
        return found if found.text("project_name", "projectname", "statuses") else None

    projects: dict[str, _Project] = {}
    for package in map(folder_of, tree.source.survey.settings_named(_ROOT_CONFIG)):
        own = settings(package, _ROOT_CONFIG)
        named = own and own.text("backlog_directory", "backlogdirectory").replace("\\", "/")
        if own and named and (folder := tree.folder("", join_link(package, named))):
            projects[folder] = _Project.of(folder, package, own)
    for folder in tree.anywhere("backlog", ".backlog"):
        own = settings(folder_of(folder), _ROOT_CONFIG)
        if own := own or settings(folder, "config.yml", "config.yaml"):
            projects[folder] = _Project.of(folder, package_of(folder, name_of(folder)), own)
    return list(projects.values())


def _places(tree: Tree) -> Iterator[Place]:
    for project in _projects(tree):
        for place in _PLACES:
            if folder := tree.folder(project.folder, place.folder):
                yield place._replace(folder=folder, prefix=join(project.package, place.prefix))


def _by_id(note: Note, path: str) -> str:
    """Return a note's id as its key. The file's name includes the title, so it is not stable."""
    return note.fields.text("id").replace("/", "-") or path.partition(" - ")[0]


@cached
def _task(entry: Entry, project: _Project) -> Entry:
    """Apply a project's settings to one of its tasks. `task-7` and a bare `7` mean `proj-7`."""

    def with_prefix(relation: Relation) -> Relation:
        is_bare = _NUMBER.match(relation.name)
        return (
            relation._replace(name=f"{project.task_prefix}-{relation.name}")
            if is_bare
            else relation
        )

    assert isinstance(entry.details, Ticket)
    number = _NUMBER.search(entry.key) if entry.status != "draft" else None
    prefixes = (_DEFAULT_PREFIX, project.task_prefix)
    return replace(
        entry,
        other_ids=tuple(f"{prefix}-{number[0]}" for prefix in prefixes) if number else (),
        relations=tuple(map(with_prefix, entry.relations)),
        details=replace(entry.details, stage=_stage(entry, project)),
    )


def _stage(task: Entry, project: _Project) -> Stage | None:
    """Return a task's stage by its folder, or else by the position of its status on the board."""
    if task.source.lower().startswith(f"{project.folder.lower()}/{_COMPLETED}/"):
        return Stage.ENDED
    # Teams append a column for blocked tasks, and do not mean it to end them.
    columns = [status for status in project.statuses if status != "blocked"]
    if task.status not in columns:
        return None
    if task.status == columns[-1]:
        return Stage.ENDED
    return Stage.OPEN if task.status in (columns[0], project.default_status) else Stage.UNDER_WAY


# Backlog.md writes `assignee: @name`, which is invalid YAML.
_FIELDS = Fields(shown_elsewhere=("ordinal",), is_yaml=False, is_tracker=True)
LAYOUT = Backlog(
    "backlog",
    _places,
    _FIELDS,
    key=_by_id,
    skips=("readme.md",),
    boilerplate=(r"\.?backlog/(.*/)?readme\.md$",),
    privacy=Privacy(unfinished=_DRAFT),
)
