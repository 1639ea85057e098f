"""The vault's log: each dated heading is a journal entry."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model import Entry
from learnsite.repo.tree import Note, Tree
from learnsite.systems.notes import note_entry
from learnsite.systems.vault.layout import NAME, Vault
from learnsite.text import dates
from learnsite.text.document import parse
from learnsite.text.outline import Outline, without_obsidian_comments
from learnsite.text.parser import plain
from learnsite.text.words import short_slug

_DATE_AND_TIME = re.compile(r"\[?\d{4}\D\d\d?\D\d\d?日?(?:[T\s]+\d\d?:\d\d(?::\d\d)?Z?)?\]?[\s|:—–·-]*")


def read(tree: Tree, vault: Vault) -> Iterator[Entry]:
    for role in ("log", "log_archive"):
        if note := tree.claim(tree.find("", vault[role])):
            entries = list(_entries(note))
            if entries:
                tree.indexes[note.path] = "journal"
            yield from entries or [note_entry(tree, note, NAME, "journal", note.stem)]


def _entries(note: Note) -> Iterator[Entry]:
    outline = Outline(without_obsidian_comments(note.text))
    dated = [(s, day) for s in outline.sections if (day := dates.leading_day(plain(s.title).lstrip("[")))]
    ends = [section.start for section, _ in dated[1:]] + [len(outline.lines)]
    for (section, day), end in zip(dated, ends, strict=False):
        heading, body = plain(section.title, code_mark="`"), outline.text(section.body, end)
        # By month, so that an entry keeps its address when the log is rotated.
        yield Entry(
            *(NAME, "journal", f"log/{day[:7]}", _DATE_AND_TIME.sub("", heading, count=1) or day, note.path),
            line=section.start + 1,
            anchor=short_slug(heading),
            type="log",
            summary=parse(body).summary,
            date=day,
            body=body,
            body_line=section.body + 1,
            group=f"Log, {day[:7]}",
        )
