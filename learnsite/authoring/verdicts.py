"""`note confirm` and `note retire`: saying that a note still holds, or that it no longer does."""

from __future__ import annotations

import hashlib
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from learnsite.authoring import notes, stamping
from learnsite.authoring.lesson import checked_line, today
from learnsite.authoring.outcome import Outcome, describe, recorded
from learnsite.catalog.claims.authorship import Authorship
from learnsite.edits.draft import Draft
from learnsite.errors import FieldError, LearnsiteError
from learnsite.model.entry import Entry
from learnsite.source.config.options import Options
from learnsite.systems import rota, wiki_index
from learnsite.systems.rota.commands import KnowledgeCommands
from learnsite.text import stamps
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, folders_above
from learnsite.text.strings import as_label

_TAG_LENGTH = 4
_LINK = re.compile(r"\]\]|\]\([^()]*\)")


def confirm(options: Options, working: Path, name: str, *, write: bool) -> Outcome:
    """Record that an entry was checked today, and still holds."""

    def change(draft: Draft) -> Outcome:
        entry = notes.named("id", name, notes.entries_of(draft), draft)
        if entry.layer == "history":
            raise FieldError("id", f"{entry.id} is history, so there is nothing to confirm.")
        if not _is_freshly_checked(draft, entry):
            stamp = stamps.checked(today(), _next_tag(entry))
            (stamping.renew_check if entry.checked else stamping.add)(draft, entry, stamp)
            entry = _read_back(draft, entry, lambda new: new.checked != entry.checked)
        return Outcome(entry, [f"Checked today: {describe(entry)}"])

    return recorded(options, working, change, write=write)


def _is_freshly_checked(draft: Draft, entry: Entry) -> bool:
    """Return whether an entry was checked today, and a new check could clear nothing more."""
    if entry.checked is None or entry.checked.day != today():
        return False
    source = draft.tree.source
    committed = Authorship(source).written(entry.source, entry.checked.line, entry.checked.tag)
    has_changes = bool(source.git.run("status", "--porcelain"))
    return committed is None or (committed.hash == source.git.head and not has_changes)


def _next_tag(entry: Entry) -> str:
    """Return a new check's tag. Two branches derive the same, so that their checks merge."""
    seed = f"{entry.id} {entry.checked.tag if entry.checked else ''}"
    return hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:_TAG_LENGTH]


def retire(
    options: Options, working: Path, name: str, reason: str, by: str | None, *, write: bool
) -> Outcome:
    """Make an entry history. `by` names the entry that replaces it."""
    reason = checked_line("reason", reason, options)
    reason += "." if reason[-1].isalnum() or reason[-1] in "`)" else ""

    def change(draft: Draft) -> Outcome:
        entries = notes.entries_of(draft)
        entry = notes.named("id", name, entries, draft)
        successor = None if by is None else notes.named("by", by, entries, draft)
        if successor is entry:
            raise FieldError("by", "a note cannot replace itself.")
        if entry.layer == "history":
            return Outcome(entry, [f"Already history: {describe(entry)}"])
        if successor and successor.retired:
            raise FieldError("by", f"{successor.id} is retired itself.")
        words = f"{reason} {_replaced_by(successor, entry)}" if successor else reason
        _mark_retired(draft, entry, words, working)
        entry = _read_back(draft, entry, lambda new: new.layer == "history")
        lines = [f"Retired: {describe(entry)}"]
        if entry.kind in ("instruction", "skill", "agent"):
            lines.append("An agent still loads this file, with the notice. Delete it to stop that.")
        return Outcome(entry, lines)

    return recorded(options, working, change, write=write)


def _replaced_by(successor: Entry, entry: Entry) -> str:
    path = posixpath.relpath(f"/{successor.source}", f"/{folder_of(entry.source)}")
    target = quote(path, errors="replace") + (f"#{successor.anchor}" if successor.anchor else "")
    return stamps.replaced_by(blocks.escape_line(as_label(successor.title), imports=True), target)


def _mark_retired(draft: Draft, entry: Entry, reason: str, working: Path) -> None:
    """Draft the retirement. rota is told in its own terms, so that it drops the entry too."""
    if entry.system == rota.NAME and entry.kind in ("decision", "knowledge"):
        editor = KnowledgeCommands(draft.tree.options, working, None).editor(draft)
        if entry.kind == "decision":
            editor.retire_decision(entry.line, reason)
            return
        editor.deprecate_at(entry.source, entry.line)
    stamping.add(draft, entry, stamps.retired(today(), reason))
    if entry.kind == "wiki":
        _mark_in_indexes(draft, entry.source)


def _mark_in_indexes(draft: Draft, page: str) -> None:
    """Mark a page as retired in its wiki's index, which would go on giving its summary as true."""
    pages = wiki_index.Pages([page])
    found = (draft.tree.find(one, *wiki_index.NAMES) for one in folders_above(page) if one)
    for index in filter(None, found):
        outline = Outline(draft.text(index))
        for item in wiki_index.listings(draft.text(index)):
            line = outline.lines[item.lines.start]
            if pages.named(item, index) and (link := _LINK.search(line)):
                marked = f"{line[: link.end()]} (retired){line[link.end() :]}"
                outline.lines[item.lines.start] = marked
        draft.set(index, "\n".join(outline.lines))


def _read_back(draft: Draft, entry: Entry, has_worked: Callable[[Entry], bool]) -> Entry:
    """Return an entry as a draft leaves it, or raise if the draft does not do its job."""
    for new in notes.entries_of(draft):
        if (new.source, new.line) == (entry.source, entry.line) and has_worked(new):
            return new
    raise LearnsiteError(f"{entry.source}:{entry.line} cannot be marked, so nothing was written.")
