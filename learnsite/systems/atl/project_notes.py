"""Reading atl's project-wide notes: the wiki, the journal, docs and brainstorms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry, PendingProposal, ReviewItem
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.atl import proposals
from learnsite.systems.notes import claim_folder, note_entry
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.paths import join

NAME = "atl"
ROOTS = (".atl", ".claude")


class DocumentFolder(NamedTuple):
    """A folder of notes that are neither wiki nor journal."""

    folder: str
    type: str  # the default, for notes that set no type
    history_reason: str = ""


_DOCUMENT_FOLDERS = (
    DocumentFolder("docs", "doc"),
    DocumentFolder("brain-storms", "brainstorm", history_reason="it is a brainstorm"),
)


class Claimed(NamedTuple):
    """The claimed notes, each mapped to its entry's key, and the paths of the wiki indexes."""

    wiki_indexes: list[str]
    wiki: dict[Note, str]
    journal: dict[Note, str]
    documents: dict[DocumentFolder, dict[Note, str]]


def folders(tree: Tree, name: str) -> list[str]:
    """Return whichever of `.atl/<name>` and `.claude/<name>` exist."""
    return [folder for root in ROOTS if (folder := tree.folder("", f"{root}/{name}"))]


def files(tree: Tree, name: str) -> list[str]:
    """Return the Markdown files below `.atl/<name>` and `.claude/<name>`."""
    return [path for folder in folders(tree, name) for path in tree.markdown(folder)]


def claim(tree: Tree) -> Claimed:
    """Claim the notes of the wiki, the journal and the other documents."""
    wiki_indexes = []
    wiki: dict[Note, str] = {}
    for folder in folders(tree, "wiki"):
        # index.md repeats every page's title and summary, private ones included.
        # The site has its own index.
        index = tree.find(folder, "index.md")
        if index and tree.claim(index):
            wiki_indexes.append(index)
        wiki |= claim_folder(tree, folder)
    return Claimed(
        wiki_indexes=wiki_indexes,
        wiki=wiki,
        journal=_claim_folders(tree, "journal") | _claim_folders(tree, "agent-memory"),
        documents={place: _claim_folders(tree, place.folder) for place in _DOCUMENT_FOLDERS},
    )


def entries(reporter: Reporter, claimed: Claimed) -> Iterator[Entry]:
    """Yield an entry for each claimed note."""
    for note, key in claimed.wiki.items():
        yield _wiki_entry(reporter, note, key)
    journal = [_journal_entry(reporter, note, key) for note, key in claimed.journal.items()]
    yield from _with_proposals(journal)
    for place, notes in claimed.documents.items():
        for note, key in notes.items():
            yield _document_entry(reporter, note, key, place)


def _claim_folders(tree: Tree, name: str) -> dict[Note, str]:
    claimed: dict[Note, str] = {}
    for folder in folders(tree, name):
        claimed |= claim_folder(tree, folder)
    return claimed


def _group(key: str) -> str:
    return key.rpartition("/")[0]


@cached_reader
def _wiki_entry(reporter: Reporter, note: Note, key: str) -> Entry:
    return replace(note_entry(reporter, note, NAME, "wiki", key), group=_group(key))


@cached_reader
def _document_entry(reporter: Reporter, note: Note, key: str, place: DocumentFolder) -> Entry:
    entry = note_entry(reporter, note, NAME, "note", key)
    return replace(
        entry,
        type=entry.type or place.type,
        history_reason=place.history_reason or entry.history_reason,
        group=join(place.folder, _group(key)),
    )


@cached_reader
def _journal_entry(reporter: Reporter, note: Note, key: str) -> Entry:
    """Return the entry for a file named `<date>_<agent>`, `<date>` or `<agent>-memory`."""
    entry = note_entry(reporter, note, NAME, "journal", key)
    stem = key.rpartition("/")[2]
    day = dates.leading_day(stem)
    named_agent = _agent_in_name(stem, day)
    agent = entry.agent or named_agent or None
    return replace(
        entry,
        title=_journal_title(entry, stem, day, named_agent),
        date=day or entry.date,
        group=_group(key),
        agent=agent,
        facts={"Agent": agent} if agent else {},
    )


def _agent_in_name(stem: str, day: str | None) -> str:
    if day:
        return stem.partition("_")[2]
    return stem.removesuffix("-memory") if stem.endswith("-memory") else ""


def _journal_title(entry: Entry, stem: str, day: str | None, agent: str) -> str:
    """Return the entry's title, or a better one if it was only made from a dated file name."""
    if not day:
        return entry.title
    if not agent:
        return day if entry.title == stem.replace("-", " ") else entry.title
    if not parse(entry.body).title and re.match(r"\d{4}", entry.title):
        return f"{day} · {agent}"
    return entry.title


def _with_proposals(journal: list[Entry]) -> Iterator[Entry]:
    """Yield the journal entries, each with its unsettled proposals attached.

    This needs the whole journal, because a later day may settle a proposal.
    """
    waiting: dict[int, list[ReviewItem]] = {}
    for index, proposal in proposals.deferred(entry.body for entry in journal):
        line = journal[index].body_line + proposal.line
        subject = PendingProposal(proposal.id)
        item = ReviewItem("Deferred proposal", proposal.text, line, subject=subject)
        waiting.setdefault(index, []).append(item)
    for index, entry in enumerate(journal):
        yield _with_waiting(entry, tuple(waiting[index])) if index in waiting else entry


@cached
def _with_waiting(entry: Entry, waiting: tuple[ReviewItem, ...]) -> Entry:
    return replace(entry, waiting=waiting)
