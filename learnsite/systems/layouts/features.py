"""The shared reader for features and changes: folders of documents, one of which lists tasks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Progress, Ticket
from learnsite.model.entry import Entry, Relation
from learnsite.source.note import Note
from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.layout import Layout, Taken
from learnsite.systems.notes import key_below, note_entry
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import block_tokens
from learnsite.text.markdown.vault_dialect import in_dialect_of
from learnsite.text.paths import name_of
from learnsite.text.strings import lower_words, shorten, title_from_name

_TASKS = "tasks"
_DOCUMENT_ORDER = ("research", "plan", "design", "data-model", _TASKS)
_CHECKBOX = re.compile(r"\[(?P<mark>[ xX~-])\](?P<task>.*)")
# What a tool's template puts before a title, or in its place.
_GENERIC_TITLE = re.compile(
    r"(feature specification|(change )?proposal|change|why|(bugfix )?requirements( document)?)"
    r"\s*([:：—–]|- |$)\s*",
    re.IGNORECASE,
)
_MAX_TITLE_PREFIX = 50  # characters
_ACRONYM = re.compile(r"\b(ai|api|ci|cli|http|json|llm|mcp|qa|rss|sdk|sql|ui|url|ux)\b", re.I)
_DELTA = re.compile(r"specs/(.+)/spec")  # a delta spec, which is named after its folder
_NUMBER_IN_NAME = re.compile(r"^[\d-]+-")

# The main document of a feature or a change, under each tool's name for it.
_MAIN = (r"\1/spec.md", r"\1/requirements.md", r"\1/bugfix.md", r"\1/proposal.md")
_FOLDER = re.compile(r"((?:.*/)?(?:specs|changes|archive)/[^/]+)/", re.IGNORECASE)
PRIVACY = Privacy(owners=(Owner(_FOLDER, _MAIN, is_lenient=True),))


class Feature(NamedTuple):
    folder: str
    key: str  # its last segment is the feature's id
    status: str | None = None  # implied by its location, such as an archive folder


class About(NamedTuple):
    """The metadata that a tool records for a feature outside its main document."""

    status: str | None = None
    created: str | None = None
    changed: str | None = None
    relations: tuple[Relation, ...] = ()


def _no_metadata(tree: Tree, feature: Feature, documents: Mapping[str, Note]) -> About:
    return About()


@dataclass(frozen=True, eq=False)
class Features(Layout):
    """A layout of features. Each feature is a ticket, and its other documents are its tabs."""

    find: Callable[[Tree], Iterable[Feature]]
    main: tuple[str, ...]  # file names for the main document; the first that exists is used
    task: re.Pattern[str] = re.compile("")  # a checkbox is a task if this matches its text
    about: Callable[[Tree, Feature, Mapping[str, Note]], About] = _no_metadata
    translates_titles: bool = False  # if True, a generic title may be in any language

    def files(self, tree: Tree, taken: Taken) -> list[str]:
        folders = (feature.folder for feature in self.find(tree))
        return [path for folder in folders for path in taken.available(tree.markdown(folder))]

    def read(self, tree: Tree, taken: Taken) -> Iterator[Entry]:
        claimed = [(feature, *self._claim(tree, taken, feature)) for feature in self.find(tree)]
        for feature, main, documents in claimed:
            if main is None and not documents:
                continue
            about = self.about(tree, feature, documents)
            first = main or next(iter(documents.values()))
            progress = _progress(documents.get(_TASKS), self.task)
            ticket = _ticket(tree, self, feature, first, main is not None, about, progress)
            yield ticket
            for key, note in documents.items():
                yield _document(tree, note, key, ticket)

    def _claim(
        self, tree: Tree, taken: Taken, feature: Feature
    ) -> tuple[Note | None, dict[str, Note]]:
        """Claim a feature's files. Return its main document, and its other documents by key."""
        main_path = tree.find(feature.folder, *self.main)
        paths = taken.available(tree.markdown(feature.folder))
        others = [path for path in paths if path != main_path]
        main = tree.claim(main_path) if main_path in paths else None
        notes = filter(None, map(tree.claim, others))
        documents = {key_below(feature.folder, note.path): note for note in notes}
        return main, {_key(key): documents[key] for key in sorted(documents, key=_document_order)}


def _key(key: str) -> str:
    return _TASKS if key.lower() == _TASKS else key


