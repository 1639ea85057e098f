"""beads: a tracker whose export has one issue on each line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from learnsite.cache import cached
from learnsite.model.details import Readiness, Ticket
from learnsite.model.entry import Entry
from learnsite.model.found import Found
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.beads import bd_ready
from learnsite.systems.layouts.beads.bd_ready import Work
from learnsite.systems.layouts.readers import json_tickets
from learnsite.systems.layouts.readers.json_tickets import (
    JsonTickets,
    Record,
    TicketFile,
    markdown_of,
    records_in,
    text_of,
    word_of,
)
from learnsite.systems.layouts.readers.layout import Taken
from learnsite.systems.notes.fields import Fields
from learnsite.text import dates, frontmatter
from learnsite.text.frontmatter import value_links
from learnsite.text.paths import folder_of, join, join_link
from learnsite.text.strings import one_line

NAME = "beads"

_DEFAULT_EXPORT = "issues.jsonl"
_FIELDS = Fields(
    summary=(),
    type=("issue_type",),
    date=("updated_at", "created_at"),
    successor=(),  # a superseded issue keeps its status, which is `closed`
    shown_elsewhere=("closed_at",),
    is_tracker=True,
)
# The fields that hold Markdown, each with its heading.
_HEADINGS = {
    "description": "",
    "design": "## Design",
    "acceptance_criteria": "## Acceptance criteria",
    "notes": "## Notes",
    "close_reason": "## Why it was closed",
}
_NON_PROPERTY_FIELDS = (*_HEADINGS, "owner", "dependencies", "comments", "content_hash", "_type")
# The front matter key that each type of dependency maps to. Any other type maps to `related`.
_RELATION_KEYS = {
    **dict.fromkeys((*bd_ready.BLOCKING, bd_ready.WAITS_FOR), "depends_on"),
    bd_ready.PARENT: "parent",
    "supersedes": "supersedes",
    "discovered-from": "origin",
}


class Beads(JsonTickets):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return [path for folder in tree.anywhere(".beads") if (path := _export(tree, folder))]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        for folder in tree.anywhere(".beads"):
            if path := _export(tree, folder):
                yield from self.read_tickets(tree, path, folder_of(folder))
            elif tree.allows(f"{folder}/"):
                message = "The issues of beads are not shown, because there is no export of them."
                remedy = f"Run `bd export -o {_export_path(tree, folder)}`."
                tree.report("info", "no-export", folder, 1, message, remedy)

    def tickets(self, reporter: Reporter, file: TicketFile, text: str) -> Iterator[Entry]:
        lines = (numbered for numbered in enumerate(text.split("\n"), 1) if numbered[1].strip())
        issues = filter(None, (_read_line(reporter, file, number, line) for number, line in lines))
        # A merge may leave an issue twice, and the later line is the newer.
        newest = {work.id: (work, entry) for work, entry in issues}
        readiness = bd_ready.of_all([work for work, _ in newest.values()], date.today())
        for work, entry in newest.values():
            if entry:
                yield _with_readiness(entry, readiness[work.id])


def _export(tree: Tree, folder: str) -> str | None:
    return tree.find("", _export_path(tree, folder), join(folder, _DEFAULT_EXPORT))


def _export_path(tree: Tree, folder: str) -> str:
    """Return where beads writes its export. The setting may be typed flat or nested."""
    settings = frontmatter.of_settings(tree.peek(tree.find(folder, "config.yaml")))
    nested = settings.fields["export"].leaves if "export" in settings.fields else None
    named = next((leaf.text for leaf in nested or () if leaf.keys == ("path",)), "")
    return join_link(folder, settings.text("export.path") or named or _DEFAULT_EXPORT)


@cached_reader
def _read_line(
    reporter: Reporter, file: TicketFile, number: int, line: str
) -> tuple[Work, Entry | None] | None:
    """Return what one line says of the work, with its ticket unless that is deleted or private."""
    issue = _issue(reporter, file.path, number, line)
    if issue is None:
        return None
    work = Work.of(issue)
    if work.status == bd_ready.DELETED or json_tickets.is_private(issue):
        return work, None
    key = join(file.package, work.id.replace("/", "-"))
    shown = file.shown(issue)
    return work, file.ticket(reporter, number, key, _values(shown), _body(shown), _FIELDS)


@cached
def _with_readiness(entry: Entry, readiness: Readiness) -> Entry:
    assert isinstance(entry.details, Ticket)
    return replace(entry, details=replace(entry.details, readiness=readiness))


def _issue(reporter: Reporter, path: str, number: int, line: str) -> Record | None:
    try:
        issue = json.loads(line)
    except (ValueError, RecursionError):
        issue = None
    if isinstance(issue, dict) and issue.get("_type", "issue") != "issue":  # such as a memory
        return None
    if not isinstance(issue, dict) or not text_of(issue.get("id")):
        message = "This line is not an issue in JSON, and was skipped."
        reporter.report("error", "invalid-json", path, number, message, "Export it again.")
        return None
    return issue


def _values(issue: Record) -> Record:
    """Return an issue's fields in the form of a ticket's front matter."""
    named = {name: value for name, value in issue.items() if name not in _NON_PROPERTY_FIELDS}
    relations: Record = {}
    for dependency in records_in(issue, "dependencies"):
        key = _RELATION_KEYS.get(word_of(dependency.get("type")), "related")
        # `bd supersede` closes the old issue, and puts the dependency on that one.
        if key == "supersedes" and word_of(issue.get("status")) == bd_ready.CLOSED:
            key = "superseded_by"
        relations.setdefault(key, []).append(dependency.get("depends_on_id"))
    return named | relations


def _body(issue: Record) -> str:
    if word_of(issue.get("close_reason")) == "closed":  # what `bd close` writes by default
        issue = issue | {"close_reason": ""}
    parts = list(json_tickets.sections(issue, _HEADINGS))
    if comments := records_in(issue, "comments"):
        parts += ["## Comments", *map(_comment, comments)]
    return "\n\n".join(parts)


def _comment(comment: Record) -> str:
    author = one_line(value_links.without_emails(text_of(comment.get("author"))))
    day = dates.leading_day(text_of(comment.get("created_at")))
    heading = ", ".join(filter(None, (author, day))) or "Comment"
    return f"### {heading}\n\n{markdown_of(comment.get('text'))}"


LAYOUT = Beads(NAME, boilerplate=(r"\.beads/",))
