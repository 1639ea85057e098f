"""Tickets in `.tickets/`, as folders or as flat files, with their sibling documents."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.canon.candidate import with_hard_line_breaks
from learnsite.systems.canon.layout import (
    CANDIDATE,
    FIELDS,
    FLAT_DOCUMENTS,
    NAME,
    TICKET_FILE,
    TICKETS,
)
from learnsite.systems.notes import key_below, note_entry
from learnsite.text import frontmatter
from learnsite.text.markdown.document import parse
from learnsite.text.paths import is_markdown, without_extension
from learnsite.text.strings import title_from_name

_HANDOFF = "HANDOFF.md"
_DEFAULT_PRIORITY = "2"
_FLAT_DOCUMENT = re.compile(rf"(?P<ticket>.+)-(?P<key>{FLAT_DOCUMENTS})", re.IGNORECASE)
_DOCUMENT_ORDER = (
    "research",
    "blueprint",
    "plan",
    "acceptance",
    "summary",
    "eval-report",
    "review-notes",
)


class TicketFiles(NamedTuple):
    """The paths of one ticket's files."""

    ticket: str | None
    candidate: str | None
    documents: Mapping[str, str]  # by key


class TicketNotes(NamedTuple):
    """The claimed notes of one ticket."""

    name: str  # of its folder or its flat file
    ticket: Note | None
    documents: Mapping[str, Note]  # by key, in the order in which they are shown


def find(tree: Tree) -> dict[str, TicketFiles]:
    """Return the files of each ticket, by the name of its folder or its flat file."""
    root = tree.folder("", TICKETS)
    if root is None:
        return {}
    flat = _find_flat(tree, root)
    found = {}
    for folder in tree.folders(root):
        name = folder.rpartition("/")[2]
        files = _find_in_folder(tree, root, folder)
        found[name] = _merged(files, flat.pop(name)) if name in flat else files
    return found | flat


def _find_flat(tree: Tree, root: str) -> dict[str, TicketFiles]:
    tickets: dict[str, str] = {}
    documents: dict[str, dict[str, str]] = defaultdict(dict)
    for path in filter(is_markdown, tree.files(root)):
        stem = key_below(root, path)
        if document := _FLAT_DOCUMENT.fullmatch(stem):
            documents[document["ticket"]][document["key"].lower()] = path
        elif _may_be_ticket(tree, path):
            tickets[stem] = path
    names = [*tickets, *documents]
    return {name: TicketFiles(tickets.get(name), None, documents[name]) for name in names}


def _may_be_ticket(tree: Tree, path: str) -> bool:
    """Return whether a flat file has an `id` field, or is unpublished and so might have one.

    The id distinguishes tickets from other files in `.tickets/`, such as a README, a queue or a
    stray learnings.md.
    """
    text = tree.text(path)
    if text and _has_id(text):
        return True
    return bool(tree.policy.why_withheld(path))


@cached
def _has_id(text: str) -> bool:
    fields, _, _ = frontmatter.split(text)
    return bool(fields.text("id"))


def _find_in_folder(tree: Tree, root: str, folder: str) -> TicketFiles:
    names = tuple(tree.source.listing(folder))
    paths = tuple(tree.files(folder))
    if len(paths) < len(names):  # walk only if there may be subfolders, which is rare
        paths = tuple(tree.markdown(folder, apart=[root]))
    return _classify(folder, names, paths)


@cached
def _classify(folder: str, names: tuple[str, ...], paths: tuple[str, ...]) -> TicketFiles:
    """Sort a ticket folder's files into the ticket, the candidate and the documents.

    `names` lists the folder's direct children, and `paths` its files at any depth.
    """

    def path_of(wanted: str) -> str | None:
        spellings = [name for name in names if name.lower() == wanted.lower()]
        if not spellings:
            return None
        return f"{folder}/{wanted if wanted in spellings else spellings[0]}"

    ticket = path_of(TICKET_FILE)
    candidate = path_of(CANDIDATE)
    not_documents = (ticket, candidate, path_of(_HANDOFF))
    documents = {
        key_below(folder, path): path
        for path in paths
        if is_markdown(path) and path not in not_documents
    }
    return TicketFiles(ticket, candidate, documents)


def _merged(in_folder: TicketFiles, flat: TicketFiles) -> TicketFiles:
    """Merge the files of a ticket that has both a folder and flat files. The folder's files win."""
    return TicketFiles(
        ticket=in_folder.ticket or flat.ticket,
        candidate=in_folder.candidate,
        documents={**flat.documents, **in_folder.documents},
    )


def claim(tree: Tree, found: Mapping[str, TicketFiles]) -> list[TicketNotes]:
    """Claim the tickets and their documents."""
    claimed = []
    for name in sorted(found):
        files = found[name]
        ticket = tree.claim(files.ticket)
        claimed.append(TicketNotes(name, ticket, _claim_documents(tree, files.documents)))
    return claimed


def _claim_documents(tree: Tree, paths: Mapping[str, str]) -> dict[str, Note]:
    notes = {}
    for key in sorted(paths, key=_document_order):
        if note := tree.claim(paths[key]):
            notes[key] = note
    return notes


def _document_order(key: str) -> tuple[int, str]:
    if key.lower() in _DOCUMENT_ORDER:
        return _DOCUMENT_ORDER.index(key.lower()), key
    return len(_DOCUMENT_ORDER), key


def entries(reporter: Reporter, claimed: Iterable[TicketNotes]) -> Iterator[Entry]:
    """Yield each ticket, followed by its documents."""
    for name, note, documents in claimed:
        if note:
            ticket = _ticket_entry(reporter, note, name)
        elif documents:
            first = next(iter(documents.values()))
            ticket = _ticket_without_file(name, first.path, parse(first.body).summary)
        else:
            continue
        yield ticket
        for key, document in documents.items():
            yield _document_entry(reporter, document, key, ticket)


@cached_reader
def _ticket_entry(reporter: Reporter, note: Note, name: str) -> Entry:
    typed = note.fields
    key = typed.text("id").replace("/", "-") or name
    entry = note_entry(reporter, note, NAME, "ticket", key, FIELDS)
    closed = typed.fields.get("closed")
    details = replace(
        entry.details if isinstance(entry.details, Ticket) else Ticket(),
        priority=typed.text("priority") or _DEFAULT_PRIORITY,
        closed=reporter.day(closed.text, note.path, closed.line) if closed else None,
    )
    return replace(
        entry,
        title=typed.text("title") or parse(note.body).title or key,
        status=re.sub(r"[\s-]+", "_", entry.status or "open"),
        type=(entry.type or "task").lower(),
        details=details,
    )


@cached
def _ticket_without_file(name: str, source: str, summary: str) -> Entry:
    """Return the entry for a ticket that has documents but no ticket file."""
    return Entry(
        system=NAME,
        kind="ticket",
        key=name,
        title=name,
        source=source,
        summary=summary,
        details=Ticket(),
    )


@cached_reader
def _document_entry(reporter: Reporter, note: Note, key: str, ticket: Entry) -> Entry:
    entry = note_entry(reporter, note, NAME, "ticket-doc", f"{ticket.key}/{key}", FIELDS)
    document_type = without_extension(key).lower()
    body = entry.body
    if document_type == "review-notes":
        body = with_hard_line_breaks(body, "findings")
    title = entry.title
    if ticket.key.lower() not in title.lower():
        title = f"{ticket.key}: {title or title_from_name(key)}"
    return replace(
        entry,
        title=title,
        type=document_type,
        date=entry.date or ticket.date,
        body=body,
        parent=ticket,
    )
