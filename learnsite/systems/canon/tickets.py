"""Tickets in `.tickets/`, as folders or as flat files, with their sibling documents."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.paths import is_markdown, without_extension
from learnsite.source.tree import Tree
from learnsite.systems.canon.candidate import one_finding_a_line
from learnsite.systems.notes import Fields, key_below, note_entry
from learnsite.text import frontmatter
from learnsite.text.document import parse
from learnsite.text.outline import Outline
from learnsite.text.words import title_from_name

NAME = "canon"
NOT_YAML = Fields(is_yaml=False)
FOLDER = ".tickets"
CANDIDATE = "learnings.md"

_COMPANION = re.compile(r"(.+)-(blueprint|acceptance|plan|decisions|qa|notes)", re.IGNORECASE)
_DOCUMENT_ORDER = (
    "research",
    "blueprint",
    "plan",
    "acceptance",
    "summary",
    "eval-report",
    "review-notes",
)
_FACTS = {
    "assignee": "Assignee",
    "parent": "Parent",
    "deps": "Depends on",
    "merged_into": "Merged into",
}


def read(tree: Tree) -> Iterator[Entry]:
    root = tree.folder("", FOLDER)
    files: dict[str, str | None] = {}
    documents: dict[str, dict[str, str]] = {}
    for path in filter(is_markdown, tree.files(root)):
        stem = key_below(root, path)
        if companion := _COMPANION.fullmatch(stem):
            documents.setdefault(companion[1], {})[companion[2].lower()] = path
        elif _has_id(tree, path):
            files[stem] = path
    for folder in tree.folders(root):
        name, file = folder.rpartition("/")[2], tree.find(folder, "ticket.md")
        files[name] = file or files.get(name)
        special = (file, tree.find(folder, CANDIDATE), tree.find(folder, "HANDOFF.md"))
        others = (
            path for path in tree.markdown(folder, apart=[root or FOLDER]) if path not in special
        )
        documents.setdefault(name, {}).update({key_below(folder, path): path for path in others})
    for name in sorted(files.keys() | documents.keys()):
        yield from _ticket(tree, name, files.get(name), documents.get(name, {}))


def _has_id(tree: Tree, path: str) -> bool:
    """Only a ticket has one: `.tickets/` also holds a README, a queue or a stray learnings.md."""
    text = tree.text(path)
    return bool(tree.policy.why_withheld(path)) or bool(
        text and frontmatter.split(text)[0].text("id")
    )


def _ticket(tree: Tree, name: str, file: str | None, documents: dict[str, str]) -> Iterator[Entry]:
    note = tree.claim(file)
    if tree.withhold_with(file, list(documents.values())):
        return
    notes = {
        key: found
        for key in sorted(documents, key=_document_order)
        if (found := tree.claim(documents[key]))
    }
    if note:
        ticket = _ticket_entry(tree, note, name)
    elif notes:
        first = next(iter(notes.values()))
        ticket = Entry(
            NAME,
            "ticket",
            name,
            name,
            first.path,
            summary=parse(first.body).summary,
            details=Ticket(),
        )
    else:
        return
    yield ticket
    for key, document in notes.items():
        entry = note_entry(
            tree, document, NAME, "ticket-doc", f"{ticket.key}/{key}", fields=NOT_YAML
        )
        entry.parent, entry.type, entry.date = (
            ticket,
            without_extension(key).lower(),
            entry.date or ticket.date,
        )
        if entry.type == "review-notes":
            entry.body = one_finding_a_line(Outline(entry.body), "findings")
        if ticket.key.lower() not in entry.title.lower():
            entry.title = f"{ticket.key}: {entry.title or title_from_name(key)}"
        yield entry


def _document_order(key: str) -> tuple[int, str]:
    return _DOCUMENT_ORDER.index(key.lower()) if key.lower() in _DOCUMENT_ORDER else len(
        _DOCUMENT_ORDER
    ), key


def _ticket_entry(tree: Tree, note: Note, name: str) -> Entry:
    fields = note.fields
    entry = note_entry(
        tree, note, NAME, "ticket", fields.text("id").replace("/", "-") or name, fields=NOT_YAML
    )
    entry.title = fields.text("title") or parse(note.body).title or entry.key
    entry.status = re.sub(r"[\s-]+", "_", entry.status or "open")
    entry.type = (entry.type or "task").lower()
    closed = fields.fields.get("closed")
    entry.details = Ticket(
        fields.text("priority") or "2",
        tree.day(closed.text, note.path, closed.line) if closed else None,
    )
    entry.facts = {**entry.facts} | {
        label: ", ".join(fields.items(key)) for key, label in _FACTS.items() if fields.items(key)
    }
    return entry
