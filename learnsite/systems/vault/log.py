"""The vault's log: each dated heading is a journal entry."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.notes import note_entry
from learnsite.systems.vault.layout import NAME, Vault
from learnsite.systems.vault.pages import FIELDS
from learnsite.text import blocks, dates
from learnsite.text.document import parse
from learnsite.text.outline import Outline, Section, without_obsidian_comments
from learnsite.text.parser import plain
from learnsite.text.words import short_slug

_DATE_AND_TIME = re.compile(
    r"\[?\d{4}\D\d\d?\D\d\d?日?(?:[T\s]+\d\d?:\d\d(?::\d\d)?Z?)?\]?[\s|:—–·-]*"
)
_TAG = "[session-learn]"
_WRITTEN = re.compile(r"- \w+: \[\[(?P<note>[^\[\]|#]+)\]\]")
_IN_WIKI = "log.md"  # as an LLM wiki keeps it


def read(tree: Tree, vault: Vault) -> Iterator[Entry]:
    for role in ("log", "log_archive"):
        if note := tree.claim(tree.find("", vault[role])):
            entries = list(_entries(note))
            if entries:
                tree.indexes[note.path] = "journal"
            yield from entries or [note_entry(tree, note, NAME, "journal", note.stem, FIELDS)]


def _entries(note: Note) -> Iterator[Entry]:
    outline = Outline(without_obsidian_comments(note.text))
    dated = _dated(outline)
    ends = [section.start for section, _ in dated[1:]] + [len(outline.lines)]
    for (section, day), end in zip(dated, ends, strict=False):
        heading, body = plain(section.title, code_mark="`"), outline.text(section.body, end)
        # By month, so that an entry keeps its address when the log is rotated.
        yield Entry(
            *(
                NAME,
                "journal",
                f"log/{day[:7]}",
                _DATE_AND_TIME.sub("", heading, count=1) or day,
                note.path,
            ),
            line=section.start + 1,
            anchor=short_slug(heading),
            type="log",
            summary=parse(body).summary,
            date=day,
            body=body,
            body_line=section.body + 1,
            group=f"Log, {day[:7]}",
        )


def _dated(outline: Outline) -> list[tuple[Section, str]]:
    return [
        (s, day) for s in outline.sections if (day := dates.leading_day(plain(s.title).lstrip("[")))
    ]


def path_to_write(tree: Tree, vault: Vault) -> str:
    """Return the log that the vault has, so that it never gets a second one."""
    return tree.find("", vault["log"], f"{vault['wiki']}/{_IN_WIKI}") or vault["log"]


def with_entry(text: str, today: str, title: str, items: list[str]) -> str:
    """Return the log with an entry at whichever end its newest are, dated in the way that they are."""
    outline = Outline(text)
    dated = _dated(outline)
    is_bracketed = bool(dated) and dated[0][0].title.startswith("[")
    heading = f"## [{today}] {_TAG} | {title}" if is_bracketed else f"## {today} - {_TAG} {title}"
    is_newest_first = bool(dated) and dated[0][1] > dated[-1][1]
    return blocks.insert(
        outline, [heading, "", *items], dated[0][0].start if is_newest_first else None
    )


def private_lines(tree: Tree, path: str, text: str) -> Iterator[range]:
    """Yield each line that logs a write to an unpublished note; or its whole entry, if that logs nothing else."""
    if _TAG not in text:
        return
    outline = Outline(text)
    for section in (section for section in outline.sections if _TAG in section.title):
        lines = (
            (number, _WRITTEN.match(line))
            for number, line in outline.prose(section.body, section.end)
        )
        written = {number: f"{found['note']}.md" for number, found in lines if found}
        private = [
            number
            for number, note in written.items()
            if tree.policy.why_was_withheld(tree.find("", note) or note)
        ]
        if private and len(private) == len(written):
            yield range(section.start, section.end)
        yield from (outline.entry_at(number) for number in private)
