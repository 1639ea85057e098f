"""Telling a plain document that records past work from one that says what holds now.

Nothing declares this, so it goes by the evidence that holds across repositories. In doubt a
document is current: a guide that is wrongly buried costs more than a report that is wrongly shown.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.systems.notes.history import CODE_FOLDERS, outside_code
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of

# Each type of record, with the words that end its file name, its title or its folder's name.
_TYPES = {
    "a changelog": "change ?logs?|release notes?|更新日志|変更履歴",
    "a plan": "plans?|planning|proposals?|brainstorms?|prd|sprints?|计划|方案|計画|план",
    "a retrospective": "retros?|retrospectives?|post ?mortems?|incidents?|rca|复盘",
    "research": "research|investigations?|spikes?|findings|experiments?|analys[ie]s|调研|分析|調査",
    "a to-do log": "to ?dos?|tasks|backlog|next steps|follow ?ups?|action items|progress|tracker",
    "a session's notes": (
        "hand ?offs?|hand ?overs?|session (notes|logs?)|sessions? \\d+|meetings?( notes)?|"
        "(work|dev|development|progress|fix(es)?|activity|implementation) ?logs?|journal"
    ),
    "a report": (
        "reports?|audits?|reviews?|assessments?|evaluations?|summary|summaries|results|status|"
        "verification|recap|bericht|informe|relat[oó]rio|rapport|отч[её]т|报告|報告書?|总结|보고서"
    ),
    "a report of finished work": (
        "completed?|completion|done|success|implemented|applied|fix(es|ed)?|bug ?fix(es)?|hotfix|"
        "resolved|changes|improvements|完成|修复"
    ),
}
_ENDINGS = {name: re.compile(rf"(?<![a-z])({words})$") for name, words in _TYPES.items()}
_OPENINGS = {name: re.compile(rf"({words})(?![a-z])") for name, words in _TYPES.items()}
_CHANGELOG_NAMES = ("HISTORY", "History", "NEWS", "RELEASES")  # `history.md` may be about a feature
# As a folder's name, these are usually about the product: its status page, its results screen.
_NOT_FOLDERS = re.compile(r"(status|results|summary|verification|tracker|success|completion)$")
_RECORD_FOLDERS = ("history", "logs", "sessions", "stories", "issues", "blog", "posts", "releases")

# A document that says how to do something holds until it is changed, whatever its subject.
_STANDING = re.compile(
    r"\b(guides?|guidelines?|how ?to|how (we|it)|tutorials?|manual|handbook|runbooks?|playbook|"
    r"reference|templates?|polic(y|ies)|process|procedures?|conventions|standards|faq|"
    r"troubleshooting|recovery plan|response plan|quick ?start|getting started)\b|指南|手册"
)
# In these folders, a file named `audit.md` or `plan.md` is about a feature, or is a prompt.
_STANDING_FOLDER = re.compile(
    r"(\w+ )?(guides?|how ?tos?|tutorials?|runbooks?|references?|api|cli|commands?|concepts|"
    r"examples?|prompts?|agents|skills|workflows|rules|personas|roles|recipes|polic(y|ies))"
)
# The front matter of a page in a documentation site, whose authors keep it up to date.
_SITE_KEYS = ("sidebar_position", "sidebar_label", "sidebar", "sidebartitle", "nav_order", "weight")
_FRONT_PAGES = ("readme", "index", "summary")  # mdBook's table of contents is `SUMMARY.md`

_SIDE_WORDS = re.compile(r"( (v?\d+[a-z]?|final|draft|new|old|md|en|zh|cn|ja|ru|[a-z]))+$")
_TITLE_SEPARATOR = re.compile(r"\s[-—–|/]+\s|[:：(（—]| (?:for|of) ")
_MONTH = re.compile(
    r"\b20\d\d (0\d|1[0-2]|q[1-4])\b"
    r"|\b(q[1-4]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* ?(\d\d? )?20\d\d\b"
)
_STAGE = re.compile(r"\b(phase|sprint|milestone|wave|round|week|session|story|epic) ?\d")
_FINISHED = re.compile(r"(\w+ )?(completed?|done|implemented|shipped|resolved|fixed|closed)\b")
_ABANDONED = ("obsolete", "outdated", "historical", "abandoned", "cancelled")
_DAY_KEYS = ("date", "completed", "audit_date", "review_date", "report_date", "session")
_TASK_LISTS = ("tasks", "todo", "plan")
_FEWEST_TASKS = 5
_LARGEST_FEATURE = 10  # files


def reason(note: Note, entry: Entry) -> str:
    """Return why a document is history by its own path and content, as a clause, or ""."""
    *folders, _ = note.path.split("/")
    name = _words(note.stem)
    if dates.day_in(note.stem) or _MONTH.search(name):
        return "its name has a date"
    if dated := next(filter(dates.day_in, folders), None):
        return f"it is in the dated folder `{dated}`"
    if entry.status in _ABANDONED:
        return f"its status is {entry.status}"
    if name.startswith("readme") or name in _FRONT_PAGES[:2] or _STANDING.search(name):
        return ""
    if _ENDINGS["a changelog"].search(name) or note.stem in _CHANGELOG_NAMES:
        return "it is a changelog"
    return next(_signs(note, entry, name, _document_folders(folders)), "")


def _signs(note: Note, entry: Entry, name: str, folders: Sequence[str]) -> Iterator[str]:
    """Yield the weaker signs that a document is history, the most telling first."""
    title = entry.title.lower()
    is_guide = bool(_STANDING.search(_words(title))) or any(map(note.fields.text, _SITE_KEYS))
    # The nearest folder that says anything decides.
    place = next((one for one in reversed(folders) if _is_standing(one) or _holds_records(one)), "")
    if not (is_guide or _is_standing(place)):
        if found := _type_by_name(note.stem, name) or _type_by_title(title):
            yield f"it is {found}"
        if _STAGE.search(name):
            yield "it belongs to one stage of the work"
        if entry.status and _FINISHED.match(entry.status):
            yield "its status says that the work is finished"
        if dates.day_in(title) or _is_dated_record(note):
            yield "it is the record of one day"
        if _is_mostly_ticked(note):
            yield "it is a to-do log"
    if _holds_records(place) and not is_guide:
        yield f"it is in the folder `{place}`"


def of_finished_work(notes: Sequence[Note]) -> Mapping[str, str]:
    """Return a reason for each folder that holds one piece of work, all of whose tasks are done."""
    folders = [folder_of(note.path) for note in notes]
    return {
        folder: f"every task in `{note.stem}.md` beside it is done"
        for note, folder in zip(notes, folders, strict=True)
        if note.stem.lower() in _TASK_LISTS and "/" in folder and _boxes(note)[1:] == (0,)
        if _boxes(note)[0] and folders.count(folder) <= _LARGEST_FEATURE
    }


def _words(name: str) -> str:
    """Return a name as lower-case words, with one space between them."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _type_by_ending(words: str) -> str:
    head = _SIDE_WORDS.sub("", words)
    return next((name for name, ending in _ENDINGS.items() if ending.search(head)), "")


