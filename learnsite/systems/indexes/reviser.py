"""Updating an existing index to match its sources.

Only text that can be traced to a source is removed. Everything else counts as hand-written and
stays: preamble, order, headings, labels, remarks and comments.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from learnsite.systems.indexes import item_edits, tracing
from learnsite.systems.indexes.form import Form, Sources
from learnsite.systems.indexes.items import GROUP_HEADING, Item, Shape, is_separator, items_in
from learnsite.text.editing.appending import is_placeholder
from learnsite.text.editing.index_links import links_on

_LIST_INTRO = re.compile(r".*:[*_\s]*")


@dataclass(eq=False)
class _Entry:
    """An item's lines, and the `gap` of lines between the previous entry and this one."""

    gap: list[str]
    lines: list[str]  # empty once the entry is removed
    name: str = ""
    is_standard: bool = False  # whether the item has the format that sync writes


def revised(text: str, inside: range, form: Form, sources: Sources) -> str:
    """Return a file's text with the index in the line range `inside` brought up to date."""
    lines = text.split("\n")
    index = _Revision(text, inside, form, sources).lines()
    lines[inside.start : inside.stop] = index
    new, new_inside = "\n".join(lines), range(inside.start, inside.start + len(index))
    if form.is_curated(text, inside) and not form.is_curated(new, new_inside):
        # The line that made the index curated is gone, so its summaries now need updating too.
        return revised(new, new_inside, form, sources)
    return new


