"""The vault's notes."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.notes import Fields, Part, key_below, note_entry
from learnsite.systems.vault.gaps import open_gaps
from learnsite.systems.vault.layout import NAME, Vault


class Place(NamedTuple):
    role: str
    kind: str
    prefix: str
    type: str | None  # for a note that names none


# The narrower folders come first: they lie inside the wiki.
_PLACES = (
    Place("decisions", "decision", "", "decision"),
    Place("concepts", "wiki", "concepts", "concept"),
    Place("entities", "wiki", "entities", "entity"),
    Place("outputs", "wiki", "outputs", "output"),
    Place("sops", "wiki", "sops", "sop"),
    Place("wiki", "wiki", "", None),
    Place("sources", "note", "sources", "source"),
    Place("maps", "note", "maps", "map"),
    Place("08_behaviors", "note", "behaviors", None),
    Place("09_creativity", "note", "creativity", "idea"),
)
FIELDS = Fields(is_obsidian=True)
_DAYS_FRESH = {"stable": 365, "slow": 180, "dynamic": 30, "volatile": 7, "realtime": 1}
_FACTS = {
    "evidence_level": "Evidence",
    "trust_level": "Trust",
    "next_review": "Next review",
    "source_url": "Origin",
}


def files(tree: Tree, vault: Vault) -> Iterator[tuple[Place, str, str]]:
    """Each with its place and its key."""
    folders = {place: tree.folder("", vault.get(place.role, place.role)) for place in _PLACES}
    for place, folder in folders.items():
        for path in tree.markdown(folder, apart=list(filter(None, folders.values()))):
            key = key_below(folder, path)
            if not {"templates", "_templates"} & set(key.lower().split("/")[:-1]):
                yield place, path, f"{place.prefix}/{key}".lstrip("/")


def parts(tree: Tree, vault: Vault) -> Iterator[Part]:
    yield from (partial(_page, *file) for file in files(tree, vault))
    yield partial(_review_queue, vault)


def _page(place: Place, path: str, key: str, tree: Tree) -> Iterator[Entry]:
    if note := tree.claim(path):
        yield _entry(tree, note, place, key)


def _review_queue(vault: Vault, tree: Tree) -> Iterator[Entry]:
    if note := tree.claim(tree.find("", vault["review_queue"])):
        entry = _entry(
            tree, note, Place("review_queue", "note", "", "review-queue"), "review-queue"
        )
        entry.waiting += tuple(open_gaps(note))
        yield entry


def _entry(tree: Tree, note: Note, place: Place, key: str) -> Entry:
    entry, fields = note_entry(tree, note, NAME, place.kind, key, FIELDS), note.fields
    entry.type, entry.group = entry.type or place.type, key.rpartition("/")[0]
    entry.facts = {**entry.facts} | {
        label: fields.text(name) for name, label in _FACTS.items() if fields.text(name)
    }
    entry.review = _review_day(tree, note)
    entry.historic = place.role == "sources"
    entry.names += tuple(filter(None, (fields.text("source_id"), fields.text("chinese_title"))))
    return entry


def _review_day(tree: Tree, note: Note) -> str | None:
    """`next_review`, or else `valid_as_of` plus the days of its freshness tier. A snapshot is never due."""

    def day(key: str) -> str | None:
        return (
            tree.day(note.fields.text(key), note.path, note.fields.fields[key].line)
            if note.fields.text(key)
            else None
        )

    days = _DAYS_FRESH.get(note.fields.text("freshness_tier").lower() or "dynamic")
    if (named := day("next_review")) or not days or not (valid := day("valid_as_of")):
        return named
    return date.fromordinal(
        min(date.fromisoformat(valid).toordinal() + days, date.max.toordinal())
    ).isoformat()
