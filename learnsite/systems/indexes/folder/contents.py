"""Choosing the notes and subfolders that a folder index lists, and their wordings."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import unquote

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.source import survey
from learnsite.source.note import Note, note_of
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems.indexes import sources
from learnsite.systems.indexes.folder.markers import Index
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.sources import NoteSources
from learnsite.systems.layouts.table import why_boilerplate
from learnsite.systems.notes import key_below, note_entry
from learnsite.systems.notes.status import NOT_IN_FORCE
from learnsite.text.editing import blocks
from learnsite.text.markdown.dialects import FormerText
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.mentions import normalise_id
from learnsite.text.paths import folder_of, folders_above, name_of, without_extension
from learnsite.text.strings import as_label, outside_code, shorten

BLOCK = "folder-index"

_MAX_LINES = 40
_SUMMARY_LENGTH = 200  # short, because agents load the index in every session
_MAX_NAMED = 5  # notes that are left out for one reason
_WHAT_IS_LISTED = "An index lists the current notes that every checkout has."
_FRONT_PAGES = ("readme.md", "index.md", "claude.md", "agents.md")
_MARKUP = re.compile(r"\*(?=\S.*\*)|\[(?=.*\]\()|&(?=#?\w+;)")


class Contents(NamedTuple):
    folder: str  # as it is spelled on disk
    sources: NoteSources


def of(tree: Tree, index: Index, home: str) -> Contents | None:
    """Return the contents for an index, or None if its folder is missing.

    With None, the caller leaves the index unchanged. An unreadable note is neither wanted nor left
    out, so its line stays too.
    """
    folder = tree.folder("", index.folder)
    if folder is None:
        if sources.deleted_paths(tree, [index.folder]):
            message = f"The index is of {index.folder}, which is not there."
            remedy = "Give its path from the root, or remove the block."
            tree.report("warning", "missing-folder", home, index.begin + 1, message, remedy)
        return None

    notes = [path for path in tree.markdown(folder) if name_of(path).lower() not in _FRONT_PAGES]
    unlisted = {
        path: reason for path in notes if (reason := _why_not_read(tree, folder, path, home))
    }
    paths = [path for path in notes if path not in unlisted]
    hidden = tree.options.hide_properties
    read = [note for note in list(map(tree.note, paths)) if note]
    entries = [_entry(note, folder, hidden, False) for note in read]
    unlisted |= _not_current(entries)
    retired = {note.path for note in read if note.is_retired}  # on purpose, so that is no news
    _report_unlisted(tree, {path: unlisted[path] for path in unlisted if path not in retired}, home)
    wanted = {entry.source: _wording(entry) for entry in entries if entry.source not in unlisted}
    subfolders = {entry.source: _subfolder(folder, entry.source) for entry in entries}
    # A long index lists subfolders in place of their notes. Unreadable notes count towards the
    # limit, or else a merge conflict in one note could collapse or expand the whole index.
    if len(wanted) + len(paths) - len(entries) > _MAX_LINES:
        wanted = dict(_collapsed(path, line, subfolders[path]) for path, line in wanted.items())
        if any(subfolders.values()):
            message = f"{folder} has over {_MAX_LINES} notes, so its subfolders are listed by name."
            remedy = "To list a subfolder's notes, give it an index of its own."
            tree.report("info", "not-indexed", home, index.begin + 1, message, remedy)
    known = {*subfolders, *filter(None, subfolders.values())}
    derivations = [_DeriveWording(folder, hidden, is_former) for is_former in (False, True)]
    return Contents(folder, NoteSources(tree, BLOCK, derivations, wanted, known - wanted.keys()))


def _why_not_read(tree: Tree, folder: str, path: str, home: str) -> str:
    """Return why the index in `home` leaves out a file, whatever it says, as a clause, or ""."""
    subfolders = (one for one in folders_above(path) if one.startswith(f"{folder}/"))
    reasons = (why_boilerplate(path), *(survey.why_skipped(one, {}) for one in subfolders))
    if reason := next(filter(None, reasons), ""):
        return f"it is {reason}"
    if sources.is_left_out_of_the_commit(tree, path):
        return "git does not track it yet"
    return "" if sources.is_shared(tree, path, home) else "it is git-ignored or personal"


def _report_unlisted(tree: Tree, unlisted: Mapping[str, str], home: str) -> None:
    """Say why each note is not listed. Of many with one reason, name only the first."""
    paths_by_reason = defaultdict(list)
    for path, reason in unlisted.items():
        paths_by_reason[reason].append(path)
    for reason, paths in paths_by_reason.items():
        named = paths if len(paths) <= _MAX_NAMED else paths[:1]
        others = f", nor {len(paths) - 1} more like it" if named is not paths else ""
        message = f"The index in {home} does not list this{others}, because {reason}."
        for path in named:
            tree.report("info", "not-indexed", path, 1, message, _WHAT_IS_LISTED)


@cached
def _entry(note: Note, folder: str, hidden: frozenset[str], is_former: bool) -> Entry:
    """Return a note's entry, read as a decision so that it can have a number and supersede."""
    shown = replace(note_of(note.path, note.text, True, hidden), stamps=note.stamps)
    if is_former:
        shown = replace(shown, body=FormerText(shown.body))
    return note_entry(Reporter(), shown, "", "decision", key_below(folder, note.path))


