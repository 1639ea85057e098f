"""Reading a BMAD story's own file: its title, status, tasks and change log."""

from __future__ import annotations

import re

from learnsite.cache import cached
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.layouts.bmad import gates, story_names
from learnsite.systems.layouts.readers import checkboxes, features
from learnsite.systems.layouts.readers.features import About, Feature, Notes
from learnsite.systems.notes import status
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ENDS_THE_WORK = re.compile(r"\b(done|completed?|implement(ed|ation)|review)\b", re.IGNORECASE)
_IN_PROGRESS = ("inprogress", "in-progress")  # as versions 4 and 6 spell it
_AFTER_FIRST_WORDS = re.compile(r"\s*[/&:]| and ")  # as in `Tasks / Subtasks`


def about(tree: Tree, story: Feature, notes: Notes) -> About:
    """Add what a story's file and its gate say."""
    found = _with_file(story.about, notes.main) if notes.main else story.about
    gate = notes.documents.get(gates.TAB)
    verdict = gates.verdict(gate) if gate else ""
    return found._replace(
        status=features.IN_PROGRESS if found.status in _IN_PROGRESS else found.status,
        facts=(("QA gate", verdict),) if verdict else (),
    )


@cached
def _with_file(found: About, story: Note) -> About:
    document = parse(story.body)
    heading = story_names.of_heading(document.title)
    in_header = (line.value for line in document.header if line.key == "status")
    # A story's own status lags the one in the sprint file.
    stated = found.status or status.of_header_line(
        story.fields.text("status") or next(in_header, "")
    )
    outline = Outline(story.text)
    return found._replace(
        status=stated,
        closed=_closed(_section(outline, "change log")) if stated == features.DONE else None,
        title=heading.rest or found.title,
        summary=parse(_section(outline, "story") or _section(outline, "user story")).summary,
        own_id=f"Story {heading.number}" if heading.number else found.own_id,
        progress=checkboxes.progress(checkboxes.of_text(_section(outline, "tasks"))),
    )


def _section(outline: Outline, title: str) -> str:
    """Return the text of the first section that has this title, at any level."""
    for section in outline.sections:
        if _AFTER_FIRST_WORDS.split(section.title.lower())[0] == title:
            return outline.text(section.body, section.end)
    return ""


def _closed(change_log: str) -> str | None:
    """Return the last day on which a change log records implementing or reviewing the story."""
    rows = filter(_ENDS_THE_WORK.search, change_log.split("\n"))
    days = (dates.leading_day(day[0]) for day in map(_DAY.search, rows) if day)
    return max(filter(None, days), default=None)
