"""Bringing an index up to date. Only words that can be traced to a source are removed.

Everything else is a person's, and stays: preamble, order, headings, labels, remarks and comments.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from learnsite.systems.indexes import rewording, tracing
from learnsite.systems.indexes.form import Form, Sources
from learnsite.systems.indexes.items import GROUP_HEADING, Item, Shape, is_separator, items_in
from learnsite.text.editing.index_links import links_on
from learnsite.text.editing.prose import is_placeholder

_LEADS_INTO_A_LIST = re.compile(r".*:[*_\s]*")


@dataclass(eq=False)
class _Entry:
    """An item's lines, with those that stand between it and the one before."""

    gap: list[str]
    lines: list[str]  # none once it is removed
    name: str = ""
    is_usual: bool = False  # it has the form that sync writes


def revised(text: str, inside: range, form: Form, sources: Sources) -> str:
    """Return a file's text with the index on these lines up to date."""
    lines = text.split("\n")
    index = _Revision(text, inside, form, sources).lines()
    lines[inside.start : inside.stop] = index
    new, new_inside = "\n".join(lines), range(inside.start, inside.start + len(index))
    if form.is_curated(text, inside) and not form.is_curated(new, new_inside):
        return revised(new, new_inside, form, sources)  # it lost the line that was out of order
    return new


