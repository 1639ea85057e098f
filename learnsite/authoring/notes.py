"""The entries that a change starts from or leads to, and finding one of them by name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from learnsite import progress
from learnsite.catalog import addresses, reading, superseded
from learnsite.edits.draft import Draft
from learnsite.errors import FieldError, LearnsiteError
from learnsite.model.entry import Entry
from learnsite.source.overlay import Overlay
from learnsite.source.tree import Tree
from learnsite.systems.table import PRIVACY
from learnsite.text.markdown.mentions import normalise_id
from learnsite.text.search_terms import exact_form

_PLACE = re.compile(r"(?P<path>.+?)(:(?P<line>\d{1,9}))?", re.DOTALL)
_MAX_LISTED = 8


def entries_of(draft: Draft) -> list[Entry]:
    """Return the entries as they would be once a draft is written, with their final ids."""
    source = draft.tree.source
    drafted = Overlay(source, draft.changed) if draft.changed else source
    tree = Tree(drafted, draft.tree.options, masked=True, declared=PRIVACY)
    try:
        read = reading.read(tree)
    finally:
        progress.end()
    errors = [problem for problem in tree.problems if problem.severity == "error"]
    if spoiled := [problem for problem in errors if problem.path in draft.changed]:
        raise LearnsiteError(str(spoiled[0]))
    draft.tree.problems += errors
    placed = addresses.assign(read.entries).items()
    entries = [replace(entry, **address._asdict()) for entry, address in placed]
    return superseded.apply(replace(read, entries=entries), tree)


def named(field: str, typed: str, entries: Sequence[Entry], draft: Draft) -> Entry:
    """Return the one entry that an id, a `path`, a `path:line` or a title names, or raise."""
    name = typed.strip()
    found = next(filter(None, _matches(name, entries, draft)), []) if name else []
    found = [entry for entry in found if entry.layer == "current"] or found
    if not found:
        remedy = "Give an id, a path:line or a title, as `search` and `recall` print them."
        if errors := [one for one in draft.tree.problems if one.severity == "error"]:
            remedy = f"It may be in a file that cannot be read: {errors[0]}"
        raise FieldError(field, f"no note is called {name!r}. {remedy}")
    if len(found) > 1:
        ids = ", ".join(entry.id for entry in found[:_MAX_LISTED])
        raise FieldError(field, f"{name!r} names {len(found)} entries. Give one, such as {ids}")
    return found[0]


def _matches(name: str, entries: Sequence[Entry], draft: Draft) -> Iterator[list[Entry]]:
    """Yield the entries that match a name in each way, the most exact first."""
    yield [entry for entry in entries if entry.id == name]
    yield _at(name, entries, draft)
    yield [entry for entry in entries if normalise_id(entry.shown_id) == normalise_id(name)]
    wanted = exact_form(name) or name
    yield [entry for entry in entries if exact_form(entry.title) == wanted]


def _at(name: str, entries: Sequence[Entry], draft: Draft) -> list[Entry]:
    """Return the entries in the file `path`, or the entry that `path:line` lies in."""
    place = _PLACE.fullmatch(name.replace("\\", "/"))
    assert place
    source = draft.tree.source
    path = posixpath.normpath(place["path"].removeprefix(f"{source.root.as_posix()}/"))
    in_file = [entry for entry in entries if path in (entry.source, source.real(entry.source))]
    if not place["line"]:
        return in_file
    line = int(place["line"])
    above = [entry for entry in in_file if entry.line <= line]
    if not above:
        return []
    entry = max(above, key=lambda entry: entry.line)
    last = entry.line if entry.is_on_one_line else entry.body_line + entry.body.count("\n")
    return [entry] if line <= max(last, entry.line) else []
