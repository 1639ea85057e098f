"""Reading the phases that a GSD roadmap lists."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.source.note import Note
from learnsite.systems.layouts.readers import checkboxes
from learnsite.systems.layouts.readers.features import Listing
from learnsite.text import dates
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.markdown.parser import plain

NUMBER = r"\d+[a-z]?(?:\.\d+)*"  # `02.1` is a phase that was inserted after `02`

_PHASE = re.compile(rf"\W*phase\s+(?P<number>{NUMBER})\s*[:：—–-]\s*(?P<rest>.+)", re.IGNORECASE)
# What may follow a title: a count of plans, a description or a mark.
_AFTER_TITLE = re.compile(r"\s+(\(\d+/\d+|\(inserted|\(complete|[-–—]{1,2}\s|[✓✅]).*", re.I)
_BOLD = re.compile(r"\*\*(.+?)\*\*")
_COMPLETED = re.compile(r"\b(?:completed?|shipped)\W+(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_NAMED_PHASES = re.compile(rf"\bphases?\s+({NUMBER}(?:(?:\s*[,&+]\s*|,? and ){NUMBER})*)", re.I)
_REMARK = re.compile(r"\([^()]*\)")
_NOTHING = re.compile(r"\W*(nothing|none)\b", re.IGNORECASE)
# A phase's section runs on to the next heading, but the milestone around it ends sooner.
_END_OF_MILESTONE = re.compile(r"\s*(</?details>|-{3,}\s*$)", re.IGNORECASE)


class Listed(NamedTuple):
    """What a roadmap says of one phase."""

    title: str
    listing: Listing
    is_ticked: bool = False
    completed: str | None = None
    depends_on: tuple[str, ...] = ()  # the numbers of other phases


def plain_number(typed: str) -> str:
    """Return a phase's number without padding: a folder has `02.1`, and the roadmap has `2.1`."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", typed.lower())


@cached
def phases(roadmap: Note) -> dict[str, Listed]:
    """Map each phase's number to what its checkbox and its section say. It may lack either."""
    outline = Outline(roadmap.text)
    found = {}
    for box in checkboxes.of_text(roadmap.text):
        text = box.text.partition("\n")[0]
        bold = _BOLD.match(text)
        if phase := _PHASE.fullmatch(plain(bold[1] if bold else text)) or _PHASE.match(plain(text)):
            completed = _COMPLETED.search(box.text) if box.is_ticked else None
            day = dates.leading_day(completed[1]) if completed else None
            listing = Listing(roadmap.path, box.line + 1)
            found[plain_number(phase["number"])] = Listed(
                _title(phase), listing, box.is_ticked, day
            )
    for section in outline.sections:
        if phase := _PHASE.fullmatch(plain(section.title)):
            number = plain_number(phase["number"])
            body = in_dialect_of(roadmap.body, _body(outline, section))
            listing = Listing(roadmap.path, section.body, body)
            found[number] = found.get(number, Listed("", listing))._replace(
                title=_title(phase), listing=listing, depends_on=_depends_on(body)
            )
    return found


def _title(phase: re.Match[str]) -> str:
    return _AFTER_TITLE.sub("", phase["rest"])


def _body(outline: Outline, section: Section) -> str:
    lines = outline.prose(section.body, section.end)
    end = next((number for number, line in lines if _END_OF_MILESTONE.match(line)), section.end)
    return outline.text(section.body, end)


def _depends_on(body: str) -> tuple[str, ...]:
    """Return the phases that a `Depends on` line names, outside its remarks in brackets."""
    typed = next((line.value for line in parse(body).header if line.key == "depends_on"), "")
    if _NOTHING.match(typed):
        return ()
    named = " ".join(_NAMED_PHASES.findall(_REMARK.sub("", typed)))
    return tuple(map(plain_number, re.findall(NUMBER, named, re.IGNORECASE)))
