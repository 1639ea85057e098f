"""Bringing an existing knowledge map up to date, and keeping all that someone curated."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Set as AbstractSet
from itertools import pairwise

from learnsite.cache import cached
from learnsite.systems.atl.map_form import file_name, is_topics_heading, item_line
from learnsite.systems.atl.map_items import Map
from learnsite.text import wrapping
from learnsite.text.index_items import derived_lines, typed_text
from learnsite.text.index_links import links_on
from learnsite.text.prose import is_placeholder

_LISTED_WITHOUT_LINK = re.compile(r"\s*[-*+]\s+`(?:\./)?(?P<path>(?:\.atl|\.claude)/wiki/[^`]+)`")


def revise(old: Map, summaries: dict[str, str], gone: AbstractSet[str]) -> list[str]:
    """Return the lines between the markers. `gone` holds the paths of deleted pages."""
    kept = _kept_lines(old, summaries, gone)
    listed = _listed_pages(list(kept.values()))
    new = [path for path in summaries if path.casefold() not in listed]
    new.sort(key=old.order or file_name)
    if not old.items:
        new_lines = [item_line(path, summaries[path]) for path in new]
        return _with_first_items(list(kept.values()), new_lines)
    inserted = _new_lines(old, {path: summaries[path] for path in new})
    lines = []
    for number in old.inside:
        lines += inserted.get(number, [])
        if number in kept:
            lines.append(kept[number])
    return lines + inserted.get(old.inside.stop, [])


def _kept_lines(old: Map, summaries: dict[str, str], gone: AbstractSet[str]) -> dict[int, str]:
    """Return the lines that stay, by their old numbers, with their summaries up to date."""
    lines = old.outline.lines
    kept = {number: lines[number] for number in old.inside}
    is_curated = old.is_curated
    for item in old.items:
        summary = summaries.get(item.path, "")
        is_gone = item.path in gone
        is_exact = item.first.text == summary and item.end == item.start + 1  # as most are
        if not is_gone and (is_curated or is_exact or not summary):
            continue
        derived = derived_lines(lines, item, summary)
        typed = typed_text(lines, item, derived.stop)
        if is_gone:
            for number in derived:
                kept.pop(number, None)
        elif not wrapping.same_words(typed, summary):
            for number in derived[1:]:
                kept.pop(number, None)
            first = item.first
            comments = wrapping.comments_in(typed)
            kept[item.start] = f"{first.bullet}{first.head}{first.dash}{summary}{comments}"
    return kept


def _listed_pages(lines: list[str]) -> set[str]:
    """Return the case-folded path of each page that these lines name, in whatever form."""
    listed = set()
    for above, line in pairwise(["", *lines]):
        listed.update(_pages_on(line))
        label, closing, _ = line.partition("](")
        if closing and "[" not in label:  # a link that is wrapped inside its label
            listed.update(_pages_on(f"{above} {line}"))
    return listed


@cached  # when one page changes, all other lines of the map stay the same
def _pages_on(line: str) -> list[str]:
    paths = [link.path.lstrip("/") for link in links_on(line)]
    if named := _LISTED_WITHOUT_LINK.match(line):
        paths.append(named["path"])
    return [path.casefold() for path in paths]


def _new_lines(old: Map, new: dict[str, str]) -> dict[int, list[str]]:
    """Return the lines for new pages, by the number of the old line that they go before."""
    if not new:
        return {}
    last = old.items[-1]
    if last.is_row:  # we cannot know what its columns are for, so new pages are listed below it
        below = range(last.end, old.inside.stop)
        blank = (number for number in below if not old.outline.lines[number].strip())
        listed = [item_line(path, summary) for path, summary in new.items()]
        return {next(blank, below.stop): ["", *listed]}
    order = old.order or file_name
    sorted_items = []
    if old.order and not old.is_grouped:
        sorted_items = [item for item in old.items if not item.is_row]
    keys = [order(item.path) for item in sorted_items]
    places = [item.start for item in sorted_items] + [last.end]
    inserted: dict[int, list[str]] = {}
    for path, summary in new.items():
        place = places[bisect_right(keys, order(path))]
        line = item_line(path, summary, last.first.bullet, last.first.dash)
        inserted.setdefault(place, []).append(line)
    return inserted


def _with_first_items(lines: list[str], items: list[str]) -> list[str]:
    """Return a map that listed no page, with these under `Wiki topics` or after its last text."""
    if not items:
        return lines
    for index, line in enumerate(lines):
        if is_topics_heading(line):
            rest = lines[index + 1 :]
            if rest and is_placeholder(rest[0]):
                rest = rest[1:]
            if rest and rest[0].strip():
                rest = ["", *rest]
            return lines[: index + 1] + items + rest
    end = max(index for index, line in enumerate(lines) if line.strip()) + 1
    return [*lines[:end], "", *items, *lines[end:]]
