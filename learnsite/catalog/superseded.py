"""Updating the entries when one supersedes or amends another."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import quote

from learnsite.cache import cached
from learnsite.catalog.links.resolver import Resolver
from learnsite.catalog.reading import Reading
from learnsite.catalog.replace_entries import with_replacements
from learnsite.model.entry import REVERSED_RELATIONS, Entry
from learnsite.source.tree import Tree
from learnsite.systems.notes.status import NOT_IN_FORCE, SUPERSEDED
from learnsite.text.markdown.slots import Reference
from learnsite.text.strings import as_label


def apply(reading: Reading, tree: Tree) -> list[Entry]:
    """Return the entries, with each decision that another supersedes or amends marked as such.

    Superseding overrides the decision's own status, unless it is retired already. An entry whose
    successor is unpublished loses its notice, which would name the successor.
    """
    entries = reading.entries
    stated = [
        (entry, relation)
        for entry in entries
        for relation in entry.relations
        if relation.type in REVERSED_RELATIONS
        or (entry.kind == "decision" and relation.type in REVERSED_RELATIONS.values())
    ]
    if not stated:
        return entries
    resolver = Resolver(reading, tree)
    notices: dict[Entry, str] = {}
    superseded: set[Entry] = set()
    amenders: dict[Entry, dict[Entry, None]] = {}  # each a set that keeps its order
    for entry, relation in stated:
        target = resolver.resolve(entry, Reference("relation", relation.name, 0, ""))
        other = target.entry
        if relation.type in REVERSED_RELATIONS and target.fault == "unpublished":
            notices[entry] = ""
        elif other and relation.type == "supersedes" and _overrules(entry, other):
            superseded.add(other)
        elif other and relation.type == "changes" and _overrules(entry, other):
            amenders.setdefault(other, {})[entry] = None
        elif other and relation.type == "changed-by" and _overrules(other, entry):
            amenders.setdefault(entry, {})[other] = None
    for entry, newer in amenders.items():
        if not (entry.notice or entry in superseded):
            notices[entry] = f"Amended by {', '.join(map(_link, newer))}."
    revised = {
        entry: _revised(entry, entry in superseded, notices.get(entry, entry.notice))
        for entry in (*notices, *superseded)
    }
    return with_replacements(entries, revised)


def _overrules(newer: Entry, older: Entry) -> bool:
    if newer is older or newer.status in NOT_IN_FORCE or older.retired:
        return False
    return newer.kind == older.kind == "decision"


def _link(entry: Entry) -> str:
    return f"[{as_label(entry.title)}](/{quote(entry.source, errors='replace')})"


@cached
def _revised(entry: Entry, is_superseded: bool, notice: str) -> Entry:
    if is_superseded:  # the page then names the successor, which a notice would stand in for
        return replace(entry, status=SUPERSEDED, notice="")
    return replace(entry, notice=notice)