class _Revision:
    def __init__(self, text: str, inside: range, form: Form, sources: Sources) -> None:
        self._form = form
        self._sources = sources
        self._wanted = sources.wanted
        self._is_curated = form.is_curated(text, inside)
        self._items: dict[_Entry, Item] = {}

        lines = text.split("\n")
        spellings = {name.casefold(): name for name in self._wanted}
        done = inside.start
        for item in items_in(text, inside, form.members):
            if name := form.name_of(item):
                name = name if name in self._wanted else spellings.get(name.casefold(), name)
                gap, own = lines[done : item.lines.start], lines[item.lines.start : item.lines.stop]
                self._items[_Entry(gap, own, name, form.is_usual(item))] = item
                done = item.lines.stop
        self._end = _Entry(lines[done : inside.stop], [])  # whose gap follows the last entry

        self._usual = [entry for entry in self._items if entry.is_usual]
        names = [entry.name for entry in self._usual if entry.name in self._wanted]
        self._order = next((one for one in form.orders if names == sorted(names, key=one)), None)
        between = [line for entry in self._usual[1:] for line in entry.gap]
        self._is_one_list = len(self._usual) > 1 and not any(map(GROUP_HEADING.match, between))
        like = self._items[self._usual[-1]] if self._usual else None
        unlisted = self._unlisted(lines[inside.start : inside.stop])
        self._new = {name: form.entry(name, self._wanted[name], like) for name in unlisted}
        self._moved: dict[str, list[str]] = {}

    def lines(self) -> list[str]:
        """Return the index's new lines."""
        dropped = self._sources.dropped({one.name for one in self._items} - self._wanted.keys())
        for entry, item in self._items.items():
            if entry.name in self._wanted:
                self._refresh(entry, item)
            elif entry.name in dropped:
                self._rename_or_remove(entry, item)
        added = self._new | self._moved
        names = sorted(added, key=self._order or self._form.orders[0])
        separator = self._separator()
        new = [_Entry(separator, added[name], name) for name in names]
        if new and not self._usual:
            lines = _joined(new, _Entry([], []))[len(separator) :]
            return self._with_first_entries(_joined(list(self._items), self._end), lines)
        return _joined(list(self._arranged(new)), self._end)

    def _unlisted(self, lines: list[str]) -> list[str]:
        """Return the sources with no item. In a list, any link counts, even one in a comment."""
        listed = {entry.name for entry in self._items}
        missing = [name for name in self._wanted if name not in listed]
        if not missing or self._form.shape is not Shape.LINE:
            return missing
        # A formatter may have wrapped a link inside its label.
        wrapped = (f"{one} {rest}" for one, rest in pairwise(lines) if "](" in rest.split("[")[0])
        links = (link for line in (*lines, *wrapped) for link in links_on(line))
        linked = {(self._form.source_at(link.path) or "").casefold() for link in links}
        return [name for name in missing if name.casefold() not in linked]

    def _refresh(self, entry: _Entry, item: Item) -> None:
        """Give an entry its source's present wording. From a curated one, take only a leak."""
        wording = self._wanted[entry.name]
        if (item.label, item.text) == wording:  # as most are
            return
        keeps_its_text = self._is_curated or not wording.summary
        if keeps_its_text and not self._sources.may_leak(entry.name, item):
            wording = wording._replace(summary=wording.summary or item.text)  # the only copy
            if self._is_curated or (item.label, item.text) == wording:
                return
        earlier = self._sources.earlier(entry.name, item)
        insists = entry.is_usual and not self._is_curated
        new = rewording.reworded(item, wording, earlier, insists=insists)
        if new != item:
            entry.lines = new.typed()

    def _rename_or_remove(self, entry: _Entry, item: Item) -> None:
        earlier = self._sources.earlier(entry.name, item)
        name = self._new_name(item, {one.summary for one in earlier})
        if name is None:
            entry.lines = rewording.remains(item, entry.name, earlier)
            return
        del self._new[name]
        wording = self._wanted[name]
        wording = wording._replace(summary=wording.summary or item.text)
        earlier = [*earlier, *rewording.by_its_name(item, entry.name)]
        new = rewording.reworded(
            item, wording, earlier, insists=entry.is_usual and not self._is_curated
        )
        entry.lines = rewording.with_target(new, self._form.target_of(name)).typed()
        entry.name = name
        if self._order and entry.is_usual and self._is_one_list:  # so it moves to its place
            self._moved[name], entry.lines = entry.lines, []

    def _new_name(self, item: Item, summaries: set[str]) -> str | None:
        """Return the new source that is an item's own under another name, as its wording shows."""
        for name in self._new:
            summary = self._wanted[name].summary
            if summary and (summary in summaries or tracing.holds(item.text, summary)):
                return name
            if not (summary or any(summaries)) and len(self._new) == 1 and self._form.members:
                return name  # neither has a summary, so the item's text is the only copy
        namesakes = (name for name in self._new if self._wanted[name].label == item.label)
        return next(namesakes, None) if item.label else None

    def _separator(self) -> list[str]:
        """Return the lines that part two entries here."""
        for entry in reversed(list(self._items)[1:]):
            if all(map(is_separator, entry.gap)) and (entry.gap or not self._form.separator):
                return entry.gap
        return list(self._form.separator)

    def _arranged(self, new: list[_Entry]) -> Iterator[_Entry]:
        """Yield the old entries with the new ones: in their sorted places, or else at the end."""
        order = self._order
        staying = [one for one in self._usual if order and one.lines and one.name in self._wanted]
        keys = [order(entry.name) for entry in staying if order]
        following: dict[_Entry | None, list[_Entry]] = defaultdict(list)
        for entry in new:
            if order and staying:
                place = bisect_right(keys, order(entry.name))
                following[staying[place - 1] if place else None].append(entry)
            else:
                following[self._usual[-1]].append(entry)
        for entry in self._items:
            if following[None] and entry is staying[0]:
                first = following[None][0]
                first.gap, entry.gap = entry.gap, first.gap
                yield from following[None]
            yield entry
            yield from following[entry]

    def _with_first_entries(self, lines: list[str], new: list[str]) -> list[str]:
        """Return an index that had no usual entry, with these in the place of its placeholder.

        With none, they go under the line that introduces an empty list, or after the last text.
        """
        for at, line in enumerate(lines):
            if is_placeholder(line):
                return [*lines[:at], *new, *lines[at + 1 :]]
        ends = [at + 1 for at, line in enumerate(lines) if not is_separator(line)]
        at = ends[-1] if ends else 0
        gap = [""] if ends or self._form.separator else []
        for end in () if self._form.separator else ends:
            if _LEADS_INTO_A_LIST.fullmatch(lines[end - 1]) and not "".join(lines[end : end + 1]):
                at, gap = end, []
        below = lines[at:]
        return [*lines[:at], *gap, *new, *([""] if below and below[0].strip() else []), *below]


def _joined(entries: list[_Entry], end: _Entry) -> list[str]:
    """Return the lines of the entries. A removed one goes with one of its separators."""
    for entry, following in pairwise([*entries, end]):
        if entry.lines:
            continue
        gap = list(entry.gap)
        if following is not end and all(map(is_separator, following.gap)):
            following.gap = gap
            continue
        while gap and is_separator(gap[-1]):
            gap.pop()
        following.gap = gap + following.gap
    kept = [entry for entry in entries if entry.lines]
    return [line for entry in (*kept, end) for line in (*entry.gap, *entry.lines)]
