"""The shared reader for units of work, such as features: a main document, and others beside it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from learnsite.model.details import Progress, Stage, Ticket
from learnsite.model.entry import Entry, Relation
from learnsite.model.found import Found, Withheld
from learnsite.source.note import Note
from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers import checkboxes, json_tickets
from learnsite.systems.layouts.readers.layout import Layout, Taken
from learnsite.systems.notes import key_below, note_entry
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.document import parse
from learnsite.text.paths import is_markdown, name_of
from learnsite.text.strings import (
    key_form,
    lower_words,
    one_line,
    shorten,
    title_from_name,
    with_acronyms,
)

ARCHIVED = "archived"
DONE = "done"
IN_PROGRESS = "in progress"
OPEN = "open"

ACTIVE = "active"
_FINISHED = (ARCHIVED, DONE, "completed", "closed", "cancelled")
_ARCHIVES = ("archive", "archived", "_archive")
_DOCUMENT_ORDER = ("context", "research", "plan", "design", "data-model", "tasks")
# What a tool's template puts before a title, or in its place.
_GENERIC_TITLE = re.compile(
    r"(((feature|track|product) )?spec(ification)?|((implementation|track) )?plan|track"
    r"|(change )?proposal|change|why|(bugfix )?requirements( document)?)"
    r"\s*([:：—–]|- |$)\s*",
    re.IGNORECASE,
)
_MAX_TITLE_PREFIX = 50  # characters
_NOT_YET_DONE = re.compile(r"approved|accepted|active|in.progress|ready( for (dev|impl)\w*)?")
# A status that is written before the work, and that nothing updates afterwards.
_LAGGING = re.compile(r".*plann(ed|ing)|tasks-(generated|approved)|implementation(-in-progress)?")
_DELTA = re.compile(r"specs/(.+)/spec")  # a delta spec, which is named after its folder
_FOLDER_NAME = re.compile(r"[a-z\d]+(_[a-z\d]+){2,}")  # typed in place of a title
_NUMBER_IN_NAME = re.compile(r"^[\d.-]+[-_]|_\d{8}$")

# The main document of a feature or a change, under each tool's name for it.
_MAIN = (r"\1/spec.md", r"\1/requirements.md", r"\1/bugfix.md", r"\1/proposal.md")
_FOLDER = re.compile(r"((?:.*/)?(?:specs|changes|archive)/[^/]+)/", re.IGNORECASE)
PRIVACY = Privacy(owners=(Owner(_FOLDER, _MAIN, is_lenient=True),))


class Listing(NamedTuple):
    """A feature's place in a file that lists many, such as a roadmap."""

    source: str
    line: int
    body: str = ""  # screened Markdown, which starts on the next line


class About(NamedTuple):
    """What a tool records of a feature. Each value overrules what the main document says."""

    status: str | None = None
    created: str | None = None
    changed: str | None = None
    closed: str | None = None
    relations: tuple[Relation, ...] = ()  # these are added to the document's own
    title: str = ""
    summary: str = ""
    type: str | None = None
    own_id: str = ""  # by default, the last segment of the key
    other_ids: tuple[str, ...] = ()
    progress: Progress | None = None
    facts: tuple[tuple[str, str], ...] = ()
    listing: Listing | None = None  # stands in for a missing main document


class Files(NamedTuple):
    """The files of a feature that does not have its folder to itself."""

    main: str | None
    documents: Mapping[str, str]  # the path of each other document, by the key of its tab


class Feature(NamedTuple):
    folder: str
    key: str
    about: About = About()  # what its location, or a file that lists it, says
    files: Files | None = None  # by default, all the Markdown in the folder


class Notes(NamedTuple):
    """The published documents of a feature."""

    main: Note | None
    documents: Mapping[str, Note]  # by the key of each tab


def _as_found(tree: Tree, feature: Feature, notes: Notes) -> About:
    return feature.about


def _no_note(tree: Tree, path: str) -> Note | None:
    return None


