"""`note add`: filing a lesson where the repository keeps its lessons."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from learnsite.authoring import lesson as fields
from learnsite.authoring import likeness, notes, places, stamping
from learnsite.authoring.lesson import Lesson
from learnsite.authoring.outcome import Outcome, describe, recorded
from learnsite.catalog.claims.code.paths import PathSet
from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError
from learnsite.model.entry import Entry
from learnsite.source.code_files import CodeFiles
from learnsite.source.config.options import Options
from learnsite.source.worktree import WorkTree
from learnsite.systems import rule_files
from learnsite.text import secrets, stamps
from learnsite.text.strings import shorten

_TWIN_LENGTH = 600


class Request(NamedTuple):
    """The fields of a new lesson, as they were typed."""

    title: str
    body: str
    paths: Sequence[str] = ()
    topic: str | None = None
    to: str | None = None  # the file or folder to put it in
    force: bool = False  # add it even if it has a twin
    nearness: Mapping[str, float] = {}  # in meaning, of the nearest notes, by their ids


def add(options: Options, working: Path, request: Request, *, write: bool) -> Outcome:
    """Add a lesson, unless a current note says nearly the same."""
    files = PathSet(CodeFiles(WorkTree(options.root)).paths)
    lesson = Lesson(
        title=fields.checked_title("title", request.title, options),
        body=fields.checked_body(request.body, options),
        paths=fields.checked_paths(request.paths, options.root, files),
        topic=fields.checked_title("topic", request.topic, options) if request.topic else "",
    )
    unmatched = fields.unmatched(lesson.paths, files)

    def change(draft: Draft) -> Outcome:
        before = notes.entries_of(draft)
        like = None if request.force else likeness.most_like(lesson, before, request.nearness)
        if like and like.is_twin:
            return _of_twin(like.entry)
        places.write(places.Repository(draft, before, working), lesson, request.to)
        entry = _new_entry(draft, before)
        forms = (lesson.paths, rule_files.scope_globs(lesson.paths))
        if not any(set(form) <= set(entry.paths) for form in forms):  # its form has no such field
            stamping.add(draft, entry, stamps.paths(lesson.paths))
            entry = replace(entry, paths=lesson.paths)
        lines = [describe(entry), *_warnings(draft, entry, request, unmatched)]
        if like:
            lines.append(f"This note is similar, so check that they agree: {describe(like.entry)}")
        return Outcome(entry, lines)

    return recorded(options, working, change, write=write)


def _of_twin(twin: Entry) -> Outcome:
    lines = [
        "Not added, because this note says nearly the same:",
        describe(twin),
        shorten(twin.body.strip(), _TWIN_LENGTH),
        "Confirm it, correct it or retire it. If yours is another lesson, add it with `--force`.",
    ]
    return Outcome(twin, lines, is_twin=True)


def _new_entry(draft: Draft, before: Sequence[Entry]) -> Entry:
    """Return the current entry that a draft adds. Line numbers and ids may have shifted."""
    known = {(entry.source, entry.title, entry.body.strip()) for entry in before}
    old_files = {entry.source for entry in before if entry.whole_file}
    for entry in reversed(notes.entries_of(draft)):
        is_new = (entry.source, entry.title, entry.body.strip()) not in known
        is_in_old_file = entry.whole_file and entry.source in old_files  # such as an index
        is_current = entry.layer == "current"
        if is_new and is_current and entry.source in draft.changed and not is_in_old_file:
            return entry
    where = ", ".join(draft.changed)
    raise LearnsiteError(
        f"The lesson would not read as a current note in {where}, so nothing was written. "
        "Name another file or folder with `--to`."
    )


def _warnings(draft: Draft, entry: Entry, request: Request, unmatched: list[str]) -> list[str]:
    lines = []
    if secrets.find(f"{request.title}\n{request.body}", draft.tree.options.allow_secrets):
        lines.append("A credential in it was masked.")
    lines += (f"Warning: no file matches {glob} yet." for glob in unmatched)
    if draft.tree.source.ignores.ignored_among([entry.source]):
        lines.append(f"Warning: {entry.source} is git-ignored, so only this checkout will have it.")
    return lines
