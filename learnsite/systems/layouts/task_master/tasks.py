"""Turning the tasks of Task Master's tasks.json into tickets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.details import Progress, Ticket
from learnsite.model.entry import Entry
from learnsite.model.problem import Refusal
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.systems.layouts.readers import json_tickets
from learnsite.systems.layouts.readers.json_tickets import (
    Record,
    TicketFile,
    markdown_of,
    text_of,
    word_of,
)
from learnsite.systems.notes.fields import Fields
from learnsite.text import located_json
from learnsite.text.located_json import Located
from learnsite.text.paths import join
from learnsite.text.strings import one_line

_DEFAULT_TAG = "master"
_DEFAULT_STATUS = "pending"
_FINISHED = ("done", "completed", "cancelled")
_FIELDS = Fields(summary=(), date=("updated",), names=(), is_tracker=True)
# The fields that hold Markdown, each with its label.
_LABELS = {
    "details": "Details",
    "acceptanceCriteria": "Acceptance criteria",
    "testStrategy": "Test strategy",
}
_TASK_HEADINGS = {"description": ""} | {name: f"## {label}" for name, label in _LABELS.items()}
_SUBTASK_HEADINGS = {name: f"**{label}**" for name, label in _LABELS.items()} | {"details": ""}
_NON_PROPERTY_FIELDS = (
    *_TASK_HEADINGS,
    *("id", "dependencies", "subtasks", "updatedAt", "createdAt"),
    *("expansionPrompt", "recommendedSubtasks"),  # Task Master's notes to its own model
)
# Task Master wraps each working note that it appends to `details` in a pair of these.
_NOTE_TAG = re.compile(r"<(?P<closes>/?)info added on (?P<day>\d{4}-\d\d-\d\d)[^<>\n]*>")


@cached_reader
def tickets(reporter: Reporter, file: TicketFile, text: str) -> list[Entry]:
    """Return a ticket for each task of each tag. Raise Refusal if the text is not a task file."""
    found = []
    for tag, listed in _tags(reporter, file.path, located_json.parse(text)).items():
        tasks = [
            (task, list(_records(reporter, file.path, task.member("subtasks"), "subtask")))
            for task in _records(reporter, file.path, listed, "task")
        ]
        finished_subtasks = {
            f"{_id(task.value)}.{_id(subtask.value)}"
            for task, subtasks in tasks
            for subtask in subtasks
            if _is_finished(subtask.value)
        }
        for task, subtasks in tasks:
            values = _values(task.value) | _relations(task.value, tag, finished_subtasks)
            parts = [file.shown(subtask.value) for subtask in subtasks]
            found.append(_ticket(reporter, file, tag, task, values, parts))
    return found


def _tags(reporter: Reporter, path: str, root: Located) -> dict[str, Located | None]:
    """Return each tag's list of tasks, the default tag's first. An older file has only that one."""
    if not isinstance(root.value, dict):
        raise Refusal("invalid-json", "The file is not a JSON object.", "Restore it from git.")
    if isinstance(root.value.get("tasks"), list):
        return {_DEFAULT_TAG: root.member("tasks")}
    tags = {}
    for name, tag in sorted(root.members.items(), key=lambda item: item[0] != _DEFAULT_TAG):
        if isinstance(tag.value, dict) and "tasks" in tag.value:
            tags[one_line(text_of(name)).replace("/", "-")] = tag.member("tasks")
        elif name not in ("meta", "metadata", "$schema"):
            _report_skipped(reporter, path, tag, "a tag with `tasks`")
    return tags


def _records(reporter: Reporter, path: str, listed: Located | None, noun: str) -> Iterator[Located]:
    """Yield the tasks or the subtasks in a list, except the private ones. Report the bad ones."""
    if listed is None or listed.value is None:
        return
    if not isinstance(listed.value, list):
        _report_skipped(reporter, path, listed, f"a list of {noun}s")
        return
    for record in listed.members.values():
        if not (isinstance(record.value, dict) and _id(record.value)):
            _report_skipped(reporter, path, record, f"a {noun} with an `id`")
        elif not json_tickets.is_private(record.value):
            yield record


def _report_skipped(reporter: Reporter, path: str, found: Located, expected: str) -> None:
    message = f"This is not {expected}, and was skipped."
    reporter.report("error", "invalid-json", path, found.line, message, "Mend it, or remove it.")


def _id(record: Record) -> str:
    return one_line(markdown_of(text_of(record.get("id")))).replace("/", "-")


def _is_finished(record: Record) -> bool:
    return word_of(record.get("status")) in _FINISHED


def _dependencies(record: Record) -> list[str]:
    listed = record.get("dependencies")
    return list(filter(None, map(markdown_of, listed if isinstance(listed, list) else [listed])))


def _name(tag: str, task_id: str) -> str:
    """Return the id by which a dependency names a task. Every tag counts its tasks from 1."""
    return f"{tag}/task-{task_id}"


def _values(task: Record) -> Record:
    """Return a task's fields in the form of a ticket's front matter."""
    values = {name: value for name, value in task.items() if name not in _NON_PROPERTY_FIELDS}
    values["status"] = task.get("status") or _DEFAULT_STATUS
    values["created"] = task.get("createdAt")
    return values


def _relations(task: Record, tag: str, finished_subtasks: set[str]) -> Record:
    """Return a task's dependencies. One on a subtask, such as `3.2`, leads to that one's task."""
    relations: Record = {}
    for dependency in _dependencies(task):
        key = "related" if dependency in finished_subtasks else "depends_on"
        relations.setdefault(key, []).append(_name(tag, dependency.partition(".")[0]))
    return relations


def _ticket(
    reporter: Reporter,
    file: TicketFile,
    tag: str,
    task: Located,
    values: Record,
    subtasks: list[Record],
) -> Entry:
    task_id = _id(task.value)
    shown = file.shown(task.value)
    body = _body(shown, task_id, subtasks if "subtasks" in shown else [])
    days = [text_of(shown.get("updatedAt")), *(found["day"] for found in _NOTE_TAG.finditer(body))]
    group = join(file.package, "" if tag == _DEFAULT_TAG else tag)
    entry = file.ticket(
        reporter,
        task.line,
        join(group, f"task-{task_id}"),
        values | {"updated": max(days)},
        _NOTE_TAG.sub(_note_label, body),
        _FIELDS,
    )
    assert isinstance(entry.details, Ticket)
    progress = Progress(sum(map(_is_finished, subtasks)), len(subtasks)) if subtasks else None
    details = replace(entry.details, progress=progress)
    return replace(entry, group=group, other_ids=(_name(tag, task_id),), details=details)


def _body(task: Record, task_id: str, subtasks: list[Record]) -> str:
    parts = list(json_tickets.sections(task, _TASK_HEADINGS))
    if subtasks:
        parts.append("## Subtasks")
    for subtask in subtasks:
        title = one_line(markdown_of(subtask.get("title")))
        parts.append(f"### {task_id}.{_id(subtask)} {title}")
        parts.append(_standing(subtask, task_id))
        parts += json_tickets.sections(subtask, {"description": ""} | _SUBTASK_HEADINGS)
    return "\n\n".join(parts)


def _standing(subtask: Record, task_id: str) -> str:
    """Return the line that gives a subtask's status and dependencies. A bare id is a sibling's."""
    status = one_line(markdown_of(subtask.get("status"))) or _DEFAULT_STATUS
    names = [name if "." in name else f"{task_id}.{name}" for name in _dependencies(subtask)]
    return f"**Status:** {status}" + (f" · **Depends on:** {', '.join(names)}" if names else "")


def _note_label(tag: re.Match[str]) -> str:
    return "\n\n" if tag["closes"] else f"\n\n**Added on {tag['day']}**\n\n"
