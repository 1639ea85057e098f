"""Task Master: a tracker with all its tasks in one JSON file, and the PRDs that they came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.model.found import Found, Reserved
from learnsite.model.hosts import HOSTS
from learnsite.source.note import Note, note_of
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.json_tickets import JsonTickets, TicketFile
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS, Taken
from learnsite.systems.layouts.task_master import tasks
from learnsite.systems.notes import note_entry
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of, is_markdown, is_note, join, name_of
from learnsite.text.strings import title_from_name

NAME = "task-master"

_FOLDER = ".taskmaster"
# Other programs keep a `tasks/tasks.json` too. Task Master's has one of these sets of keys.
_TELLING_KEYS = (("tasks", "testStrategy"), ("tasks", "id", "title", "status", "dependencies"))
_COPY = re.compile(r"task_\d+(_.+)?\.(txt|md)", re.IGNORECASE)
# These names are too common for `boilerplate`: they count only in a project that has tasks.
_INSTALLED_RULES = ("dev_workflow", "self_improve", "{host}_rules")

_PRD = re.compile(r"(?<![a-z])prd(?![a-z])", re.IGNORECASE)
# The PRD template wraps its parts in these tags, and starts with this heading.
_TEMPLATE_TAG = re.compile(r"^</?(context|PRD)>[ \t]*$", re.MULTILINE)
_TEMPLATE_TITLE = re.compile(r"\A(\s*)(?=# Overview\s*$)", re.MULTILINE)


class TaskMaster(JsonTickets):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        task_files = _task_files(tree)
        reserved = [one.path for path in task_files for one in _not_knowledge(tree, path)]
        return [*task_files, *taken.available(_prds(tree, task_files)), *reserved]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        task_files = _task_files(tree)
        for path in task_files:
            yield from self.read_tickets(tree, path, _package(path))
            yield from _not_knowledge(tree, path)
        keys = _prds(tree, task_files)
        for note in list(filter(None, map(tree.claim, taken.available(keys)))):
            if note.text.strip():
                yield _prd_entry(tree, note, keys[note.path])

    def tickets(self, reporter: Reporter, file: TicketFile, text: str) -> Iterable[Entry]:
        return tasks.tickets(reporter, file, text)


def _task_files(tree: Tree) -> list[str]:
    """Return each project's tasks.json. An older one counts only until it has been migrated."""
    by_package: dict[str, str] = {}
    own = tree.anywhere(f"{_FOLDER}/tasks")
    for folder in (*own, *tree.anywhere("tasks")):
        path = tree.find(folder, "tasks.json")
        if path and (folder in own or _has_telling_keys(tree.peek(path))):
            by_package.setdefault(_package(path), path)
    return list(by_package.values())


def _has_telling_keys(text: str) -> bool:
    """Look in the unparsed text, so that a damaged file is still recognised, and reported."""
    return any(all(f'"{key}"' in text for key in keys) for keys in _TELLING_KEYS)


def _package(task_file: str) -> str:
    folder = folder_of(folder_of(task_file))
    return folder_of(folder) if name_of(folder).lower() == _FOLDER else folder


def _not_knowledge(tree: Tree, task_file: str) -> Iterator[Reserved]:
    for path in tree.files(folder_of(task_file)):
        if _COPY.fullmatch(name_of(path)):
            yield Reserved(path, f"a generated copy of a task in {name_of(task_file)}")
    rules = (
        f"{host.rules.folders[0]}/{name.format(host=host.name)}{host.rules.suffix}"
        for host in HOSTS
        if host.rules
        for name in _INSTALLED_RULES
    )
    for rule in rules:
        if found := tree.find(_package(task_file), rule):
            yield Reserved(found, "a rule that Task Master installs")


def _prds(tree: Tree, task_files: list[str]) -> dict[str, str]:
    """Return the path of each PRD, with its key. Other Markdown is left to the other layouts."""
    keys = {}
    for docs in tree.anywhere(f"{_FOLDER}/docs"):
        for path in filter(is_note, tree.walk(docs)):
            below = path.removeprefix(f"{docs}/").rpartition(".")[0]
            if not is_markdown(path) or _PRD.search(below):
                keys[path] = join(folder_of(folder_of(docs)), below)
    for package in map(_package, task_files):
        if older := tree.find(package, "scripts/prd.txt"):
            keys[older] = join(package, "prd")
    return keys


@cached_reader
def _prd_entry(reporter: Reporter, note: Note, key: str) -> Entry:
    # Demote the template's first heading, which names a section and not the document.
    text = _TEMPLATE_TITLE.sub(r"\1#", _TEMPLATE_TAG.sub("", note.text))
    note = note_of(note.path, text, note.in_obsidian, note.hidden)
    entry = note_entry(reporter, note, NAME, "spec", key)
    by_name = _PRD.sub("PRD", title_from_name(name_of(key)))
    title = note.fields.text("title") or parse(note.body).title or by_name
    return replace(entry, title=title, type=entry.type or "PRD", group=folder_of(key))


LAYOUT = TaskMaster(
    NAME,
    boilerplate=(
        r"\.taskmaster/(templates/|reports/|(claude|agent)\.md$)",
        r"\.[^/]+/((rules|steering|instructions)/)?taskmaster(/|(_hooks_workflow)?\.[\w.]+$)",
        rf"{INSTALLED_COMMANDS}tm/",
        r"\.claude/tm_commands_guide\.md$",
    ),
)
