"""The project's own knowledge: wiki, journal, docs and brainstorms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.atl import proposals
from learnsite.systems.notes import Part, folder_parts
from learnsite.text import dates
from learnsite.text.document import parse

NAME = "atl"
ROOTS = (".atl", ".claude")


def folders(tree: Tree, name: str) -> list[str]:
    return [folder for root in ROOTS if (folder := tree.folder("", f"{root}/{name}"))]


def parts(tree: Tree) -> Iterator[Part]:
    for folder in folders(tree, "wiki"):
        # index.md repeats every page's title and summary, private ones included; the site has its own index.
        if (index := tree.find(folder, "index.md")) and tree.claim(index):
            tree.indexes[index] = "wiki"
        yield from folder_parts(tree, folder, NAME, "wiki")
    yield _whole_journal  # as one, since a later day may settle a proposal
    for name, word in (("docs", "doc"), ("brain-storms", "brainstorm")):
        for folder in folders(tree, name):
            yield from (
                partial(_document, name, word, part)
                for part in folder_parts(tree, folder, NAME, "note")
            )


def _document(name: str, word: str, part: Part, tree: Tree) -> Iterator[Entry]:
    for entry in part(tree):
        entry.type, entry.historic = entry.type or word, name == "brain-storms"
        entry.group = f"{name}/{entry.group}".rstrip("/")
        yield entry


def _whole_journal(tree: Tree) -> list[Entry]:
    places = folders(tree, "journal") + folders(tree, "agent-memory")
    days = (part for folder in places for part in folder_parts(tree, folder, NAME, "journal"))
    journal = [_journal(entry) for day in days for entry in day(tree)]
    proposals.mark(journal)
    return journal


def _journal(entry: Entry) -> Entry:
    """Its name is `<date>_<agent>`, or the date alone, or `<agent>-memory`."""
    stem = entry.key.rpartition("/")[2]
    day = dates.leading_day(stem)
    agent = stem.partition("_")[2] if day else "".join(re.findall(r"(.+)-memory$", stem))
    entry.date = day or entry.date
    if agent:
        entry.agent = entry.agent or agent
        entry.facts = {"Agent": entry.agent}
        if day and not parse(entry.body).title and re.match(r"\d{4}", entry.title):
            entry.title = f"{day} · {agent}"
    elif day and entry.title == stem.replace("-", " "):
        entry.title = day
    return entry