def _not_current(entries: list[Entry]) -> dict[str, str]:
    """Return why each entry is history, or is superseded by one in its folder, by its path."""
    superseded = {
        (folder_of(entry.source), _comparable_name(relation.name))
        for entry in entries
        for relation in entry.relations
        if relation.type == "supersedes" and entry.status not in NOT_IN_FORCE
    }
    reasons = {}
    for entry in entries:
        names = (
            (folder_of(entry.source), _comparable_name(name))
            for name in (entry.source, entry.own_id)
        )
        if entry.layer == "history":
            reasons[entry.source] = entry.shown_history_reason or f"its status is {entry.status}"
        elif not superseded.isdisjoint(names):
            reasons[entry.source] = "another note supersedes it"
    return reasons


def _comparable_name(reference: str) -> str:
    """Normalize a note's id, number or file name, so that references to it can be compared."""
    name = (
        f"ADR-{reference}"
        if reference.isdecimal()
        else without_extension(name_of(unquote(reference)))
    )
    return normalise_id(name)


@dataclass(frozen=True)
class _DeriveWording:
    """A callable that returns a note's wording. It is hashable, so cached functions accept it."""

    folder: str
    hidden: frozenset[str]
    is_former: bool  # whether it derives the wording that sync used to write

    def __call__(self, note: Note) -> Wording:
        return _wording(_entry(note, self.folder, self.hidden, self.is_former))


@cached
def _wording(entry: Entry) -> Wording:
    summary = shorten(blocks.without_local_links(entry.summary), _SUMMARY_LENGTH)
    if entry.summary == parse(entry.body).summary:  # unescaped plain text, so escape it again
        summary = outside_code(summary, lambda part: _MARKUP.sub(r"\\\g<0>", part))
    return Wording(_inert(as_label(entry.title)), _inert(summary))


def _inert(text: str) -> str:
    return blocks.escape_line(text, imports=True)


def _subfolder(folder: str, path: str) -> str | None:
    """Return the direct subfolder of `folder` that contains the note, or None."""
    return next((above for above in folders_above(path) if folder_of(above) == folder), None)


def _collapsed(path: str, line: Wording, subfolder: str | None) -> tuple[str, Wording]:
    """Return the name and wording to list when collapsed: the subfolder's, if there is one."""
    if subfolder is None:
        return path, line
    return subfolder, Wording(_inert(as_label(f"{name_of(subfolder)}/")))
