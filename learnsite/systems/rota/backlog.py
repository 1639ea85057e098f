"""Reading backlog items as tickets, and their detail files as ticket documents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile, Withheld
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.notes import note_entry
from learnsite.systems.rota.backlog_items import Item, items, mentioned_ids
from learnsite.systems.rota.layout import NAME, Project
from learnsite.text.markdown.document import parse

_LIST_FILES = ("BACKLOG.md", "TODO.md", "ARCHIVE.md")
_DETAIL_FOLDERS = ("bugs", "features", "tasks")
_TYPES = {"B": "bug", "F": "feature", "T": "task"}  # by the first letter of an id

# The end of a finished item, such as: ~~ Done 2026-03-09 [`9f31c0a`] (dropped: too slow)
_CLOSING = re.compile(
    r"""
    ~~ \s* Done \s+ (?P<day>\S+)
    (?: \s+ \[ `? (?P<commit>\w*) `? \] )?
    (?: \s+ \( (?P<outcome>handed-off|blocked|dropped) (?: :\s* (?P<reason>.*) )? \) )?
    \s* $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FIELD_NAME = re.compile(r"(?:^|\s)(Detail|Related|Milestone|Repos|Subsystem|Captured|Since):\s")


class _Closing(NamedTuple):
    """The parsed ending of a finished item, such as `~~ Done 2026-03-09 (dropped: too slow)`."""

    day: str = ""
    commit: str | None = None
    status: str | None = None
    remark: str = ""


def read(tree: Tree, project: Project) -> Iterator[Found]:
    """Yield the tickets, and then the detail files.

    If several items share an id, the detail file belongs to the first.
    """
    paths = [path for name in _LIST_FILES if (path := tree.find(project.folder, name))]
    lists = {path: tree.claim(path) for path in paths}
    details = _claim_details(tree, project)
    ids_with_details = {note.stem.upper() for note in details}

    tickets: dict[str, Entry] = {}
    for note in filter(None, lists.values()):
        yield SharedFile(note.path, "tickets")
        for item in items(note):
            has_detail = item.id in ids_with_details and item.id not in tickets
            ticket = _ticket(tree, note.path, item, has_detail)
            tickets.setdefault(item.id, ticket)
            yield ticket
        _report_if_stale(tree, project, note)

    for note in details:
        if parent := tickets.get(note.stem.upper()):
            yield _with_parent(_document(tree, note, parent.key), parent)
        elif _may_have_hidden_item(tree, lists, note.stem.upper()):
            yield Withheld(note.path, "excluded")
        else:
            yield _unlisted_ticket(tree, note)


def _claim_details(tree: Tree, project: Project) -> list[Note]:
    notes: list[Note] = []
    for name in _DETAIL_FOLDERS:
        paths = tree.markdown(tree.folder(project.folder, name))
        notes.extend(filter(None, map(tree.claim, paths)))
    return notes


def _may_have_hidden_item(tree: Tree, lists: dict[str, Note | None], ticket_id: str) -> bool:
    """Return whether an id with no visible item may have a hidden one.

    That is the case if a list file is unpublished, or has the id on a line that is not shown.
    """
    for path, note in lists.items():
        if note is None:
            if path in tree.withheld or tree.policy.why_withheld(path):
                return True
        # The source's text still has the lines that are marked private.
        elif ticket_id in mentioned_ids(tree.source.text(path)):
            return True
    return False


def _report_if_stale(tree: Tree, project: Project, note: Note) -> None:
    tracker = project.setting("issues.source")
    if tracker not in (None, "file"):
        message = f"The backlog now lives in '{tracker}', so this file may be stale."
        tree.report("info", "stale-backlog", note.path, 1, message, "`exclude` it if it misleads.")


@cached_reader
def _ticket(reporter: Reporter, path: str, item: Item, has_detail: bool) -> Entry:
    text, closing = _split_closing(item.text)
    text, fields = _split_fields(text)
    closed = reporter.day(closing.day, path, item.line)
    captured = reporter.day(fields.pop("Captured", ""), path, item.line)

    body = "\n".join([text, *item.more_lines]).strip()
    if "Related" in fields:
        body += f"\n\nRelated: {fields.pop('Related')}"
    if closing.remark:
        body += f"\n\n{closing.remark}"

    if has_detail:  # the file is shown as the ticket's document, so omit its path
        fields.pop("Detail", None)
    facts = {name: value.strip("`") for name, value in fields.items()}
    if closing.commit:
        facts["Commit"] = closing.commit

    return Entry(
        system=NAME,
        kind="ticket",
        key=item.id,
        title=item.title or item.id,
        source=path,
        line=item.line,
        type=_TYPES[item.id[0]],
        summary=parse(body).summary,
        status=closing.status or ("done" if item.is_finished else "open"),
        date=captured or closed,
        created=captured,
        body=body,
        body_line=item.line,
        commit=closing.commit,
        facts=facts,
        details=Ticket(item.priority, closed),
    )


def _split_closing(text: str) -> tuple[str, _Closing]:
    """Split an item's text into the struck-through description and the parsed closing."""
    match = _CLOSING.search(text)
    if match is None:
        return text.removesuffix("~~"), _Closing()
    outcome = match["outcome"] or "done"
    closing = _Closing(
        day=match["day"],
        commit=match["commit"] or None,
        status=outcome.lower(),
        remark=f"{outcome.capitalize()}: {match['reason']}" if match["reason"] else "",
    )
    return text[: match.start()], closing


def _split_fields(text: str) -> tuple[str, dict[str, str]]:
    """Return an item's description, and the `Name: value` fields that follow it."""
    description, *parts = _FIELD_NAME.split(text)
    names = parts[::2]
    values = map(str.strip, parts[1::2])
    return description, dict(zip(names, values, strict=True))


@cached_reader
def _document(reporter: Reporter, note: Note, ticket_key: str) -> Entry:
    """Return a detail file's entry without its parent, so it stays cached when the item changes."""
    return note_entry(reporter, note, NAME, "ticket-doc", f"{ticket_key}/detail")


@cached
def _with_parent(document: Entry, ticket: Entry) -> Entry:
    return replace(document, parent=ticket, type="detail", date=document.date or ticket.date)


@cached_reader
def _unlisted_ticket(reporter: Reporter, note: Note) -> Entry:
    """Return a ticket entry for a detail file whose item is no longer in the backlog."""
    entry = note_entry(reporter, note, NAME, "ticket", note.stem)
    return replace(entry, type=_TYPES.get(note.stem[:1].upper()))