def _type_by_name(stem: str, words: str) -> str:
    """Return the type that a file name ends with, or that it starts with in capitals."""
    if words in _FRONT_PAGES:
        return ""
    opening = re.match(r"[A-Z]+[-_](?=.*[a-z])|(?i:todo|prd|fix|plan|research)[-_]", stem)
    by_opening = (name for name, start in _OPENINGS.items() if opening and start.match(words))
    return _type_by_ending(words) or next(by_opening, "")


def _type_by_title(title: str) -> str:
    """Return the type that a part of a title ends with, as in `Caching: test report`."""
    parts = [words for words in map(_words, _TITLE_SEPARATOR.split(title)) if words]
    if len(parts) == 1 and parts[0] in _FRONT_PAGES:
        return ""
    return next(filter(None, map(_type_by_ending, parts)), "")


def _document_folders(folders: Sequence[str]) -> list[str]:
    """Return the folders whose names may describe documents. Those in `src/` describe code."""
    found: list[str] = []
    in_code = False
    for name in outside_code(folders):
        in_code = name in ("src", "app", *CODE_FOLDERS) or (in_code and name not in ("doc", "docs"))
        found += [] if in_code else [name]
    return found


def _is_standing(folder: str) -> bool:
    return bool(_STANDING_FOLDER.fullmatch(_words(folder)))


def _holds_records(folder: str) -> bool:
    words = _SIDE_WORDS.sub("", _words(folder))
    if _NOT_FOLDERS.search(words):
        return False
    return bool(_type_by_ending(words) or words in _RECORD_FOLDERS or _STAGE.search(_words(folder)))


def _is_dated_record(note: Note) -> bool:
    """Return whether a document has a `Date:` line. One that is kept up says `Last updated:`."""
    keys = {line.key for line in parse(note.body).header}
    return not keys.isdisjoint(_DAY_KEYS) and keys.isdisjoint(("updated", "last_updated"))


def _is_mostly_ticked(note: Note) -> bool:
    ticked, open_boxes = _boxes(note)
    blocks = parse(note.body).text.count("\n") + 1
    return ticked >= _FEWEST_TASKS and (ticked + open_boxes) * 2 >= blocks


def _boxes(note: Note) -> tuple[int, int]:
    """Return the numbers of ticked and of open check boxes."""
    html = parse(note.body).html
    ticked = html.count('checked="checked"')
    return ticked, html.count('type="checkbox"') - ticked