class _Revision:
    """One pass over an index, which refreshes, renames, removes and adds entries."""

    def __init__(self, text: str, inside: range, form: Form, sources: Sources) -> None:
        self._form = form
        self._sources = sources
        self._wanted = sources.wanted
        self._is_curated = form.is_curated(text, inside)
        self._items: dict[_Entry, Item] = {}

        lines = text.split("\n")
        by_casefold = {name.casefold(): name for name in self._wanted}
        done = inside.start
        for item in items_in(text, inside, form.members):
            if name := form.name_of(item):
                name = name if name in self._wanted else by_casefold.get(name.casefold(), name)
                gap, own = lines[done : item.lines.start], lines[item.lines.start : item.lines.stop]
                self._items[_Entry(gap, own, name, form.is_standard(item))] = item
                done = item.lines.stop
        self._end = _Entry(lines[done : inside.stop], [])  # its gap is the trailing lines

        self._standard_entries = [entry for entry in self._items if entry.is_standard]
        names = [entry.name for entry in self._standard_entries if entry.name in self._wanted]
        self._order = next((one for one in form.orders if names == sorted(names, key=one)), None)
        between = [line for entry in self._standard_entries[1:] for line in entry.gap]
        self._is_one_list = len(self._standard_entries) > 1 and not any(
            map(GROUP_HEADING.match, between)
        )
        like = self._items[self._standard_entries[-1]] if self._standard_entries else None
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
        if new and not self._standard_entries:
            lines = _join_entries(new, _Entry([], []))[len(separator) :]
            return self._with_first_entries(_join_entries(list(self._items), self._end), lines)
        return _join_entries(list(self._merged_with(new)), self._end)

    def _unlisted(self, lines: list[str]) -> list[str]:
        """Return the wanted sources that the index does not list yet.

        In a `Shape.LINE` index, any link to a source counts as listing it, even inside a comment.
        """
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
        """Update an entry to its source's current wording.

        The entry keeps its text if the index is curated or the source has no summary, unless that
        text may leak something that the source hides.
        """
        wording = self._wanted[entry.name]
        if (item.label, item.text) == wording:  # the common case
            return
        keeps_its_text = self._is_curated or not wording.summary
        if keeps_its_text and not self._sources.may_leak(entry.name, item):
            wording = wording._replace(summary=wording.summary or item.text)  # may be the only copy
            if self._is_curated or (item.label, item.text) == wording:
                return
        earlier = self._sources.earlier(entry.name, item)
        force = entry.is_standard and not self._is_curated
        new = item_edits.reworded(item, wording, earlier, force=force)
        if new != item:
            entry.lines = new.to_lines()

    def _rename_or_remove(self, entry: _Entry, item: Item) -> None:
        """Point a dropped source's entry at its new name, or else remove the copied text."""
        earlier = self._sources.earlier(entry.name, item)
        name = self._new_name(item, {one.summary for one in earlier})
        if name is None:
            entry.lines = item_edits.handwritten_lines(item, entry.name, earlier)
            return
        del self._new[name]
        wording = self._wanted[name]
        wording = wording._replace(summary=wording.summary or item.text)
        earlier = [*earlier, *item_edits.label_derived_from_name(item, entry.name)]
        new = item_edits.reworded(
            item, wording, earlier, force=entry.is_standard and not self._is_curated
        )
        entry.lines = item_edits.with_target(new, self._form.target_of(name)).to_lines()
        entry.name = name
        if self._order and entry.is_standard and self._is_one_list:  # move it, to stay sorted
            self._moved[name], entry.lines = entry.lines, []

    def _new_name(self, item: Item, summaries: set[str]) -> str | None:
        """Return the unlisted source that the item's source was renamed to, or None.

        A rename is recognized by a matching summary or, failing that, a matching label. `summaries`
        are the old source's earlier summaries.
        """
        for name in self._new:
            summary = self._wanted[name].summary
            if summary and (summary in summaries or tracing.contains_wording(item.text, summary)):
                return name
            if not (summary or any(summaries)) and len(self._new) == 1 and self._form.members:
                return name  # neither has a summary, so the item's text is the only copy
        same_label = (name for name in self._new if self._wanted[name].label == item.label)
        return next(same_label, None) if item.label else None

    def _separator(self) -> list[str]:
        """Return the lines that this index uses between two entries."""
        for entry in reversed(list(self._items)[1:]):
            if all(map(is_separator, entry.gap)) and (entry.gap or not self._form.separator):
                return entry.gap
        return list(self._form.separator)

    def _merged_with(self, new: list[_Entry]) -> Iterator[_Entry]:
        """Yield the old and new entries, merged in sort order if the index is sorted.

        Otherwise the new entries follow the last standard entry.
        """
        order = self._order
        staying = [
            one
            for one in self._standard_entries
            if order and one.lines and one.name in self._wanted
        ]
        keys = [order(entry.name) for entry in staying if order]
        following: dict[_Entry | None, list[_Entry]] = defaultdict(list)
        for entry in new:
            if order and staying:
                place = bisect_right(keys, order(entry.name))
                following[staying[place - 1] if place else None].append(entry)
            else:
                following[self._standard_entries[-1]].append(entry)
        for entry in self._items:
            if following[None] and entry is staying[0]:
                first = following[None][0]
                first.gap, entry.gap = entry.gap, first.gap
                yield from following[None]
            yield entry
            yield from following[entry]

    def _with_first_entries(self, lines: list[str], new: list[str]) -> list[str]:
        """Return `lines` with `new` inserted, for an index that has no standard entry yet.

        The new lines replace a placeholder if there is one. Otherwise they go under the line that
        introduces an empty list, or after the last text.
        """
        for at, line in enumerate(lines):
            if is_placeholder(line):
                return [*lines[:at], *new, *lines[at + 1 :]]
        ends = [at + 1 for at, line in enumerate(lines) if not is_separator(line)]
        at = ends[-1] if ends else 0
        gap = [""] if ends or self._form.separator else []
        for end in () if self._form.separator else ends:
            if _LIST_INTRO.fullmatch(lines[end - 1]) and not "".join(lines[end : end + 1]):
                at, gap = end, []
        below = lines[at:]
        return [*lines[:at], *gap, *new, *([""] if below and below[0].strip() else []), *below]


def _join_entries(entries: list[_Entry], end: _Entry) -> list[str]:
    """Return the entries' lines, dropping one adjacent separator with each removed entry."""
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
