"""The text of one entry in a section of members: its summary, and what someone wrote beside it."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from learnsite.systems.atl.section_items import Item
from learnsite.text import wrapping
from learnsite.text.index_links import without_links
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

_MIN_SIMILARITY = 0.5  # the share of its words that an edited summary has in common with the old


def holds(outline: Outline, item: Item, summary: str) -> bool:
    """Return whether the entry says just this somewhere, however it is wrapped."""
    if item.arrow is None:
        return summary in one_line(outline.text(item.text, item.end))
    runs = _statements(outline, item)
    return any(
        wrapping.same_words(outline.text(first.start, last.stop), summary)
        for index, first in enumerate(runs)
        for last in runs[index:]
    )


def with_summary(outline: Outline, item: Item, summary: str) -> list[str]:
    """Return the entry's lines with this summary in place of the old one."""
    lines = outline.lines
    if item.arrow is None or not summary or holds(outline, item, summary):
        return lines[item.start : item.end]
    old = _old_summary(outline, item, summary)
    new = summary + wrapping.comments_in(outline.text(old.start, old.stop))
    return [*lines[item.start : old.start], new, *lines[old.stop : item.end]]


def without_summary(outline: Outline, item: Item) -> list[str]:
    """Return what stays when a member is gone: the prose that no source held, under its heading."""
    if item.text == item.start:  # a list item, which is all summary
        return []
    derived = _derived_lines(outline, item)
    numbers = (number for number in range(item.text, item.end - 1) if number not in derived)
    prose = "\n".join(outline.lines[number] for number in numbers)
    if not prose.strip():
        return []
    return outline.lines[item.start : item.text] + prose.strip("\n").split("\n")


def _old_summary(outline: Outline, item: Item, summary: str) -> range:
    """Return the lines that a new summary replaces. In doubt, it goes first and replaces none."""

    def similarity(run: range) -> float:
        words = outline.text(run.start, run.stop).split()
        return SequenceMatcher(None, words, summary.split()).ratio()

    runs = _statements(outline, item)
    if len(runs) == 1:
        return runs[0]
    closest = max(runs, key=similarity, default=None)
    if closest is None or similarity(closest) < _MIN_SIMILARITY:  # any may be someone's own
        return range(item.text, item.text)
    return closest


def _derived_lines(outline: Outline, item: Item) -> range:
    """Return the lines that are surely the summary."""
    beside_pointer = without_links(outline.lines[item.end - 1])
    if re.search(r"\w", beside_pointer):  # the summary ends on the pointer's own line
        return wrapping.statements(outline.lines, range(item.text, item.end))[-1]
    runs = _statements(outline, item)
    return runs[0] if len(runs) == 1 else range(0)  # of several, any may be someone's own


def _statements(outline: Outline, item: Item) -> list[range]:
    """Return the runs of lines that may be the summary."""
    numbers = (number for number, _ in outline.prose(item.text, item.end - 1))
    runs = wrapping.statements(outline.lines, numbers)
    return [run for run in runs if not outline.lines[run.start].lstrip().startswith("<!--")]