@dataclass(frozen=True, eq=False)
class Features(Layout):
    """A layout of features. Each feature is a ticket, and its other documents are its tabs."""

    find: Callable[[Tree], Iterable[Feature]]
    main: tuple[str, ...] = ()  # file names for the main document; the first that exists is used
    tasks: str = "tasks.md"  # the name of the documents, at any depth, whose checkboxes are tasks
    task: re.Pattern[str] = re.compile("")  # a checkbox is a task if this matches its text
    # Returns the feature's `about`, completed from its documents and its tool's other files.
    about: Callable[[Tree, Feature, Notes], About] = _as_found
    translates_titles: bool = False  # if True, a generic title may be in any language
    noun: str = "feature"  # what the tool calls one, as in "it belongs to a finished feature"
    # Returns a screened note for a document that is not Markdown.
    as_note: Callable[[Tree, str], Note | None] = _no_note

    def files(self, tree: Tree, taken: Taken) -> list[str]:
        found = []
        for feature in self.find(tree):
            main, documents = self._files_of(tree, feature)
            listing = feature.about.listing
            found += [main, *documents.values(), listing.source if listing else None]
        return taken.available(filter(None, found))

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        claimed = []
        for feature in self.find(tree):
            main, documents = self._files_of(tree, feature)
            note = tree.claim(main) if main and taken.available([main]) else None
            # Where the names of a feature's files vary, no `Owner` can tie them to the main one.
            if feature.files and (reason := tree.withheld.get(main or "")):
                yield from (Withheld(path, reason) for path in documents.values())
            else:
                claimed.append((feature, Notes(note, self._claim(tree, taken, documents))))
        for feature, notes in claimed:
            listing = feature.about.listing
            is_listed = listing is not None and taken.available([listing.source])
            if notes.main or notes.documents or is_listed:
                yield from self._entries(tree, feature, notes)

    def _files_of(self, tree: Tree, feature: Feature) -> Files:
        if feature.files:
            return feature.files
        main = tree.find(feature.folder, *self.main)
        others = (path for path in tree.own_markdown(feature.folder) if path != main)
        return Files(main, {_key(key_below(feature.folder, path)): path for path in others})

    def _claim(self, tree: Tree, taken: Taken, documents: Mapping[str, str]) -> dict[str, Note]:
        """Claim the available documents, and return the published ones in the order of tabs."""
        notes = {}
        for key in sorted(documents, key=_document_order):
            for path in taken.available([documents[key]]):
                if note := tree.claim(path) if is_markdown(path) else self.as_note(tree, path):
                    notes[key] = note
        return notes

    def _entries(self, tree: Tree, feature: Feature, notes: Notes) -> Iterator[Entry]:
        about = self.about(tree, feature, notes)
        about = about._replace(progress=about.progress or self._progress(notes))
        first = next(iter(notes.documents.values()), None)
        ticket = _ticket(tree, self, feature.key, notes.main, first, about)
        yield ticket
        reason = f"it belongs to a finished {self.noun}" if ticket.status in _FINISHED else ""
        for key, note in notes.documents.items():
            yield _document(tree, note, key, ticket, reason)

    def _progress(self, notes: Notes) -> Progress | None:
        every_note = filter(None, (notes.main, *notes.documents.values()))
        lists = (note for note in every_note if name_of(note.path).lower() == self.tasks)
        boxes = (box for note in lists for box in checkboxes.of_text(note.text))
        return checkboxes.progress(box for box in boxes if self.task.match(box.text))


def folders_with_archive(tree: Tree, parent: str | None) -> Iterator[tuple[str, str | None]]:
    """Yield each feature's folder below `parent`, with `ARCHIVED` for those in an archive."""
    for folder in tree.folders(parent):
        if name_of(folder).lower() in _ARCHIVES and not tree.files(folder):
            yield from ((archived, ARCHIVED) for archived in tree.folders(folder))
        else:
            yield folder, None


def json_texts(tree: Tree, path: str | None) -> dict[str, str]:
    """Return the screened string values of a feature's JSON file, each on one line."""
    record = tree.json(path)
    if path is None or json_tickets.is_private(record) or tree.gate.is_marked_later(path):
        return {}
    texts = {}
    for key, value in record.items():
        if isinstance(value, str) and key_form(key) not in tree.hidden_keys:
            text = value.encode(errors="replace").decode().replace("\0", "")
            texts[key] = one_line(screened_value(tree, text))
    return texts


def screened_value(tree: Tree, text: str) -> str:
    """Return a value of a JSON or YAML file without credentials, comments and marked text."""
    # Reading the file has already reported its credentials.
    return tree.masking.value(Reporter(), text, ".") if tree.masking else text


def title_of_name(name: str) -> str:
    """Return a title for a folder or file name, without its number or date."""
    return with_acronyms(title_from_name(_NUMBER_IN_NAME.sub("", name)))


