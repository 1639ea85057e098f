"""Parsing the log file of a vault or an LLM wiki: each dated heading is a journal entry."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.text import dates
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import short_slug


class DatedSection(NamedTuple):
    section: Section
    day: str


@cached
def entries(note: Note, system: str) -> Sequence[Entry]:
    """Return an entry for each dated heading of a log."""
    outline = Outline(note.text)
    dated = dated_sections(outline)
    ends = [section.start for section, _ in dated[1:]]
    ends.append(len(outline.lines))
    return [
        _entry(
            system,
            note.path,
            section,
            day,
            in_dialect_of(note.body, outline.text(section.body, end)),
        )
        for (section, day), end in zip(dated, ends, strict=False)
    ]


def _entry(system: str, path: str, section: Section, day: str, body: str) -> Entry:
    heading = plain(section.title, code_mark="`")
    # A month's entries share one page, so an entry keeps its URL when the log is rotated.
    month = day.rpartition("-")[0]
    return Entry(
        system=system,
        kind="journal",
        key=f"log/{month}",
        title=dates.without_day(heading) or day,
        source=path,
        line=section.start + 1,
        anchor=short_slug(heading),
        type="log",
        summary=parse(body).summary,
        date=day,
        body=body,
        body_line=section.body + 1,
        group=f"Log, {month}",
    )


def dated_sections(outline: Outline) -> list[DatedSection]:
    """Return the sections whose heading starts with a date."""
    found = []
    for section in outline.sections:
        if day := dates.leading_day(plain(section.title).lstrip("[")):
            found.append(DatedSection(section, day))
    return found
