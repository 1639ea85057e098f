"""The text of one entry in a section of members: its derived summary, and what someone has written beside it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from learnsite.systems.atl.links import LINK
from learnsite.text import wrapping
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

_ALIKE = 0.5  # the share of its words that an edited summary has in common with the old one


@dataclass(frozen=True)
class Item:
    """An entry's lines. One in any other form than the specified has no `arrow`, and its text is not derived."""

    link: str
    start: int
    text: int  # where its summary starts
    end: int
    arrow: str | None


def holds(outline: Outline, item: Item, summary: str) -> bool:
    """Return whether the entry says just this somewhere, however it is wrapped."""
    if item.arrow is None:
        return summary in one_line(outline.text(item.text, item.end))
    runs = _statements(outline, item)
    spans = ((first.start, last.stop) for index, first in enumerate(runs) for last in runs[index:])
    return any(wrapping.same_words(outline.text(*span), summary) for span in spans)


def with_summary(outline: Outline, item: Item, summary: str) -> list[str]:
    """Return the entry's lines with this summary in place of the old one."""
    lines = outline.lines
    if item.arrow is None or not summary or holds(outline, item, summary):
        return lines[item.start : item.end]
    runs = _statements(outline, item)

    def likeness(run: range) -> float:
        return SequenceMatcher(
            None, outline.text(run.start, run.stop).split(), summary.split()
        ).ratio()

    old = max(runs, key=likeness, default=None)
    if old is None or (
        len(runs) > 1 and likeness(old) < _ALIKE
    ):  # any of them may be someone's own
        old = range(item.text, item.text)
    new = summary + wrapping.comments_in(outline.text(old.start, old.stop))
    return [*lines[item.start : old.start], new, *lines[old.stop : item.end]]


def without_summary(outline: Outline, item: Item) -> list[str]:
    """Return what stays of an entry whose member is gone: the prose that no source held, under its heading."""
    lines, runs = outline.lines, _statements(outline, item)
    if item.text == item.start:  # a list item, which is all summary
        return []
    if re.search(
        r"\w", re.sub(LINK, "", lines[item.end - 1])
    ):  # the summary ends on the pointer's own line
        derived = wrapping.statements(lines, range(item.text, item.end))[-1]
    else:
        derived = runs[0] if len(runs) == 1 else range(0)  # of several, any may be someone's own
    prose = "\n".join(
        lines[number] for number in range(item.text, item.end - 1) if number not in derived
    )
    return [*lines[item.start : item.text], *prose.strip("\n").split("\n")] if prose.strip() else []


def _statements(outline: Outline, item: Item) -> list[range]:
    """Return the runs of lines that may be the summary."""
    numbers = (number for number, _ in outline.prose(item.text, item.end - 1))
    runs = wrapping.statements(outline.lines, numbers)
    return [run for run in runs if not outline.lines[run.start].lstrip().startswith("<!--")]