def _key(key: str) -> str:
    return key.lower() if key.lower() == "tasks" else key


def _document_order(key: str) -> tuple[int, str]:
    if key.lower() in _DOCUMENT_ORDER:
        return _DOCUMENT_ORDER.index(key.lower()), key
    return len(_DOCUMENT_ORDER), key


@cached_reader
def _ticket(
    reporter: Reporter,
    layout: Features,
    key: str,
    main: Note | None,
    first: Note | None,
    about: About,
) -> Entry:
    """Return a feature's entry. `first` is the first of its other documents."""
    by_name = title_of_name(name_of(key))
    if main:
        entry = note_entry(reporter, main, layout.name, "ticket", key)
        title = about.title or _specific_title(entry, by_name, layout.translates_titles)
        entry = entry if main.fields.text("title") else with_title(entry, title)
    else:
        entry = _without_main(layout.name, key, about.title or by_name, about.listing, first)
    details = entry.details if isinstance(entry.details, Ticket) else Ticket()
    is_ticked = about.progress is not None and about.progress.is_complete
    # Nothing updates the status in a spec's own text, though a tracker's may know better.
    is_outdated = is_ticked and _NOT_YET_DONE.fullmatch(entry.status or "")
    status = _status(about.status or (None if is_outdated else entry.status), about.progress)
    return replace(
        entry,
        type=about.type or entry.type,
        summary=about.summary or entry.summary,
        status=status,
        date=about.closed or about.changed or about.created or entry.date,
        created=about.created or (None if entry.created == about.closed else entry.created),
        own_id=about.own_id or name_of(key),
        other_ids=about.other_ids,
        relations=entry.relations + about.relations,
        facts={**entry.facts, **dict(about.facts)},
        details=replace(
            details,
            progress=about.progress,
            # OpenSpec calls a change active until someone archives it, even if it is finished.
            stage=Stage.ENDED if is_ticked and status == ACTIVE else details.stage,
            closed=about.closed or details.closed,
            changed=about.changed or details.changed,
        ),
    )


def _without_main(
    system: str, key: str, title: str, listing: Listing | None, first: Note | None
) -> Entry:
    """Return the entry of a feature that has only a listing, or only other documents."""
    listing = listing or Listing(first.path if first else "", 1)
    return Entry(
        system,
        "ticket",
        key,
        title,
        listing.source,
        listing.line,
        summary=parse(listing.body or (first.body if first else "")).summary,
        body=listing.body,
        body_line=listing.line + 1 if listing.body else listing.line,
    )


def _specific_title(entry: Entry, by_name: str, may_be_translated: bool) -> str:
    """Return the H1 without a template's generic words, such as `Feature Specification:`.

    If no specific title remains, return `by_name`, the title made from the folder's name.
    """
    heading = parse(entry.body).title
    generic = _GENERIC_TITLE.match(heading)
    title = heading[generic.end() :] if generic else heading
    if _FOLDER_NAME.fullmatch(title):
        return title_of_name(title)
    names_the_feature = not set(lower_words(title)).isdisjoint(lower_words(by_name))
    return title if title and (generic or names_the_feature or not may_be_translated) else by_name


def with_title(entry: Entry, title: str) -> Entry:
    """Return the entry with this title. An H1 that says something else becomes an H2."""
    document = parse(entry.body)
    lines = entry.body.split("\n")
    if document.title and title not in document.title:
        line = document.headings[0].line
        lines[line] = f"#{lines[line]}" if lines[line].startswith("#") else lines[line]
    return replace(entry, title=title, body=in_dialect_of(entry.body, "\n".join(lines)))


def _status(stated: str | None, progress: Progress | None) -> str:
    """Return the stated status, or else derive one from the progress of the tasks.

    The tools write `Draft` once and never update it, so a draft with all tasks ticked is done.
    So is a feature that was left at a status such as `planned` or `tasks-generated`.
    """
    is_ticked = progress is not None and progress.is_complete
    if stated and stated != "draft" and not (is_ticked and _LAGGING.fullmatch(stated)):
        return stated
    if is_ticked:
        return DONE
    return stated or (IN_PROGRESS if progress and progress.done else OPEN)


@cached_reader
def _document(reporter: Reporter, note: Note, key: str, ticket: Entry, reason: str) -> Entry:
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
        history_reason=reason or entry.history_reason,
        parent=ticket,
    )
