"""beads: a tracker whose export has one issue on each line."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.model.problem import Refusal, Severity
from learnsite.source.files import decode, normalise
from learnsite.source.note import Note
from learnsite.source.privacy.masking import Masking
from learnsite.source.protocol import MEGABYTE
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.layout import Layout, Taken
from learnsite.systems.notes import note_entry
from learnsite.systems.notes.fields import Fields
from learnsite.text import dates
from learnsite.text.editing import blocks
from learnsite.text.frontmatter import Field, FrontMatter, value_links
from learnsite.text.paths import folder_of, join
from learnsite.text.privacy import hidden, marks
from learnsite.text.strings import key_form, one_line

NAME = "beads"

_MAX_BYTES = 200 * MEGABYTE
_FIELDS = Fields(
    summary=(),
    type=("issue_type",),
    date=("updated_at", "created_at"),
    shown_elsewhere=("closed_at",),
    is_tracker=True,
)
# The fields that hold Markdown, each with its heading.
_BODY_FIELDS = {
    "description": "",
    "design": "Design",
    "acceptance_criteria": "Acceptance criteria",
    "notes": "Notes",
    "close_reason": "Why it was closed",
}
_NON_PROPERTY_FIELDS = (*_BODY_FIELDS, "owner", "dependencies", "comments", "content_hash", "_type")
# The front matter key that each type of dependency maps to. Any other type maps to `related`.
_RELATION_KEYS = {
    "blocks": "depends_on",
    "blocked-by": "depends_on",
    "conditional-blocks": "depends_on",
    "waits-for": "depends_on",
    "parent-child": "parent",
    "supersedes": "supersedes",
    "discovered-from": "origin",
}

Issue = dict[str, Any]


class Beads(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        exports = (tree.find(folder, "issues.jsonl") for folder in tree.anywhere(".beads"))
        return [path for path in exports if path]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        for path in filter(tree.allows, self.files(tree, taken)):
            try:
                text = normalise(decode(tree.source.read(path, _MAX_BYTES)))
                blocks.refuse_conflicts(text)
            except Refusal as refusal:
                tree.problems.append(refusal.at(path))
                continue
            yield SharedFile(path, "tickets")
            lines = enumerate(text.split("\n"), 1)
            # A merge may leave an issue twice, and the later line is the newer.
            found = {
                entry.key: entry
                for number, line in lines
                if line.strip()
                and (entry := _entry(tree, tree.masking, tree.hidden_keys, path, number, line))
            }
            yield from (entry for entry in found.values() if entry.status != "tombstone")


@cached_reader
def _entry(
    reporter: Reporter,
    masking: Masking | None,
    hidden_keys: frozenset[str],
    path: str,
    number: int,
    line: str,
) -> Entry | None:
    issue = _issue(reporter, path, number, line)
    if issue is None:
        return None
    key = join(folder_of(folder_of(path)), _text(issue["id"]).replace("/", "-"))
    # A tombstone is a deleted issue that still has its text.
    # A privacy mark in the title hides the whole issue in the same way.
    if _word(issue.get("status")) == "tombstone" or marks.marks_in(_text(issue.get("title"))):
        return Entry(NAME, "ticket", key, "", path, status="tombstone")

    def masked(text: str) -> str:
        return masking.value(_AtLine(reporter, number), text, path) if masking else text

    shown = {name: value for name, value in issue.items() if key_form(name) not in hidden_keys}
    fields = FrontMatter(dict(_fields(shown, number, masked))).without(hidden_keys)
    note = Note(path, line, fields, masked(_body(shown)), number, False, hidden_keys)
    entry = note_entry(_AtLine(reporter, number), note, NAME, "ticket", key, _FIELDS)
    return replace(
        entry,
        title=fields.text("title") or key,
        line=number,
        is_on_one_line=True,
        whole_file=False,
    )


class _AtLine(Reporter):
    """A reporter that puts every problem on the issue's line in the export."""

    def __init__(self, reporter: Reporter, number: int) -> None:
        self.problems = reporter.problems
        self._number = number

    def report(
        self, severity: Severity, code: str, path: str, line: int, message: str, remedy: str
    ) -> None:
        super().report(severity, code, path, self._number, message, remedy)


def _issue(reporter: Reporter, path: str, number: int, line: str) -> Issue | None:
    try:
        issue = json.loads(line)
    except (ValueError, RecursionError):
        issue = None
    if isinstance(issue, dict) and issue.get("_type", "issue") != "issue":  # such as a memory
        return None
    if not isinstance(issue, dict) or not _text(issue.get("id")):
        message = "This line is not an issue in JSON, and was skipped."
        reporter.report("error", "invalid-json", path, number, message, "Export it again.")
        return None
    return issue


def _text(value: object) -> str:
    """Return a JSON scalar as text, or "" for null, a list or an object.

    JSON can contain lone surrogates and NUL, which a note cannot, so those are cleaned out.
    """
    if isinstance(value, bool):
        return json.dumps(value)
    if not isinstance(value, str | int | float):
        return ""
    return normalise(str(value).encode(errors="replace").decode()).replace("\0", "")


def _word(value: object) -> str:
    return _text(value).strip().lower()


def _objects(issue: Issue, name: str) -> list[Issue]:
    listed = issue.get(name)
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def _fields(issue: Issue, number: int, masked: Callable[[str], str]) -> Iterator[tuple[str, Field]]:
    """Yield an issue's fields in the form of a ticket's front matter."""
    named = {name: value for name, value in issue.items() if name not in _NON_PROPERTY_FIELDS}
    dependencies: dict[str, list[object]] = {}
    for dependency in _objects(issue, "dependencies"):
        key = _RELATION_KEYS.get(_word(dependency.get("type")), "related")
        dependencies.setdefault(key, []).append(dependency.get("depends_on_id"))
    for name, value in (named | dependencies).items():
        name = _text(name)
        items = tuple(masked(_text(item)) for item in value) if isinstance(value, list) else None
        # Mask the value with its name in front, since the name is what identifies a credential.
        text = masked(f"{name}: {_text(value)}").partition(": ")[2]
        yield name.lower(), Field(text if items is None else ", ".join(items), number, items, name)


def _body(issue: Issue) -> str:
    parts = []
    for name, heading in _BODY_FIELDS.items():
        text = hidden.of_value(_text(issue.get(name))).strip()
        if text and (name, text.lower()) != ("close_reason", "closed"):  # what `bd close` writes
            parts.append(f"## {heading}\n\n{text}" if heading else text)
    if comments := _objects(issue, "comments"):
        parts += ["## Comments", *map(_comment, comments)]
    return "\n\n".join(parts)


def _comment(comment: Issue) -> str:
    author = one_line(value_links.without_emails(_text(comment.get("author"))))
    day = dates.leading_day(_text(comment.get("created_at")))
    heading = ", ".join(filter(None, (author, day))) or "Comment"
    return f"### {heading}\n\n{hidden.of_value(_text(comment.get('text'))).strip()}"


LAYOUT = Beads(NAME, boilerplate=(r"\.beads/",))
