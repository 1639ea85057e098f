"""What the words of a file name, a title or a folder name say about a document.

A *record* tells of work at one time, as a plan or a report does. A *standing* document, such as a
guide, holds until someone changes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

CHANGELOG = "a changelog"
# Each type of record, with the words that name it. In English, the last word of a name is its type.
_TYPES = {
    CHANGELOG: "change ?log|changesets?|release notes?|更新日志|変更履歴",
    "a plan": "plans?|planning|planung|proposals?|brainstorms?|sprints?|计划|方案|計画|план",
    "a retrospective": "retros?|retrospectives?|post ?mortems?|incidents?|rca|复盘",
    "research": (
        "research|investigations?|spikes?|findings|experiments?|analysis|diagnosis|triage|"
        "comparison|"
        "调研|分析|诊断|調査"
    ),
    "a to-do log": (
        "to ?dos?|tasks|^task|task list|backlog|next (steps|actions)|"
        "follow ?ups?|action items|progress|tracker"
    ),
    "a log of work": (
        r"hand ?offs?|hand ?overs?|session (notes|logs?)|meetings?( notes)?|journal|"
        r"(work|dev|development|progress|fix|fixes|review|testing|implementation) ?logs?"
    ),
    "a report": (
        "reports?|audits?|reviews?|assessments?|inspections?|evaluations?|summary|summaries|"
        "results|status|verification|recap|snapshot|"
        "bericht|informe|relat[oó]rio|rapport|отч[её]т|报告|報告書?|总结|보고서"
    ),
    "a report of finished work": (
        "completed?|completion|done|success|implemented|applied|fix(es|ed)?|bug ?fix(es)?|hotfix|"
        "resolved|changes|improvements|完成|修复"
    ),
}
_ENDINGS = {name: re.compile(rf"(?<![a-z])({words})$") for name, words in _TYPES.items()}
_OPENINGS = {name: re.compile(rf"({words})(?![a-z])") for name, words in _TYPES.items()}
# A name's first word is its type if it is in capitals, as in `AUDIT-login`, or is one of these.
_TYPE_FIRST = re.compile(r"[A-Z]+[-_](?=.*[a-z])|(?i:todo|fix|plan|research)[-_]")
# These may follow the type, as in `report v2 final`.
_SIDE_WORDS = re.compile(r"( (v?\d+[a-z]?|final|draft|new|old|md|en|zh|cn|ja|ru|[a-z]))+$")
_TITLE_SEPARATOR = re.compile(r"\s[-—–|/]+\s|[:：(（—]| (?:for|of) ")
_STAGE = re.compile(
    r"\b(phase|stage|sprint|milestone|wave|round|week|session|story|epic) ?\d|^step\d"
)
_MONTH = re.compile(
    r"\b20\d\d (0\d|1[0-2]|q[1-4])\b"
    r"|\b(q[1-4]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* ?(\d\d? )?20\d\d\b"
)

# The sections of a plan or a report. A guide may have one or two of them.
_RECORD_SECTION = re.compile(
    r"[\d ]*((implementation|migration|rollout|test|testing) (plan|phases|order)|phase(?= \d)|"
    r"open questions|(success|acceptance) (criteria|metrics)|files (to|changed|modified|created)|"
    r"problem statement|root cause|recommendation|executive summary|estimated effort|changes made|"
    r"proposed|current state|non goals|risks|findings|deliverables|remaining work|out of scope)"
)
_FEWEST_RECORD_SECTIONS = 3

_RECORD_FOLDERS = (
    "history",
    "logs",
    "sessions",
    "stories",
    "issues",
    "blog",
    "posts",
    "releases",
    "implementations",
    "changelog d",
    "newsfragments",
)
# As a folder's name, these are usually a part of the product, such as its status page.
_NOT_RECORD_FOLDER = re.compile(
    r"(status|results|summary|verification|tracker|success|completion)$"
)

_HINT_IN_NAME = re.compile(
    r"\b(roadmap|vision|ideas?|prd|rfc|proposal|plan|migrat\w+|upgrad\w+|refactor(ing)?|why|"
    r"licen[cs]es?)\b"
)
_HINT_IN_FOLDER = re.compile(
    r"\b(designs?|rfcs?|proposals|planning|experimental|ideas|migrations|blog|articles|posts)\b"
)

_STANDING = re.compile(
    r"\b(guides?|guidelines?|how ?to|how (we|it)|tutorials?|handbook|runbooks?|playbook|"
    r"templates?|troubleshooting|recovery plan|incident response|definition of|"
    r"quick ?start|getting started)\b"
    r"|^\w+ing (an?|your) |roadmap$|^lessons$|指南|手册"
    r"|\b(manual|reference|commands?|polic(y|ies)|process|procedures?|conventions|standards|faq)$"
)
# In these folders, a file named `audit.md` or `plan.md` is about a feature, or is a prompt.
_STANDING_FOLDER = re.compile(
    r"(\w+ )?(guides?|how ?tos?|tutorials?|runbooks?|references?|api|cli|commands?|concepts|"
    r"codebase|examples?|\w*prompts?|\w*agents|skills|plugins|workflows|rules|personas|roles|"
    r"recipes|polic(y|ies))"
)


def as_words(name: str) -> str:
    """Return a name as lower-case words, with one space between them."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def type_by_name(stem: str) -> str:
    """Return the type of record that a file name gives, such as "a plan", or ""."""
    words = as_words(stem)
    if stem.endswith("_IMPLEMENTATION"):  # an agent's report; in lower case it is often a guide
        return "a report"
    by_opening = (name for name, opening in _OPENINGS.items() if opening.match(words))
    return _type_by_ending(words) or (next(by_opening, "") if _TYPE_FIRST.match(stem) else "")


def type_by_title(title: str) -> str:
    """Return the type of record that a part of a title gives, as in `Caching: test report`."""
    return next(filter(None, map(_type_by_ending, _parts(title))), "")


def are_sections_of_a_record(headings: Iterable[str]) -> bool:
    matches = (_RECORD_SECTION.match(as_words(heading)) for heading in headings)
    return len({match[1] for match in matches if match}) >= _FEWEST_RECORD_SECTIONS


def names_a_stage(name: str) -> bool:
    return bool(_STAGE.search(as_words(name)))


def names_a_month(name: str) -> bool:
    return bool(_MONTH.search(as_words(name)))


def may_be_a_record(path: str) -> bool:
    """Return whether a path hints at a record, too weakly to make its document history."""
    folder, _, name = path.rpartition("/")
    return bool(_HINT_IN_NAME.search(as_words(name)) or _HINT_IN_FOLDER.search(as_words(folder)))


def is_standing(name_or_title: str) -> bool:
    return any(map(_STANDING.search, _parts(name_or_title)))


def is_standing_folder(name: str) -> bool:
    return bool(_STANDING_FOLDER.fullmatch(as_words(name)))


def is_record_folder(name: str) -> bool:
    words = _SIDE_WORDS.sub("", as_words(name))
    if _NOT_RECORD_FOLDER.search(words):
        return False
    return bool(_type_by_ending(words)) or words in _RECORD_FOLDERS or names_a_stage(name)


def _parts(title: str) -> list[str]:
    return [as_words(part) for part in _TITLE_SEPARATOR.split(title)]


def _type_by_ending(words: str) -> str:
    head = _SIDE_WORDS.sub("", words)
    return next((name for name, ending in _ENDINGS.items() if ending.search(head)), "")
