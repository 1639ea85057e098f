"""Making an entry of each lesson in a file. The lessons of one file share a page."""

from __future__ import annotations

import re
from dataclasses import replace
from enum import Enum, auto

from learnsite.cache import cached
from learnsite.model.entry import Entry, Relation
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.systems.layouts.lessons import labels, splitting
from learnsite.systems.layouts.lessons.splitting import Lesson
from learnsite.systems.notes import note_entry, status
from learnsite.text import dates
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import headline, plain
from learnsite.text.paths import folder_of, without_extension
from learnsite.text.strings import one_line, short_slug, shorten, title_from_name

NAME = "lessons"

_SUMMARY_LENGTH = 240
_LONGEST_TITLE = 200
_DATED_WITHIN = 40  # characters from the start of a lesson's text
_DATE_IN_BRACKETS = re.compile(r"\((\d{4}-\d\d-\d\d)\b")
_DATE_AT_START = re.compile(r"^(\(\d{4}-\d\d-\d\d[^)]*\)|\[?\d{4}-\d\d-\d\d\]?)[ :,.—–-]*")
_PLAIN_WORD = re.compile(r"[a-z]+,? ")  # not a name such as `iOS` or `package.json`
_DEFINITION = re.compile(r"^(?P<label>\[[^\]\n]+\]):.*(\n {2,}\S.*)*", re.MULTILINE)
_LIST_MARKER = re.compile(r" *([-*+]|\d+[.)]) +")
_CHECKBOX = re.compile(r"^\[[ xX]\] +")
_BOLD_LEAD = re.compile(r"\*\*(?P<title>(?>`[^`]*`|.)+?)\*\*[ :.—–-]*", re.DOTALL)
_RULE_AT_END = re.compile(r"\n\s*\n *([-*_])( *\1){2,}\s*$")
_ARCHIVED = re.compile(r"^\W*archiv(e|ed)?\b|[(\[_ .-]archived?\W*$", re.IGNORECASE)
_LOG_ID = re.compile(r"\[?((?:LRN|ERR|FEAT)-\d{8}-\w+)\]?\s*")
_USUAL_FOLDERS = ("", "tasks", "docs", ".learnings")


class Form(Enum):
    """Who writes a file, which decides how it is split into lessons."""

    FREE = auto()  # anyone, in any shape
    JULES = auto()  # an H2 for each lesson
    LEARNINGS = auto()  # an H2 for each lesson, with an id and fields


@cached_reader
def of_file(reporter: Reporter, note: Note, form: Form, is_dated_by_git: bool) -> list[Entry]:
    """Return a file's lessons. A file that cannot be split is one entry."""
    outline = Outline(note.text)
    # Jules' folder has two spellings, and journals of one name share a page.
    key = without_extension(note.path.lower() if form is Form.JULES else note.path)
    whole = note_entry(reporter, note, NAME, "knowledge", key)
    if any(map(is_archive, (whole.title, note.stem))) and not whole.is_stated_current:
        whole = replace(whole, status="archived")
    lessons = splitting.by_shape(outline) if form is Form.FREE else splitting.by_headings(outline)
    if not lessons:
        summary = _advice(labels.parts_of(note.body)) or whole.summary
        return [replace(whole, summary=summary, group=folder_of(note.path))]

    template = Entry(
        system=NAME,
        kind="knowledge",
        key=key,
        title="",
        source=note.path,
        status="archived" if whole.retired else None,
        tags=whole.tags,
        paths=whole.paths,
        checked=whole.checked,
        history_reason=whole.history_reason,
        is_stated_current=whole.is_stated_current,
        group=_page_title(note, whole.title, form),
    )
    found = []
    done = splitting.whole_file(outline).body
    for lesson in lessons:
        entry = _entry(template, note, outline, lesson)
        preface = in_dialect_of(note.body, _text(outline, done, lesson.start).strip("\n"))
        found.append(replace(entry, preface=preface, date=None if is_dated_by_git else entry.date))
        done = lesson.end
    if rest := _text(outline, done, len(outline.lines)):
        found[-1] = replace(found[-1], afterword=in_dialect_of(note.body, rest))
    return found


def is_archive(name: str) -> bool:
    """Return whether the name of a file or a section says that its lessons are archived."""
    return bool(_ARCHIVED.search(name))


def _page_title(note: Note, title: str, form: Form) -> str:
    if form is Form.JULES:
        return f"{title_from_name(note.stem)} (Jules)"
    folder = folder_of(note.path)
    return title if folder.lower() in _USUAL_FOLDERS else f"{title} ({folder})"


