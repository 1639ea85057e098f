"""What the systems have in common: a whole Markdown file as an entry."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from learnsite.model.details import Ticket
from learnsite.model.entry import RETIRED_STATUSES, Entry, Relation, RelationType
from learnsite.source.note import Note
from learnsite.source.paths import without_extension
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.text import dates
from learnsite.text.document import parse
from learnsite.text.outline import without_obsidian_comments
from learnsite.text.words import title_from_name

_UPDATED = re.compile(r"^>\s*\**last updated:?\**:?[ \t]*(.+)$", re.IGNORECASE | re.MULTILINE)
_UPDATED_WITHIN = 1000  # characters from the start of the body


@dataclass(frozen=True, eq=False)
class Fields:
    """Which front matter keys give each field of an entry. Of several, the first with a value."""

    title: tuple[str, ...] = ("title",)
    summary: tuple[str, ...] = ("knowledge-base-summary", "summary", "description")
    type: tuple[str, ...] = ("type",)
    status: tuple[str, ...] = ("status",)
    date: tuple[str, ...] = (
        "updated",
        "last_updated",
        "updated_date",
        "date",
        "source_date",
        "created",
        "created_date",
        "generated",
        "captured_at",
    )
    tags: tuple[str, ...] = ("tags", "labels")
    names: tuple[str, ...] = ("aliases", "id")  # here, all of them count
    successor: tuple[str, ...] = ("superseded_by", "superseded-by", "replaced_by")
    relations: tuple[tuple[str, RelationType], ...] = (("supersedes", "supersedes"),)
    is_yaml: bool = True  # if not, front matter that YAML rejects is not worth a word
    is_obsidian: bool = False  # `%%` opens a comment, even with no `.obsidian` folder


USUAL_FIELDS = Fields()


def note_entry(
    reporter: Reporter, note: Note, system: str, kind: str, key: str, fields: Fields = USUAL_FIELDS
) -> Entry:
    """Return the entry for a whole file."""
    typed = note.fields
    body = note.body
    if fields.is_obsidian or note.in_obsidian:
        body = without_obsidian_comments(body)
    document = parse(body)
    if fields.is_yaml and typed.invalid_line:
        message = "The front matter is not valid YAML; it was read line by line."
        remedy = "Put the value in quotes."
        reporter.report("info", "invalid-yaml", note.path, typed.invalid_line, message, remedy)
    status, notice = _status(typed.text(*fields.status), typed.text(*fields.successor))
    tags = next(filter(None, map(typed.items, fields.tags)), ())
    agent = typed.text("agent")
    return Entry(
        system=system,
        kind=kind,
        key=key,
        title=typed.text(*fields.title) or document.title or title_from_name(note.stem),
        source=note.path,
        type=typed.text(*fields.type) or None,
        summary=typed.text(*fields.summary) or document.summary,
        status=status,
        date=_date(reporter, note, body, fields.date),
        tags=tuple(tag.lstrip("#") for tag in tags),
        body=body,
        body_line=note.body_line,
        notice=notice,
        whole_file=True,
        names=tuple(name for names_key in fields.names for name in typed.items(names_key)),
        relations=tuple(
            Relation(relation, name.strip("[]"))
            for relation_key, relation in fields.relations
            for name in typed.items(relation_key)
        ),
        agent=agent or None,
        facts={"Agent": agent} if agent else {},
        details=Ticket(typed.text("priority") or None) if kind == "ticket" else None,
    )


def claim_folder(tree: Tree, folder: str | None, apart: Collection[str] = ()) -> dict[Note, str]:
    """Claim every Markdown file below a folder. Return each note with its key: its path there."""
    notes = map(tree.claim, tree.markdown(folder, apart))
    return {note: key_below(folder, note.path) for note in notes if note}


def key_below(folder: str | None, path: str) -> str:
    return without_extension(path.removeprefix(f"{folder}/"))


def _status(typed: str, successor: str) -> tuple[str | None, str]:
    """Return a status and a notice. `superseded by [7](007.md)` is one word, and says the rest."""
    retired = next((word for word in RETIRED_STATUSES if typed.lower().startswith(word)), None)
    if successor:
        is_link = "[" in successor or "://" in successor
        link = successor if is_link else f"[[{successor}]]"
        return retired or "superseded", f"Superseded by {link}"
    if retired and len(typed) > len(retired):
        return retired, typed[0].upper() + typed[1:]
    return typed.lower() or None, ""


def _date(reporter: Reporter, note: Note, body: str, keys: tuple[str, ...]) -> str | None:
    for key in keys:
        typed = note.fields.text(key)
        if typed and (day := reporter.day(typed, note.path, note.fields.fields[key].line)):
            return day
    if updated := _UPDATED.search(body, 0, _UPDATED_WITHIN):
        line = note.body_line + body.count("\n", 0, updated.start())
        return reporter.day(updated[1], note.path, line)
    return dates.leading_day(note.stem)
