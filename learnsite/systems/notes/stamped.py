"""Applying a note's stamps to its entries: a check, a scope, or a retirement."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from learnsite.cache import cached
from learnsite.model.entry import Check, Entry, Relation
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems import rule_files
from learnsite.systems.notes.status import SUPERSEDED
from learnsite.text import stamps
from learnsite.text.stamps import Stamp

_CHECK = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)( (?P<tag>\w+))?")


def revised(entries: Sequence[Entry], tree: Tree) -> dict[Entry, Entry]:
    """Return a stamped copy of each entry that a stamp is for: the nearest entry above it."""
    by_source = defaultdict(list)
    for entry in entries if tree.stamps else ():
        if entry.source in tree.stamps:
            by_source[entry.source].append(entry)
    found = {}
    for source, in_file in by_source.items():
        for entry, own in _with_their_stamps(in_file, tree.stamps[source]):
            found[entry] = applied(tree, entry, own)
    return found


def all_revised(entries: Sequence[Entry], tree: Tree) -> list[Entry]:
    """Return the entries with their stamps applied, for a caller that needs no parents."""
    stamped = revised(entries, tree)
    return [stamped.get(entry, entry) for entry in entries]


def _with_their_stamps(
    entries: Iterable[Entry], in_file: Iterable[Stamp]
) -> Iterator[tuple[Entry, tuple[Stamp, ...]]]:
    in_order = sorted(entries, key=attrgetter("line"))
    owned = defaultdict(list)
    for stamp in in_file:
        above = bisect_right(in_order, stamp.line, key=attrgetter("line"))
        if above and not stamp.is_of_the_file:  # the file's own were applied as it was read
            owned[in_order[above - 1]].append(stamp)
    return ((entry, tuple(own)) for entry, own in owned.items())


@cached_reader
def applied(reporter: Reporter, entry: Entry, own: tuple[Stamp, ...]) -> Entry:
    """Return an entry with these stamps applied. One that cannot be read is reported."""
    for stamp in own:
        if stamp.version != stamps.VERSION:
            message = f"This `{stamp.verb}` stamp is of version {stamp.version}, and is ignored."
            remedy = "Upgrade learnsite."
            reporter.report("warning", "invalid-stamp", entry.source, stamp.line, message, remedy)
        elif stamped := _APPLY[stamp.verb](entry, stamp):
            entry = stamped
        else:
            message = f"This `{stamp.verb}` stamp cannot be read, and is ignored."
            remedy = "Restore it from git, or delete it."
            reporter.report("warning", "invalid-stamp", entry.source, stamp.line, message, remedy)
    return entry


def _checked(entry: Entry, stamp: Stamp) -> Entry | None:
    found = _CHECK.fullmatch(stamp.value)
    if found is None:
        return None
    check = Check(found["day"], found["tag"] or found["day"], stamp.line)
    # A merge that kept both sides leaves two.
    return replace(entry, checked=max(check, entry.checked or check))


def _scoped(entry: Entry, stamp: Stamp) -> Entry | None:
    globs = _texts_in(stamp.value)
    return replace(entry, paths=(*entry.paths, *rule_files.scope_globs(globs))) if globs else None


@cached
def _texts_in(typed: str) -> list[str]:
    """Return the items of a JSON list of strings, or none if the text is anything else."""
    try:
        items = json.loads(typed)
    except (ValueError, RecursionError):
        return []
    is_valid = isinstance(items, list) and all(isinstance(item, str) for item in items)
    return items if is_valid else []


def _retired(entry: Entry, stamp: Stamp) -> Entry:
    if not stamp.successor:
        return replace(entry, status="retired", notice=stamp.value)
    relations = (*entry.relations, Relation("superseded-by", stamp.successor))
    return replace(entry, status=SUPERSEDED, notice=stamp.value, relations=relations)


_APPLY = {stamps.CHECKED: _checked, stamps.PATHS: _scoped, stamps.RETIRED: _retired}
