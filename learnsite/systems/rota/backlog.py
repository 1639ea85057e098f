"""Backlog items as tickets, with their detail files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.notes import note_entry
from learnsite.systems.rota.layout import NAME, Project
from learnsite.text.document import parse
from learnsite.text.outline import Outline

_TYPES = {"B": "bug", "F": "feature", "T": "task"}
_ITEM = re.compile(
    r"[-*]\s+(?P<struck>~~)?\*\*\[(?P<id>[BFT]\d{2,})\]\s*(?:\[(?P<tag>\w+)\]\s*)?"
    r"(?P<title>(?:`[^`]*`|.)*?)\*\*\s*(?P<text>.*)",
    re.IGNORECASE,
)
_GUIDE_ITEM = re.compile(
    r"[-*]\s+\[(?:(?P<struck>x)| )\]\s+(?P<id>[BFT]\d{2,}):(?P<tag>)\s*(?P<title>.*)(?P<text>)",
    re.I,
)
_DONE = re.compile(
    r"~~\s*Done\s+(\S+)(?:\s+\[`?(\w*)`?\])?(?:\s+\((handed-off|blocked|dropped)(?::\s*(.*))?\))?\s*$",
    re.I,
)
_FIELD = re.compile(r"(?:^|\s)(Detail|Related|Milestone|Repos|Subsystem|Captured|Since):\s")


def read(tree: Tree, project: Project) -> Iterator[Entry]:
    tickets: dict[str, Entry] = {}
    listed: set[str] = set()  # also those whose line is marked private
    unpublished = False
    for name in ("BACKLOG.md", "TODO.md", "ARCHIVE.md"):
        path = tree.find(project.folder, name)
        if note := tree.claim(path):
            tree.indexes[note.path] = "tickets"
            for ticket in _items(tree, note):
                tickets.setdefault(ticket.key, ticket)
                yield ticket
            if (source := project.setting("issues.source")) not in (None, "file"):
                message = f"The backlog now lives in '{source}', so this file may be stale."
                tree.report(
                    "info", "stale-backlog", note.path, 1, message, "`exclude` it if it misleads."
                )
        if path and note:
            lines = tree.source.text(path).split("\n")
            listed.update(item["id"].upper() for item in map(_item_in, lines) if item)
        elif path and (path in tree.withheld or tree.policy.why_withheld(path)):
            unpublished = True
    for name in ("bugs", "features", "tasks"):
        for path in tree.markdown(tree.folder(project.folder, name)):
            if note := tree.claim(path):
                if note.stem.upper() in tickets or not (unpublished or note.stem.upper() in listed):
                    yield _detail(tree, note, tickets.get(note.stem.upper()))
                else:
                    tree.withheld[path] = "excluded"


def _item_in(line: str) -> re.Match[str] | None:
    return _ITEM.match(line) or _GUIDE_ITEM.match(line)


def _items(tree: Tree, note: Note) -> Iterator[Entry]:
    outline, completed = Outline(note.text), note.stem.upper() == "ARCHIVE"
    for number, line in outline.visible():
        if line.startswith("## "):
            completed = note.stem.upper() == "ARCHIVE" or line[3:].strip().lower() == "completed"
        elif item := _item_in(line):
            end = number + 1
            while end < len(outline.lines) and outline.lines[end][:1].isspace():
                end += 1
            more = [re.sub(r"^( {1,2}|\t)", "", extra) for extra in outline.lines[number + 1 : end]]
            yield _ticket(tree, note.path, number + 1, item, more, completed)


def _ticket(
    tree: Tree, path: str, line: int, item: re.Match[str], more: list[str], completed: bool
) -> Entry:
    key, done = item["id"].upper(), _DONE.search(item["text"])
    text, *pairs = _FIELD.split(
        item["text"][: done.start()] if done else item["text"].removesuffix("~~")
    )
    fields = {name: value.strip() for name, value in zip(pairs[::2], pairs[1::2], strict=True)}
    closed = tree.day(done[1], path, line) if done else None
    ending = f"\n\n{done[3].capitalize()}: {done[4]}" if done and done[4] else ""
    related = f"\n\nRelated: {fields.pop('Related')}" if "Related" in fields else ""
    body = "\n".join([text, *more]).strip() + related + ending
    captured = tree.day(fields.pop("Captured", ""), path, line)
    facts = {name: value.strip("`") for name, value in fields.items()} | (
        {"Commit": done[2]} if done and done[2] else {}
    )
    return Entry(
        *(NAME, "ticket", key, item["title"].strip().removesuffix(".") or key, path, line),
        type=_TYPES[key[0]],
        summary=parse(body).summary,
        status=(done[3].lower() if done and done[3] else "done")
        if done or item["struck"] or completed
        else "open",
        date=captured or closed,
        body=body,
        body_line=line,
        facts=facts,
        commit=facts.get("Commit"),
        details=Ticket(item["tag"] or None, closed),
    )


def _detail(tree: Tree, note: Note, ticket: Entry | None) -> Entry:
    """A ticket's document; or, once its line has left the backlog, all that is left of the ticket."""
    if ticket is None:
        entry = note_entry(tree, note, NAME, "ticket", note.stem)
        entry.type = _TYPES.get(note.stem[:1].upper())
        return entry
    ticket.facts = {k: v for k, v in ticket.facts.items() if k != "Detail"}
    entry = note_entry(tree, note, NAME, "ticket-doc", f"{ticket.key}/detail")
    entry.parent, entry.type, entry.date = ticket, "detail", entry.date or ticket.date
    return entry
