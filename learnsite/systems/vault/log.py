"""Reading and extending the vault's log, in which each dated heading is a journal entry."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.source.note import Note
from learnsite.source.privacy.declarations import Copy, Privacy
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems import dated_log
from learnsite.systems.notes import note_entry
from learnsite.systems.vault.layout import NAME, Vault
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import without_extension

_TAG = "[session-learn]"  # in the heading of each entry that closing a session writes
_LOGGED_WRITE = re.compile(r"- \w+: \[\[(?P<note>[^\[\]|#]+)\]\]")  # a line from `line_for`
_WIKI_LOG = "log.md"  # an LLM wiki keeps its log in the wiki folder


def claim(tree: Tree, vault: Vault) -> list[Note]:
    """Claim the log and its archive."""
    notes = (
        tree.claim(tree.find("", vault[role]), in_vault=True) for role in ("log", "log_archive")
    )
    return [note for note in notes if note]


def entries(tree: Tree, logs: Iterable[Note]) -> Iterator[Found]:
    """Yield the dated entries of each log. A log without dated headings becomes a single entry."""
    for note in logs:
        if dated := dated_log.entries(note, NAME):
            yield SharedFile(note.path, "journal")
            yield from dated
        else:
            yield _whole_file_entry(tree, note)


@cached_reader
def _whole_file_entry(reporter: Reporter, note: Note) -> Entry:
    return note_entry(reporter, note, NAME, "journal", note.stem)


def path_to_write(tree: Tree, vault: Vault) -> str:
    """Return the existing log's path, or else the default, so a vault never gets a second log."""
    return tree.find("", vault["log"], f"{vault['wiki']}/{_WIKI_LOG}") or vault["log"]


def line_for(kind: str, path: str, title: str) -> str:
    """Return the line which logs that a signal was written to a note."""
    return f"- {kind.capitalize()}: [[{without_extension(path)}]] {blocks.escape_line(title)}"


def with_entry(text: str, today: str, title: str, items: list[str]) -> str:
    """Return the log with a new entry, following the log's order and its style of dates."""
    outline = Outline(text)
    dated = dated_log.dated_sections(outline)
    heading = f"## {today} - {_TAG} {title}"
    if dated and dated[0].section.title.startswith("["):
        heading = f"## [{today}] {_TAG} | {title}"
    lines = [heading, "", *items]
    if dated and dated[0].day > dated[-1].day:  # newest first
        return blocks.insert(outline, lines, dated[0].section.start)
    return blocks.insert(outline, lines)


def _copies_in(tree: Tree, path: str, text: str) -> Iterator[Copy]:
    """Yield the parts of a log that must be hidden when the notes they describe are unpublished.

    A line that logs a write depends on that note. A session's whole entry is hidden only if all of
    its notes are.
    """
    for start, written in _sessions(text) if _TAG in text else ():
        notes = {line: tree.find("", note) or note for line, note in written.items()}
        yield Copy(start, list(notes.values()), needs_all=True)
        yield from (Copy(line, [note]) for line, note in notes.items())


PRIVACY = Privacy(
    unfinished=re.compile(r"(^|/)wiki/raw/", re.IGNORECASE),  # unprocessed source material
    copies=lambda tree: partial(_copies_in, tree),
)


@cached
def _sessions(text: str) -> list[tuple[int, dict[int, str]]]:
    """Return each session entry's first line, and a map from its line numbers to note paths."""
    outline = Outline(text)
    sessions = []
    for section in (section for section in outline.sections if _TAG in section.title):
        lines = outline.prose(section.body, section.end)
        logged = ((number, _LOGGED_WRITE.match(line)) for number, line in lines)
        sessions.append(
            (section.start, {number: f"{match['note']}.md" for number, match in logged if match})
        )
    return sessions
