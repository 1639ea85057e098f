"""Telling a plain document that records past work from one that says what holds now.

Nothing declares this, so it goes by the evidence that holds across repositories. In doubt a
document is current: a guide that is wrongly buried costs more than a report that is wrongly shown.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.systems.layouts.docs import record_words as words
from learnsite.systems.layouts.readers import checkboxes
from learnsite.systems.notes.history import CODE_FOLDERS
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.paths import name_of, without_extension

_CHANGELOG_NAMES = ("HISTORY", "History", "NEWS", "RELEASES")  # `history.md` may be a feature's
_FRONT_PAGE = re.compile(r"readme.*|_?index|SUMMARY", re.IGNORECASE)
_CONTENTS_TITLES = ("summary", "table of contents")  # of the `SUMMARY.md` of mdBook and GitBook
# The front matter of a page in a documentation site, whose authors keep it up to date.
_SITE_KEYS = {"sidebar_position", "sidebar_label", "sidebar", "sidebarTitle", "nav_order", "weight"}
_DAY_KEYS = ("date", "completed", "audit_date", "review_date", "report_date", "session")

_PAST = "archived|deprecated|obsolete|outdated|superseded|historical"
# As in a title `[Archived] ...`, a banner `Deprecated: ...`, or `This document is outdated`.
_SAYS_SO = re.compile(
    rf"^\W*({_PAST})\s*([\]):.!—–-]|$)|[(\[]({_PAST})[)\]]\s*$"
    r"|^\W*(historical|archived)\b"
    rf"|\bthis (doc|document|page|file) (is|has been) (now )?(an? )?({_PAST})",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING_BLOCKS = 3
_ABANDONED = ("obsolete", "outdated", "historical", "abandoned", "cancelled")
_PROPOSED = re.compile(r"propos|plann|design|ready for (review|implementation)")
_FINISHED = re.compile(r"(\w+ )?(completed?|done|resolved|fixed|closed)\b")

# Such a document is often dated or called complete, and still holds.
_IN_FORCE = re.compile(r"architecture|contract|specification|requirements|\bprd\b", re.IGNORECASE)

_TASK_LISTS = ("tasks", "todo", "plan")
_FEWEST_TASKS = 5
_LARGEST_FEATURE = 10  # files
_FEWEST_RECORDS = 3  # in a folder, for its other documents to count as records too
_GENERAL_FOLDERS = ("", "doc", "docs", "documentation")


class _Verdict(NamedTuple):
    reason: str = ""  # why the document is history
    is_standing: bool = False  # it is known to be current, whatever lies beside it


def with_reasons(documents: Sequence[Entry]) -> list[Entry]:
    """Return the documents, each with its `history_reason` if it is history."""
    verdicts = {entry: _verdict(entry) for entry in documents}
    by_folder = defaultdict(list)
    for entry in documents:
        by_folder[entry.group].append(entry)
    shared = {folder: _shared_reason(beside, verdicts) for folder, beside in by_folder.items()}
    return [
        _with_reason(entry, reason or ("" if is_standing else shared[entry.group]))
        for entry, (reason, is_standing) in verdicts.items()
    ]


def own_reason(entry: Entry) -> str:
    """Return why one document is history, without regard to those beside it, or ""."""
    return _verdict(entry).reason


@cached
def _with_reason(entry: Entry, reason: str) -> Entry:
    return replace(entry, history_reason=reason)


@cached
def _verdict(entry: Entry) -> _Verdict:
    """Judge a document by its own path and content."""
    if reason := entry.history_reason or next(_sure_signs(entry), ""):
        return _Verdict(reason)
    place = _telling_folder(entry.group)
    if words.is_standing_folder(place) or _is_standing(entry):
        return _Verdict(is_standing=True)
    is_guide = words.is_standing(entry.title)
    if not is_guide and (reason := next(_likely_signs(entry), "")):
        return _Verdict(reason)
    return _Verdict(f"it is in the folder `{place}`") if place else _Verdict(is_standing=is_guide)


def _sure_signs(entry: Entry) -> Iterator[str]:
    """Yield the signs that make even a guide history."""
    stem = _stem(entry)
    if dates.day_in(stem) or words.names_a_month(stem):
        yield "its name has a date"
    for folder in filter(dates.day_in, entry.group.split("/")):
        yield f"it is in the dated folder `{folder}`"
    if entry.status in _ABANDONED:
        yield f"its status is {entry.status}"
    opening = parse(entry.body).text.split("\n", _OPENING_BLOCKS)[:_OPENING_BLOCKS]
    if any(map(_SAYS_SO.search, (entry.title, *opening))):
        yield "it says so at its top"
    if words.type_by_name(stem) == words.CHANGELOG or stem in _CHANGELOG_NAMES:
        yield f"it is {words.CHANGELOG}"


def _is_standing(entry: Entry) -> bool:
    stem = _stem(entry)
    if stem.lower() == "summary" and entry.title.lower() not in _CONTENTS_TITLES:
        return False
    is_a_sites_page = any(one.name in _SITE_KEYS for one in entry.properties)
    return is_a_sites_page or bool(_FRONT_PAGE.fullmatch(stem)) or words.is_standing(stem)


def _likely_signs(entry: Entry) -> Iterator[str]:
    """Yield the signs that a document is a record, the most telling first."""
    stem = _stem(entry)
    if found := words.type_by_name(stem) or words.type_by_title(entry.title):
        yield f"it is {found}"
    if words.names_a_stage(stem):
        yield "it belongs to one stage of the work"
    if dates.day_in(entry.title):
        yield "its title has a date"
    if _IN_FORCE.search(f"{stem} {entry.title}"):
        return
    if entry.title.startswith(("✅", "🎉")) or _FINISHED.match(entry.status or ""):
        yield "it says that its work is finished"
    if _PROPOSED.match(entry.status or ""):
        yield "it is a proposal"
    if words.are_sections_of_a_record(heading.text for heading in parse(entry.body).headings):
        yield "it has the sections of a plan or a report"
    if _is_dated_once(entry):
        yield "it is the record of one day"
    boxes, blocks = _boxes(entry), parse(entry.body).text.count("\n") + 1
    if sum(boxes) >= _FEWEST_TASKS and len(boxes) * 2 >= blocks:
        yield "it is a to-do log"


def _shared_reason(beside: Sequence[Entry], verdicts: Mapping[Entry, _Verdict]) -> str:
    """Return why the documents of one folder are history together, or ""."""
    if name_of(beside[0].group).lower() in _GENERAL_FOLDERS:
        return ""
    for entry in beside if len(beside) <= _LARGEST_FEATURE else ():
        if _stem(entry).lower() in _TASK_LISTS and set(_boxes(entry)) == {True}:
            return f"every task in `{name_of(entry.source)}` beside it is done"
    records = sum(bool(verdicts[entry].reason) for entry in beside)
    is_mostly_records = records >= _FEWEST_RECORDS and records * 3 >= len(beside) * 2
    return "most documents in its folder are" if is_mostly_records else ""


def _stem(entry: Entry) -> str:
    return without_extension(name_of(entry.source))


def _telling_folder(folder: str) -> str:
    """Return the last name on a path that is one for standing documents or for records, or ""."""
    found = ""
    in_code = False  # there, a folder such as `reports` is named for a feature
    for name in folder.split("/"):
        in_code = name in ("app", *CODE_FOLDERS) or (in_code and name not in _GENERAL_FOLDERS)
        if words.is_standing_folder(name) or (not in_code and words.is_record_folder(name)):
            found = name
    return found


def _is_dated_once(entry: Entry) -> bool:
    """Return whether a document has a `Date:` line. One that is kept up says `Last updated:`."""
    keys = {line.key for line in parse(entry.body).header}
    return not keys.isdisjoint(_DAY_KEYS) and keys.isdisjoint(("updated", "last_updated"))


def _boxes(entry: Entry) -> list[bool]:
    """Return, for each of a document's checkboxes, whether it is ticked."""
    has_any = "task-list-item" in parse(entry.body).html  # spares most documents a second parse
    return [box.is_ticked for box in checkboxes.of_text(entry.body)] if has_any else []