def _text(outline: Outline, start: int, end: int) -> str:
    """Return these lines, without the horizontal rule that may separate them from the next."""
    return _RULE_AT_END.sub("", f"\n\n{outline.text(start, end)}")[2:].rstrip()


def _entry(template: Entry, note: Note, outline: Outline, lesson: Lesson) -> Entry:
    text = lesson.row or _text(outline, lesson.body, lesson.end)
    heading, body = (lesson.heading, text) if lesson.heading or lesson.row else _split_item(text)
    body = in_dialect_of(note.body, _with_definitions(body, note.body))
    parts = labels.parts_of(body)
    summary = _advice(parts) or _DATE_AT_START.sub("", parse(body).summary)
    heading = one_line(plain(heading, code_mark="`"))
    title = dates.without_day(heading).rstrip(".:") or headline(summary or body) or heading
    is_archived = any(map(is_archive, lesson.topics))
    entry = replace(
        template,
        title=title,
        line=(lesson.start if lesson.heading else lesson.body) + 1,
        is_on_one_line=bool(lesson.row),
        anchor=short_slug(plain(heading or title)),
        summary=summary,
        status="archived" if is_archived else template.status,
        date=_date(lesson, heading, parts, body),
        body=body,
        body_line=lesson.body + 1,
    )
    log_id = _LOG_ID.match(heading)
    return _with_log_fields(entry, log_id[1], heading[log_id.end() :], parts) if log_id else entry


def _split_item(item: str) -> tuple[str, str]:
    """Return a list item's lead in bold, if it has one, and the rest, with its lines in place."""
    marker = _LIST_MARKER.match(item)
    indent = marker.end() if marker else 0
    text = re.sub(rf"\n {{1,{indent or 1}}}", "\n", _CHECKBOX.sub("", item[indent:]))
    lead = _BOLD_LEAD.match(text)
    if lead is None or " " not in lead["title"] or len(lead["title"]) > _LONGEST_TITLE:
        return "", text
    rest = text[lead.end() :]
    if rest[:1].islower() and lead[0].rstrip().endswith("**") and lead["title"][-1].isalnum():
        return "", text  # the bold words only start a sentence
    return one_line(lead["title"]), "\n" * lead[0].count("\n") + rest


def _with_definitions(part: str, whole: str) -> str:
    """Return a part of a file, with the links and footnotes that it uses from elsewhere in it."""
    lowered = part.lower()
    used = (text for label, text in _definitions(whole) if label in lowered and text not in part)
    return "\n\n".join((part, *used))


@cached
def _definitions(text: str) -> list[tuple[str, str]]:
    """Return the label, in lower case, and the text of each link definition and footnote."""
    prose = "\n".join(line for _, line in Outline(text).prose())
    return [(found["label"].lower(), found[0]) for found in _DEFINITION.finditer(prose)]


def _advice(parts: dict[str, str]) -> str:
    """Return the part of a lesson that says what to do, or ""."""
    advice = next((parts[label] for label in labels.ADVICE if label in parts), "")
    text = shorten(plain(advice, code_mark="`"), _SUMMARY_LENGTH)
    return text[:1].upper() + text[1:] if _PLAIN_WORD.match(text) else text


def _date(lesson: Lesson, heading: str, parts: dict[str, str], body: str) -> str | None:
    """Return the day in a lesson's heading, fields or text, or else in a heading above it."""
    in_brackets = _DATE_IN_BRACKETS.search(body)
    places = (
        heading,
        parts.get("logged") or parts.get("date") or "",
        body.lstrip()[:_DATED_WITHIN],
        in_brackets[1] if in_brackets else "",
        *reversed(lesson.topics),
    )
    return next(filter(None, map(dates.day_in, places)), None)


def _with_log_fields(entry: Entry, log_id: str, category: str, parts: dict[str, str]) -> Entry:
    """Return an entry of `.learnings/` with its fields. Its heading names only a category."""

    def listed(label: str) -> tuple[str, ...]:
        values = (plain(value).strip() for value in parts.get(label, "").split(","))
        return tuple(value for value in values if not status.is_placeholder(value))

    subject = parts.get("summary") or parts.get("requested capability") or category
    return replace(
        entry,
        title=shorten(plain(subject, code_mark="`"), _LONGEST_TITLE).rstrip(".") or log_id,
        anchor=short_slug(log_id),
        own_id=log_id,
        type=category or None,
        status=entry.status or status.of_header_line(parts.get("status", "")),
        tags=(*entry.tags, *listed("tags")),
        paths=listed("related files") or entry.paths,
        relations=tuple(Relation("related", name) for name in listed("see also")),
    )
