"""Bringing the entries of an existing section up to date, and keeping all that someone curated."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Set as AbstractSet
from itertools import pairwise
from typing import NamedTuple

from learnsite.systems.atl import entry_text
from learnsite.systems.atl.section_form import ARROW, Form, entry_lines, heading, summary_line
from learnsite.systems.atl.section_items import Item, end_of_prose, is_separator, items_in
from learnsite.text.index_links import encode_target, links_on
from learnsite.text.outline import Outline, Section

_SORTS_LAST = "\uffff"  # in place of a link, for the prose that follows the last entry


class _Run(NamedTuple):
    """An entry, with what stands between it and the one before."""

    link: str
    gap: list[str]
    lines: list[str]  # a removed entry may have none left


def revise(
    outline: Outline,
    section: Section,
    form: Form,
    summaries: dict[str, str],
    gone: AbstractSet[str] | None,
) -> str:
    """Return the whole text, with this section revised.

    Without `gone` it is for display: an entry whose member is not shown goes whole, prose and all.
    """
    items = items_in(outline, section, form)
    members = _members_of(items, summaries)
    added = {link: summaries[link] for link in sorted(summaries.keys() - members.values())}
    removed = [item for item in items if item not in members]
    renamed: dict[Item, str] = {}
    if gone is not None:
        removed = [item for item in removed if item.link in gone]
        renamed = _renamed(outline, removed, added)
    removed_links = {item.link for item in removed}

    runs = []
    for item, gap in zip(items, _gaps(outline, items), strict=True):
        if item in renamed:
            lines = _relinked(outline, item, renamed[item])
        elif item.link in removed_links:
            lines = [] if gone is None else entry_text.without_summary(outline, item)
        else:
            summary = summaries[members[item]] if item in members else ""
            lines = entry_text.with_summary(outline, item, summary_line(summary))
        runs.append(_Run(renamed.get(item, item.link), gap, lines))

    arrow = next((item.arrow for item in reversed(items) if item.arrow is not None), ARROW)
    new = {
        link: entry_lines(link, summary, arrow)
        for link, summary in added.items()
        if link not in renamed.values()
    }
    is_sorted = all(before.link <= after.link for before, after in pairwise(items))
    if is_sorted:  # so a renamed entry moves to its new place
        new |= {run.link: run.lines for run in runs if run.link in added}
    return _with_runs(outline, section, items, _arranged(runs, new, is_sorted))


def _members_of(items: list[Item], summaries: dict[str, str]) -> dict[Item, str]:
    """Return the member of each entry that has one. A link may differ in letter case."""
    by_folded = {link.casefold(): link for link in summaries}
    members = {}
    for item in items:
        if item.link in summaries:
            members[item] = item.link
        elif item.link.casefold() in by_folded:
            members[item] = by_folded[item.link.casefold()]
    return members


def _gaps(outline: Outline, items: list[Item]) -> list[list[str]]:
    """Return the lines that stand before each entry. The first has none."""
    if not items:
        return []
    between = [outline.lines[before.end : after.start] for before, after in pairwise(items)]
    return [[], *between]


def _renamed(outline: Outline, removed: list[Item], added: dict[str, str]) -> dict[Item, str]:
    """Return the new link of each entry whose member has only moved, as its summary shows."""
    if len(removed) == 1 and list(added.values()) == [""]:
        # With no summary, the entry's text is the only copy.
        return dict(zip(removed, added, strict=True))
    free = {link: summary for link, summary in added.items() if summary}
    found = {}
    for item in removed:
        for link, summary in free.items():
            if entry_text.holds(outline, item, summary_line(summary)):
                found[item] = link
                del free[link]
                break
    return found


def _relinked(outline: Outline, item: Item, new_link: str) -> list[str]:
    """Return an entry's lines for its member's new name. A heading of someone's own stays."""
    target = encode_target(new_link)
    lines = []
    for line in outline.lines[item.start : item.end]:
        for link in reversed(links_on(line)):
            if link.path == item.link:
                line = f"{line[: link.start]}[{link.label}]({target}){line[link.end :]}"
        lines.append(line)
    if lines[0] == heading(item.link):
        lines[0] = heading(new_link)
    return lines


def _arranged(runs: list[_Run], new: dict[str, list[str]], is_sorted: bool) -> list[_Run]:
    """Return the runs with the new entries in their sorted places, or else at the end."""
    gaps = (run.gap for run in reversed(runs))
    separator = next((gap for gap in gaps if gap and is_separator(gap)), [""])
    runs = _without_empty([run._replace(lines=[]) if run.link in new else run for run in runs])
    for link in sorted(new):
        at = bisect_left(runs, link, key=lambda run: run.link) if is_sorted else len(runs)
        if at == 0 and runs and not runs[0].gap:
            runs[0] = runs[0]._replace(gap=separator)
        runs.insert(at, _Run(link, separator if at else [], new[link]))
    return runs


def _without_empty(runs: list[_Run]) -> list[_Run]:
    """Drop emptied entries with their separators, but never prose or a heading between them."""
    kept: list[_Run] = []
    prose: list[str] = []  # what stood before the entries that were just dropped
    for run in runs:
        if run.lines:
            needs_no_separator = bool(prose) or not kept
            gap = [] if needs_no_separator and is_separator(run.gap) else run.gap
            kept.append(run._replace(gap=prose + gap))
            prose = []
        elif not is_separator(run.gap):
            prose += run.gap
    while prose and not prose[-1].strip():
        prose.pop()
    if prose:
        kept.append(_Run(_SORTS_LAST, prose, []))
    return kept


def _with_runs(outline: Outline, section: Section, items: list[Item], runs: list[_Run]) -> str:
    """Return the whole text, with these runs in place of the old entries."""
    body = [line for run in runs for line in run.gap + run.lines]
    if items:
        start = items[0].start
        if not body and not outline.lines[start - 1].strip():
            start -= 1
        return outline.replaced(start, items[-1].end, body)
    at = end_of_prose(outline, section)
    if body:
        body.insert(0, "")
        if at < len(outline.lines) and outline.lines[at].strip():
            body.append("")
    return outline.replaced(at, at, body)
