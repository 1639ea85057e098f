"""The shared reader for trackers that keep many tickets in one JSON file."""

from __future__ import annotations

import json
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.model.problem import Refusal, Severity
from learnsite.source.files import decode, normalise
from learnsite.source.note import Note
from learnsite.source.privacy.masking import Masking
from learnsite.source.privacy.policy import View
from learnsite.source.protocol import MEGABYTE
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import Layout
from learnsite.systems.notes import note_entry
from learnsite.systems.notes.fields import Fields
from learnsite.text.editing import blocks
from learnsite.text.frontmatter import Field, FrontMatter
from learnsite.text.privacy import hidden, marks
from learnsite.text.strings import key_form, one_line

_MAX_BYTES = 200 * MEGABYTE

Record = dict[str, Any]


class TicketFile(NamedTuple):
    """A tracker's file, with the settings for screening it. It is hashable, for cache keys."""

    system: str
    path: str
    package: str  # the start of its tickets' keys
    masking: Masking | None
    hidden_keys: frozenset[str]

    def shown(self, record: Record) -> Record:
        """Return a record without the keys that `hide_properties` names."""
        return {key: one for key, one in record.items() if key_form(key) not in self.hidden_keys}

    def ticket(
        self, reporter: Reporter, line: int, key: str, values: Record, body: str, fields: Fields
    ) -> Entry:
        """Return the ticket on a line of the file. `values` are read as its front matter."""
        reporter = _AtLine(reporter, line)

        def masked(text: str) -> str:
            return self.masking.value(reporter, text, self.path) if self.masking else text

        values = self.shown(values)
        # Mask the two together, since the title may repeat a password that the body reveals.
        title = one_line(markdown_of(values.pop("title", "")))
        title, _, body = masked(f"{title}\n\n{body}").partition("\n\n")
        found = dict(_front_matter(values, line, masked))
        found["title"] = Field(title or key, line, None, "title")
        note = Note(self.path, body, FrontMatter(found), body, line, False, self.hidden_keys)
        entry = note_entry(reporter, note, self.system, "ticket", key, fields)
        return replace(entry, line=line, is_on_one_line=True, whole_file=False)


class JsonTickets(Layout):
    """A layout whose tickets are the records of a JSON file."""

    @abstractmethod
    def tickets(self, reporter: Reporter, file: TicketFile, text: str) -> Iterable[Entry]:
        """Return the tickets in the text of one file. Raise Refusal if none can be read."""

    def read_tickets(self, tree: Tree, path: str, package: str) -> Iterator[Found]:
        """Yield the published tickets of a file, or report why it cannot be read."""
        if not tree.allows(path):
            return
        try:
            tickets = self._tickets_in(tree, path, package)
        except Refusal as refusal:
            tree.problems.append(refusal.at(path))
            return
        yield SharedFile(path, "tickets")
        yield from self._without_those_marked_later(tree, path, package, tickets)

    def _tickets_in(self, tree: Tree, path: str, package: str) -> Iterable[Entry]:
        text = normalise(decode(tree.source.read(path, _MAX_BYTES)))
        blocks.refuse_conflicts(text)
        file = TicketFile(self.name, path, package, tree.masking, tree.hidden_keys)
        return self.tickets(tree, file, text)

    def _without_those_marked_later(
        self, tree: Tree, path: str, package: str, tickets: Iterable[Entry]
    ) -> Iterable[Entry]:
        """Filter a past revision's tickets, as the gate filters the lines of an old note.

        If today's file has a private mark, only the tickets that still read the same are shown.
        """
        today = tree.source.today
        if today is None or tree.view is View.ALL or not today.item(path):
            return tickets
        try:
            if not marks.IN_DATA.search(decode(today.read(path, _MAX_BYTES))):
                return tickets
            published = set(map(_words, self._tickets_in(tree.fork(source=today), path, package)))
        except Refusal:
            return ()
        return [ticket for ticket in tickets if _words(ticket) in published]


def _words(ticket: Entry) -> tuple[object, ...]:
    return ticket.title, ticket.body, ticket.properties


class _AtLine(Reporter):
    """A reporter that puts every problem on the line of one record."""

    def __init__(self, reporter: Reporter, number: int) -> None:
        self.problems = reporter.problems
        self._number = number

    def report(
        self, severity: Severity, code: str, path: str, line: int, message: str, remedy: str
    ) -> None:
        super().report(severity, code, path, self._number, message, remedy)


def text_of(value: object) -> str:
    """Return a JSON scalar as text, or "" for null, a list or an object.

    JSON can contain lone surrogates and NUL, which a note cannot, so those are cleaned out.
    """
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, float) and value.is_integer():  # in JSON, 1.0 is the same number as 1
        return str(int(value))
    if not isinstance(value, str | int | float):
        return ""
    return normalise(str(value).encode(errors="replace").decode()).replace("\0", "")


def word_of(value: object) -> str:
    return text_of(value).strip().lower()


def markdown_of(value: object) -> str:
    """Return a value as Markdown, without its hidden parts. A list becomes a list of items."""
    if isinstance(value, list):
        value = "\n".join(f"- {text}" for text in map(text_of, value) if text)
    return hidden.of_value(text_of(value)).strip()


def records_in(record: Record, name: str) -> list[Record]:
    """Return the objects in one of a record's lists."""
    listed = record.get(name)
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def is_private(record: Record) -> bool:
    """Return whether a whole record is withheld: by `"private": true`, or a mark in its title."""
    has_mark = bool(marks.marks_in(text_of(record.get("title"))))
    return has_mark or word_of(record.get("private")) == "true"


def sections(record: Record, headings: Mapping[str, str]) -> Iterator[str]:
    """Yield the Markdown of each field in `headings` that has any, below its heading."""
    for name, heading in headings.items():
        if text := markdown_of(record.get(name)):
            yield f"{heading}\n\n{text}".lstrip("\n")


def _front_matter(
    values: Record, line: int, masked: Callable[[str], str]
) -> Iterator[tuple[str, Field]]:
    for name, value in values.items():
        name = text_of(name)
        items = tuple(masked(text_of(item)) for item in value) if isinstance(value, list) else None
        # Mask the value with its name in front, since the name is what identifies a credential.
        text = masked(f"{name}: {markdown_of(value)}").partition(": ")[2] if items is None else ""
        yield name.lower(), Field(text or ", ".join(items or ()), line, items, name)
