"""Turning a whole Markdown file into an entry. The systems and the layouts share this."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from learnsite.model.details import Ticket
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems import rule_files
from learnsite.systems.notes import history, note_dates, properties, stamped, status
from learnsite.systems.notes.fields import USUAL_FIELDS, Fields
from learnsite.systems.notes.status import Status
from learnsite.text import dates
from learnsite.text.frontmatter import value_links
from learnsite.text.frontmatter.headers import HeaderLine
from learnsite.text.markdown.document import parse
from learnsite.text.paths import without_extension
from learnsite.text.strings import title_from_name

_KINDS_WITH_LIFE_CYCLE = ("decision", "plan", "ticket")
_DECISION_NUMBER = re.compile(r"(?:adr[-_ ]?)?(\d{1,5})(?:[-_ ]|$)", re.IGNORECASE)


def note_entry(
    reporter: Reporter, note: Note, system: str, kind: str, key: str, fields: Fields = USUAL_FIELDS
) -> Entry:
    """Return the entry for a whole file."""
    front_matter = note.fields
    document = parse(note.body)
    header = [line for line in document.header if line.key not in note.hidden]
    if fields.is_yaml and front_matter.invalid_line:
        message = "The front matter is not valid YAML; it was read line by line."
        remedy = "Put the value in quotes."
        reporter.report(
            "info", "invalid-yaml", note.path, front_matter.invalid_line, message, remedy
        )

    stated, notice = _status(note, kind, header, fields)
    folders = _status_folders(kind, key)
    is_stated_current = history.stated_layer(note) == "current"
    by_place = None if is_stated_current else status.of_place(folders)
    when = note_dates.of_note(reporter, note, header, note.body, fields.date)
    tags = next(filter(None, map(front_matter.items, fields.tags)), ()) + tuple(document.tags)
    agent = front_matter.text("agent")
    own_id = _own_id(note, kind)

    types = properties.relation_types(fields, kind)
    typed_status = front_matter.text(*fields.status) or _header_value(header, fields.status)
    found = properties.of_note(
        note, header, types, set(_keys_shown_elsewhere(note, kind, fields, when.date, own_id))
    )
    if kind == "ticket" or fields.is_tracker:
        found = properties.without_emails(found)
        tags = tuple(filter(None, map(value_links.without_emails, tags)))

    ticket = Ticket(front_matter.text("priority") or None, when.closed, changed=when.changed)
    entry = Entry(
        system=system,
        kind=kind,
        key=key,
        title=front_matter.text(*fields.title) or document.title or title_from_name(note.stem),
        source=note.path,
        type=front_matter.text(*fields.type) or None,
        summary=front_matter.text(*fields.summary) or document.summary,
        status=stated or by_place,
        date=when.date,
        time=when.time,
        created=when.created,
        tags=tuple(dict.fromkeys(tag.lstrip("#") for tag in tags)),
        history_reason=history.reason(note, folders),
        is_stated_current=is_stated_current,
        body=note.body,
        body_line=note.body_line,
        notice=notice,
        whole_file=True,
        names=tuple(name for names_key in fields.names for name in front_matter.items(names_key)),
        own_id=own_id,
        properties=tuple(found),
        relations=tuple(properties.relations_of(note, header, types, typed_status)),
        paths=rule_files.paths_of(front_matter),
        agent=agent or None,
        facts={"Agent": agent} if agent else {},
        details=ticket if kind == "ticket" else None,
    )
    own_stamps = tuple(stamp for stamp in note.stamps if stamp.is_of_the_file)
    return stamped.applied(reporter, entry, own_stamps) if own_stamps else entry


def claim_folder(tree: Tree, folder: str | None, apart: Collection[str] = ()) -> dict[Note, str]:
    """Claim every Markdown file below a folder. Map each note to its key, from `key_below`."""
    notes = map(tree.claim, tree.markdown(folder, apart))
    return {note: key_below(folder, note.path) for note in notes if note}


def key_below(folder: str | None, path: str) -> str:
    """Return a path relative to `folder`, without its extension."""
    return without_extension(path.removeprefix(f"{folder}/"))


def _header_value(header: Sequence[HeaderLine], keys: Collection[str]) -> str:
    return next((line.value for line in header if line.key in keys), "")


def _status(note: Note, kind: str, header: Sequence[HeaderLine], fields: Fields) -> Status:
    """Return the status that a note states, preferring its front matter to its header lines.

    A status from a header line gets no notice, since the body already shows that line.
    """
    front_matter = note.fields
    stated = status.of_front_matter(
        front_matter.text(*fields.status), front_matter.text(*fields.successor)
    )
    if stated.word:
        return stated
    if properties.names_successor(_header_value(header, fields.successor)):
        return Status(status.SUPERSEDED)
    line = next((line for line in header if line.key in fields.status), None)
    if line is None:
        return Status(None)
    is_likely_prose = line.is_section and kind not in _KINDS_WITH_LIFE_CYCLE
    return Status(status.of_header_line(line.value, is_likely_prose=is_likely_prose))


def _status_folders(kind: str, key: str) -> list[str]:
    """Return the folders in a key that may imply a status, such as `archive`.

    The owner's folder is excluded, since an agent may well be called `archive`.
    """
    if kind == "instruction":  # instructions for working in `archive/` are not archived
        return []
    folders = key.split("/")[:-1]
    return folders[1:] if KINDS[kind].has_owner else folders


def _own_id(note: Note, kind: str) -> str:
    """Return the id by which other notes refer to a note, such as `ADR-7`, or "".

    Many sites give every page an `id`, so outside tickets an id needs a prefix and a number.
    """
    stated_id = note.fields.text("id")
    if kind == "ticket" or (kind != "learning" and re.search(r"\D\d", stated_id)):
        return stated_id
    numbered = _DECISION_NUMBER.match(note.stem)
    if kind == "decision" and numbered and not dates.leading_day(note.stem):
        return f"ADR-{numbered[1]}"
    return ""


def _keys_shown_elsewhere(
    note: Note, kind: str, fields: Fields, date: str | None, own_id: str
) -> Iterator[str]:
    """Yield the keys whose values a page already shows, in its title or the line above it."""
    front_matter = note.fields
    for keys in (fields.title, fields.type, fields.status, fields.tags, fields.successor):
        yield next((key for key in keys if front_matter.text(key)), "")
    yield next((key for key in fields.date if date and front_matter.text(key).startswith(date)), "")
    yield from ("agent", *fields.shown_elsewhere)
    if history.stated_layer(note):
        yield history.LAYER_KEY
    if rule_files.paths_of(front_matter):
        yield rule_files.PATHS_KEY
    if own_id:
        yield "id"
    if kind == "ticket":
        yield "priority"