def _document_order(key: str) -> tuple[int, str]:
    if key.lower() in _DOCUMENT_ORDER:
        return _DOCUMENT_ORDER.index(key.lower()), key
    return len(_DOCUMENT_ORDER), key


@cached
def _progress(tasks: Note | None, counted: re.Pattern[str]) -> Progress | None:
    marks = []
    tokens = block_tokens(tasks.text) if tasks else []
    for index, (item, paragraph) in enumerate(pairwise(tokens)):
        if item.type == "list_item_open" and paragraph.type == "paragraph_open":
            box = _CHECKBOX.match(tokens[index + 2].content)
            if box and counted.match(box["task"]):
                marks.append(box["mark"].lower())
    return Progress(marks.count("x"), len(marks)) if marks else None


@cached_reader
def _ticket(
    reporter: Reporter,
    layout: Features,
    feature: Feature,
    first: Note,
    is_main: bool,
    about: About,
    progress: Progress | None,
) -> Entry:
    """Return a feature's entry. `first` is its main document, or else the first of the others."""
    name = name_of(feature.key)
    title = title_from_name(_NUMBER_IN_NAME.sub("", name))
    title = _ACRONYM.sub(lambda word: word[0].upper(), title)
    if is_main:
        entry = note_entry(reporter, first, layout.name, "ticket", feature.key)
        entry = _with_real_title(entry, first, title, layout.translates_titles)
    else:
        summary = parse(first.body).summary
        entry = Entry(layout.name, "ticket", feature.key, title, first.path, summary=summary)
    details = entry.details if isinstance(entry.details, Ticket) else Ticket()
    closed = dates.leading_day(name_of(feature.folder)) if feature.status == "archived" else None
    return replace(
        entry,
        status=feature.status or _status(about.status or entry.status, progress),
        date=closed or about.changed or about.created or entry.date,
        created=about.created or (None if entry.created == closed else entry.created),
        own_id=name,
        relations=entry.relations + about.relations,
        details=replace(
            details,
            progress=progress,
            closed=closed or details.closed,
            changed=about.changed or details.changed,
        ),
    )


def _with_real_title(entry: Entry, note: Note, by_folder: str, may_be_translated: bool) -> Entry:
    """Return the entry without a template's generic title, such as `Feature Specification:`.

    If no specific title remains, use `by_folder`, the title made from the folder's name.
    """
    if note.fields.text("title"):
        return entry
    document = parse(entry.body)
    generic = _GENERIC_TITLE.match(document.title)
    title = document.title[generic.end() :] if generic else document.title
    names_the_feature = not set(lower_words(title)).isdisjoint(lower_words(by_folder))
    if title and (generic or names_the_feature or not may_be_translated):
        return replace(entry, title=title)
    lines = entry.body.split("\n")
    if document.title and lines[document.headings[0].line].startswith("#"):
        # The page gets `by_folder` as its title, so demote the generic heading by one level.
        lines[document.headings[0].line] = "#" + lines[document.headings[0].line]
    return replace(entry, title=by_folder, body=in_dialect_of(entry.body, "\n".join(lines)))


def _status(stated: str | None, progress: Progress | None) -> str:
    """Return the stated status, or else derive one from the progress of the tasks.

    The tools write `Draft` once and never update it, so a draft with all tasks ticked is done.
    """
    if stated and stated != "draft":
        return stated
    if progress and progress.done == progress.total:
        return "done"
    return stated or ("in progress" if progress and progress.done else "open")


@cached_reader
def _document(reporter: Reporter, note: Note, key: str, ticket: Entry) -> Entry:
    # Pass the key without its folders, or a spec called `archive` would count as archived.
    entry = note_entry(reporter, note, ticket.system, "ticket-doc", name_of(key))
    delta = _DELTA.fullmatch(key)
    name = f"spec: {delta[1]}" if delta else key
    title = parse(entry.body).title
    named = set(lower_words(f"{ticket.title} {ticket.shown_id}"))
    if len(named.intersection(lower_words(title))) < min(2, len(named)):  # the title is generic
        title = f"{shorten(ticket.title, _MAX_TITLE_PREFIX)}: {title or title_from_name(name)}"
    return replace(
        entry,
        key=f"{ticket.key}/{key}",
        title=title,
        type=name.lower(),
        date=entry.date or ticket.date,
        parent=ticket,
    )
