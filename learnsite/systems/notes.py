"""What the systems have in common: a Markdown file as an entry, and names for the entries inside a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from learnsite.details import Ticket
from learnsite.model import RETIRED_STATUSES, Entry
from learnsite.repo.tree import Note, Tree, without_extension
from learnsite.text import dates
from learnsite.text.document import parse
from learnsite.text.outline import without_obsidian_comments
from learnsite.text.words import title_from_name

Part = Callable[[Tree], Iterable[Entry]]

_DATE_KEYS = (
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
_UPDATED = re.compile(r"^>\s*\**last updated:?\**:?[ \t]*(.+)$", re.IGNORECASE | re.MULTILINE)


def note_entry(tree: Tree, note: Note, system: str, kind: str, key: str, *, yaml: bool = True) -> Entry:
    """An entry for a whole file. With `yaml` off, the system's front matter is not meant to be YAML."""
    if system == "vault" or tree.disk.item(".obsidian"):
        note = replace(note, body=without_obsidian_comments(note.body))
    fields, document = note.fields, parse(note.body)
    if yaml and fields.invalid_line:
        message = "The front matter is not valid YAML; it was read line by line."
        tree.report("info", "invalid-yaml", note.path, fields.invalid_line, message, "Put the value in quotes.")
    status, notice = _status(fields.text("status"))
    if successor := fields.text("superseded_by", "superseded-by", "replaced_by"):
        status, notice = status if status in RETIRED_STATUSES else "superseded", f"Superseded by {_linked(successor)}"
    return Entry(
        system=system,
        kind=kind,
        key=key,
        title=fields.text("title") or document.title or title_from_name(note.stem),
        source=note.path,
        type=fields.text("type") or None,
        summary=fields.text("knowledge-base-summary", "summary", "description") or document.summary,
        status=status,
        date=_date(tree, note),
        tags=tuple(tag.lstrip("#") for tag in fields.items("tags") or fields.items("labels")),
        body=note.body,
        body_line=note.body_line,
        notice=notice,
        whole_file=True,
        names=(*fields.items("aliases"), *fields.items("id")),
        replaces=tuple(name.strip("[]") for name in fields.items("supersedes")),
        facts={"Agent": fields.text("agent")} if fields.text("agent") else {},
        details=Ticket(fields.text("priority") or None) if kind == "ticket" else None,
    )


def folder_parts(
    tree: Tree, folder: str | None, system: str, kind: str, prefix: str = "", apart: Collection[str] = ()
) -> Iterator[Part]:
    """Every Markdown file below a folder, keyed by its path there and listed under its subfolder."""

    def read(path: str, tree: Tree) -> Iterator[Entry]:
        if note := tree.claim(path):
            key = "/".join(filter(None, (prefix, key_below(folder, path))))
            entry = note_entry(tree, note, system, kind, key)
            entry.group = key.rpartition("/")[0]
            yield entry

    return (partial(read, path) for path in tree.markdown(folder, apart))


def key_below(folder: str | None, path: str) -> str:
    return without_extension(path.removeprefix(f"{folder}/"))


def _linked(name: str) -> str:
    return name if "[" in name or "://" in name else f"[[{name}]]"


def _status(typed: str) -> tuple[str | None, str]:
    """A status such as `superseded by [7](007.md)` is one word, and a notice that says the rest."""
    word = next((status for status in RETIRED_STATUSES if typed.lower().startswith(status)), None)
    if word and len(typed) > len(word):
        return word, typed[0].upper() + typed[1:]
    return typed.lower() or None, ""


def _date(tree: Tree, note: Note) -> str | None:
    for key in _DATE_KEYS:
        if (typed := note.fields.text(key)) and (day := tree.day(typed, note.path, note.fields.fields[key].line)):
            return day
    if updated := _UPDATED.search(note.body, 0, 1000):
        return tree.day(updated[1], note.path, note.body_line + note.body.count("\n", 0, updated.start()))
    return dates.leading_day(note.stem)
