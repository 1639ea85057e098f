"""The vault's log: each dated heading is a journal entry."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.paths import without_extension
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems import dated_log
from learnsite.systems.notes import note_entry
from learnsite.systems.vault.layout import NAME, Vault
from learnsite.text import blocks
from learnsite.text.outline import Outline

_TAG = "[session-learn]"  # in the heading of each entry that closing a session writes
_WRITTEN = re.compile(r"- \w+: \[\[(?P<note>[^\[\]|#]+)\]\]")  # as `line_for` makes it
_IN_WIKI = "log.md"  # as an LLM wiki keeps it


class _Session(NamedTuple):
    """The entry that closing a session has left."""

    lines: range
    written: Mapping[int, str]  # the path of each note, by the line that logs it


def claim(tree: Tree, vault: Vault) -> list[Note]:
    """Claim the log and its archive."""
    notes = (
        tree.claim(tree.find("", vault[role]), in_vault=True) for role in ("log", "log_archive")
    )
    return [note for note in notes if note]


def entries(tree: Tree, logs: Iterable[Note]) -> Iterator[Entry]:
    """Yield the dated entries of each log. One that has none is an entry itself."""
    for note in logs:
        if dated := dated_log.entries(note, NAME):
            tree.indexes[note.path] = "journal"
            yield from dated
        else:
            yield _whole_file_entry(tree, note)


@cached_reader
def _whole_file_entry(reporter: Reporter, note: Note) -> Entry:
    return note_entry(reporter, note, NAME, "journal", note.stem)


def path_to_write(tree: Tree, vault: Vault) -> str:
    """Return the log that the vault has, so that it never gets a second one."""
    return tree.find("", vault["log"], f"{vault['wiki']}/{_IN_WIKI}") or vault["log"]


def line_for(kind: str, path: str, title: str) -> str:
    """Return the line which logs that a signal was written to a note."""
    return f"- {kind.capitalize()}: [[{without_extension(path)}]] {blocks.inert(title)}"


def with_entry(text: str, today: str, title: str, items: list[str]) -> str:
    """Return the log with an entry at whichever end its newest are, dated as they are."""
    outline = Outline(text)
    dated = dated_log.dated_sections(outline)
    heading = f"## {today} - {_TAG} {title}"
    if dated and dated[0].section.title.startswith("["):
        heading = f"## [{today}] {_TAG} | {title}"
    lines = [heading, "", *items]
    if dated and dated[0].day > dated[-1].day:  # the newest stand first
        return blocks.insert(outline, lines, dated[0].section.start)
    return blocks.insert(outline, lines)


def private_lines(tree: Tree, path: str, text: str) -> Iterable[range]:
    """Return the lines that log a write to an unpublished note. Every note comes here.

    An entry that logs no other write is private as a whole.
    """
    if _TAG not in text:
        return ()
    private: list[range] = []
    for session in _sessions(text):
        numbers = tuple(
            number
            for number, note in session.written.items()
            if tree.policy.why_was_withheld(tree.find("", note) or note)
        )
        if not numbers:
            continue
        if len(numbers) == len(session.written):
            private.append(session.lines)
        private += _items_at(text, numbers)
    return private


@cached
def _sessions(text: str) -> Sequence[_Session]:
    outline = Outline(text)
    sessions = []
    for section in outline.sections:
        if _TAG not in section.title:
            continue
        written = {}
        for number, line in outline.prose(section.body, section.end):
            if logged := _WRITTEN.match(line):
                written[number] = f"{logged['note']}.md"
        sessions.append(_Session(range(section.start, section.end), written))
    return sessions


@cached
def _items_at(text: str, numbers: tuple[int, ...]) -> Sequence[range]:
    """Return all the lines of the list items that start on these lines."""
    outline = _outline(text)
    return [outline.entry_at(number) for number in numbers]


@cached
def _outline(text: str) -> Outline:
    """Return an outline that the sessions of one log share."""
    return Outline(text)
