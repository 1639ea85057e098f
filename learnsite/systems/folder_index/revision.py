"""Bringing an index's lines up to date, and keeping their order and all that stands among them."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from collections.abc import Mapping
from collections.abc import Set as AbstractSet

from learnsite.source.paths import is_markdown
from learnsite.systems.folder_index.contents import Contents, Line
from learnsite.text import wrapping
from learnsite.text.index_items import DASH, Item, derived_lines, items_in, typed_text
from learnsite.text.index_links import encode_target, links_on
from learnsite.text.outline import Outline

_REMARK = re.compile(r" \*\*[^*]+\*\*$")  # in bold, after a summary


def exact(wanted: Mapping[str, Line], start: str) -> list[str]:
    """Return the lines of an index with nothing to keep. Its links lead from the folder `start`."""
    return [_text(path, wanted[path], start) for path in sorted(wanted, key=str.casefold)]


def listed(outline: Outline, inside: range, start: str, folder: str) -> dict[str, list[Item]]:
    """Return the items that lead into the folder, by their paths from the root."""
    found: dict[str, list[Item]] = {}
    for item in items_in(outline, inside):
        path = _from_root(item.path, start)
        if path.startswith(f"{folder}/"):
            found.setdefault(path, []).append(item)
    return found


def revised(
    outline: Outline, inside: range, start: str, contents: Contents, gone: AbstractSet[str]
) -> list[str]:
    """Return the lines between the markers."""
    old = listed(outline, inside, start, contents.folder)
    lines = {number: [outline.lines[number]] for number in inside}
    for path, items in old.items():
        for item in items:
            if not _is_derived(outline.lines[item.start], item):
                continue
            if path in contents.wanted:
                lines |= _updated(outline.lines, item, contents.wanted[path])
            elif path in gone or path in contents.left_out:
                lines |= _removed(outline.lines, item)

    kept = (line for texts in lines.values() for line in texts)
    named = {_from_root(link.path, start) for line in kept for link in links_on(line)}
    new = {path: line for path, line in contents.wanted.items() if path not in named}
    rows = sorted((item.start, path, item) for path, items in old.items() for item in items)
    added = _new_lines(outline, inside, start, new, [(path, item) for _, path, item in rows])
    numbers = range(inside.start, inside.stop + 1)
    return [line for at in numbers for line in (*added.get(at, ()), *lines.get(at, ()))]


def _is_derived(line: str, item: Item) -> bool:
    """Return whether a line has the form that sync writes. Any other is someone's own sentence."""
    first = item.first
    if not is_markdown(item.path):  # a subfolder's, after which a person may say what they like
        return not first.text
    if "#" in first.head.rpartition("](")[2]:  # it leads to one section
        return False
    if item.is_row or not first.text:
        return True
    leads_on = any(":/" not in link.path for link in links_on(first.text))
    has_dash = f"{first.head}{first.dash}" in line or first.text.startswith("<!--")
    return has_dash and not leads_on


def _removed(lines: list[str], item: Item) -> dict[int, list[str]]:
    """Return what is left of an item's lines: the comments that someone put in them."""
    derived = derived_lines(lines, item, "")
    comments = wrapping.comments_in(typed_text(lines, item, derived.stop)).strip()
    return {number: [] for number in derived} | {item.start: [comments] if comments else []}


def _updated(lines: list[str], item: Item, line: Line) -> dict[int, list[str]]:
    """Return what takes the place of an item's lines. We cannot know a table's columns."""
    first = item.first
    if item.is_row or line.is_folder:
        return {}
    (link, *_) = links_on(first.head)
    head = first.head
    if not wrapping.same_words(link.label, line.label):
        head = f"{head[: link.start]}[{line.label}{head[link.start + 1 + len(link.label) :]}"
    derived = derived_lines(lines, item, line.summary)
    typed = typed_text(lines, item, derived.stop)
    found = None if wrapping.same_words(typed, line.summary) else _REMARK.search(typed)
    remark = found[0] if found and not line.summary.endswith("**") else ""
    if not line.summary or wrapping.same_words(typed.replace(remark, ""), line.summary):
        return {item.start: [lines[item.start].replace(first.head, head, 1)]}
    text = f"{first.bullet}{head}{first.dash}{line.summary}{remark}{wrapping.comments_in(typed)}"
    return {number: [] for number in derived} | {item.start: [text]}


def _new_lines(
    outline: Outline,
    inside: range,
    start: str,
    new: Mapping[str, Line],
    old: list[tuple[str, Item]],
) -> dict[int, list[str]]:
    """Return the lines for new notes, by the number of the old line that they go before."""
    if not new:
        return {}
    if not old or old[-1][1].is_row:
        filled = [number for number in inside if outline.lines[number].strip()]
        return (
            {filled[-1] + 1: ["", *exact(new, start)]}
            if filled
            else {inside.stop: exact(new, start)}
        )
    last = old[-1][1]
    keys = [path.casefold() for path, _ in old]
    is_sorted = keys == sorted(keys) and not any(item.is_row for _, item in old)
    places = [item.start for _, item in old] + [last.end]
    added: dict[int, list[str]] = {}
    for path in sorted(new, key=str.casefold):
        place = places[bisect_right(keys, path.casefold())] if is_sorted else last.end
        text = _text(path, new[path], start, last.first.bullet, last.first.dash)
        added.setdefault(place, []).append(text)
    return added


def _text(path: str, line: Line, start: str, bullet: str = "- ", dash: str = DASH) -> str:
    target = encode_target(posixpath.relpath(f"/{path}", f"/{start}")).replace(":", "%3A")
    link = f"{bullet}[{line.label}]({target}{'/' if line.is_folder else ''})"
    return f"{link}{dash}{line.summary}" if line.summary else link


def _from_root(target: str, start: str) -> str:
    return posixpath.normpath(posixpath.join(start, target)).lstrip("/")
