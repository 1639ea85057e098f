"""Reading the vault's notes and its review queue into entries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.notes import key_below, note_entry
from learnsite.systems.vault.layout import NAME, Vault
from learnsite.systems.vault.review_queue import open_gaps
from learnsite.text.paths import join

# How many days a note stays fresh, by its tier. The `snapshot` tier is never due for review.
DAYS_FRESH = {"stable": 365, "slow": 180, "dynamic": 30, "volatile": 7, "realtime": 1}
DEFAULT_TIER = "dynamic"

# The types of the notes that only list others.
MAP = "map"
REVIEW_QUEUE = "review-queue"
SOURCES = "sources"  # the start of a source's key


@dataclass(frozen=True, eq=False)
class Place:
    """A folder of the vault, with the kind and the defaults of the notes in it."""

    role: str
    kind: str
    prefix: str = ""  # the start of its notes' keys
    type: str | None = None  # the default for a note without a type
    history_reason: str = ""


# The wiki's subfolders come before the wiki itself.
_PLACES = (
    Place("decisions", "decision", type="decision"),
    Place("concepts", "wiki", prefix="concepts", type="concept"),
    Place("entities", "wiki", prefix="entities", type="entity"),
    Place("outputs", "wiki", prefix="outputs", type="output"),
    Place("sops", "wiki", prefix="sops", type="sop"),
    Place("wiki", "wiki"),
    Place("sources", "note", prefix=SOURCES, type="source", history_reason="it records a source"),
    Place("maps", "note", prefix="maps", type=MAP),
    Place("08_behaviors", "note", prefix="behaviors"),
    Place("09_creativity", "note", prefix="creativity", type="idea"),
)
_QUEUE_PLACE = Place("review_queue", "note", type=REVIEW_QUEUE)

_TEMPLATE_FOLDERS = frozenset({"templates", "_templates"})
_NAME_KEYS = ("source_id", "chinese_title")


class Folder(NamedTuple):
    """The notes that have been claimed in one place."""

    place: Place
    path: str
    notes: Sequence[Note]


class Claimed(NamedTuple):
    folders: Sequence[Folder]
    review_queue: Note | None


def claim(tree: Tree, vault: Vault) -> Claimed:
    """Claim the notes of every place, and the review queue."""
    paths = {}
    for place in _PLACES:
        if path := tree.folder("", vault.get(place.role, place.role)):
            paths[place] = path
    apart = list(paths.values())
    folders = [Folder(place, path, _claim_in(tree, path, apart)) for place, path in paths.items()]
    return Claimed(folders, tree.claim(tree.find("", vault["review_queue"]), in_vault=True))


def _claim_in(tree: Tree, folder: str, apart: Sequence[str]) -> list[Note]:
    notes = []
    for path in tree.markdown(folder, apart):
        if _is_template(path.removeprefix(folder)):
            continue
        if note := tree.claim(path, in_vault=True):
            notes.append(note)
    return notes


def _is_template(path_in_place: str) -> bool:
    folders = path_in_place.lower().split("/")[:-1]
    return not _TEMPLATE_FOLDERS.isdisjoint(folders)


def entries(reporter: Reporter, claimed: Claimed) -> Iterator[Entry]:
    """Yield an entry for each note."""
    for place, path, notes in claimed.folders:
        for note in notes:
            yield _page_entry(reporter, note, place, path)
    if claimed.review_queue:
        yield _queue_entry(reporter, claimed.review_queue)


@cached_reader
def _page_entry(reporter: Reporter, note: Note, place: Place, folder: str) -> Entry:
    return _entry(reporter, note, place, join(place.prefix, key_below(folder, note.path)))


@cached_reader
def _queue_entry(reporter: Reporter, note: Note) -> Entry:
    entry = _entry(reporter, note, _QUEUE_PLACE, REVIEW_QUEUE)
    return replace(entry, waiting=entry.waiting + tuple(open_gaps(note)))


def _entry(reporter: Reporter, note: Note, place: Place, key: str) -> Entry:
    entry = note_entry(reporter, note, NAME, place.kind, key)
    further_names = tuple(filter(None, map(note.fields.text, _NAME_KEYS)))
    return replace(
        entry,
        type=entry.type or place.type,
        group=key.rpartition("/")[0],
        history_reason=place.history_reason or entry.history_reason,
        names=entry.names + further_names,
        review=_review_day(reporter, note),
    )


def _review_day(reporter: Reporter, note: Note) -> str | None:
    """Return `next_review`, or else `valid_as_of` plus the days of the note's freshness tier."""
    if named := _day_of(reporter, note, "next_review"):
        return named
    days_fresh = DAYS_FRESH.get(note.fields.text("freshness_tier").lower() or DEFAULT_TIER)
    if days_fresh is None:
        return None
    valid_as_of = _day_of(reporter, note, "valid_as_of")
    if valid_as_of is None:
        return None
    due = date.fromisoformat(valid_as_of).toordinal() + days_fresh
    return date.fromordinal(min(due, date.max.toordinal())).isoformat()


def _day_of(reporter: Reporter, note: Note, field: str) -> str | None:
    typed = note.fields.text(field)
    return reporter.day(typed, note.path, note.fields.fields[field].line) if typed else None
