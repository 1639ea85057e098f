"""Reading DECISIONS.md, which has `##` topics that contain `###` decisions.

Unlike in KNOWLEDGE.md, a heading inside a code fence is ignored.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.rota import metadata
from learnsite.systems.rota.layout import DECISIONS, NAME, Project, Scope
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import as_label, one_line, short_slug

ACTIVE = "active"

_TOPIC_LEVEL = 2
_DECISION_LEVEL = 3
# Such as `*Status.* Superseded 2026-05-02 by "New".`
_STATUS = re.compile(
    r"\*+status[.:]?\*+[.:]?\s*(?P<sentence>(?P<status>retired|superseded)\b.*)", re.IGNORECASE
)
_SUCCESSOR = re.compile(r'by ["“](?P<title>.+)["”]')
_LABEL = re.compile(r"\*+(why|forbids|permits|status)[.:]?\*", re.IGNORECASE)
_AUTO_LOGGED = re.compile(r"<!--\s*\[Auto:Loop\].*?(?P<day>\d{4}-\d\d-\d\d)")


@dataclass(frozen=True)
class DecisionSection:
    """A decision's position and status. Lines count from 0, and `end` is exclusive."""

    title: str
    start: int
    end: int
    status: str = ACTIVE
    status_line: int | None = None
    status_sentence: str = ""


@dataclass
class Topic:
    name: str
    start: int
    end: int
    decisions: list[DecisionSection] = field(default_factory=list)


class _ParsedDecision(NamedTuple):
    """The values from the file that a decision's entry is built from."""

    topic: str
    title: str
    line: int
    status: str
    text: str
    preface: str
    notice: str


def quotable(title: str) -> str:
    """Return a title as written in a status line, where rota allows no `"` inside the quotes."""
    return title.replace('"', "'")


def topics(outline: Outline) -> list[Topic]:
    """Return the topics with their decisions. Underlined headings are ignored, as in rota."""
    found: list[Topic] = []
    for section in outline.sections:
        if not outline.lines[section.start].startswith("#"):
            continue
        if section.level == _TOPIC_LEVEL:
            found.append(Topic(section.title, section.start, section.end))
        elif section.level == _DECISION_LEVEL and found:
            found[-1].decisions.append(_decision_section(outline, section))
    return found


def _decision_section(outline: Outline, section: Section) -> DecisionSection:
    """Return a decision's position and status. If it has several status lines, the last wins."""
    decision = DecisionSection(section.title, section.start, section.end)
    for number, line in outline.prose(section.body, section.end):
        if match := _STATUS.match(line):
            decision = replace(
                decision,
                status=match["status"].lower(),
                status_line=number,
                status_sentence=one_line(match["sentence"]),
            )
    return decision


def read(tree: Tree, project: Project) -> Iterator[Found]:
    """Yield the project's decisions."""
    note = tree.claim(tree.find(project.folder, DECISIONS), keeps=metadata.COMMENTS)
    if note is None:
        return
    yield SharedFile(note.path, "decisions")
    scope = project.root_scope
    for decision in _decisions(note):
        yield _entry(tree, note.path, scope, decision)


@cached
def _decisions(note: Note) -> tuple[_ParsedDecision, ...]:
    outline = Outline(note.text)
    all_topics = topics(outline)
    titles = {
        quotable(decision.title).lower(): decision.title
        for topic in all_topics
        for decision in topic.decisions
    }
    return tuple(
        _ParsedDecision(
            topic=topic.name,
            title=decision.title,
            line=decision.start + 1,
            status=decision.status,
            text=_text(outline, decision),
            preface=_preface(outline, topic, decision),
            notice=_notice(decision.status_sentence, titles),
        )
        for topic in all_topics
        for decision in topic.decisions
    )


@cached_reader
def _entry(reporter: Reporter, path: str, scope: Scope, decision: _ParsedDecision) -> Entry:
    entry = Entry(
        system=NAME,
        kind="decision",
        key=short_slug(decision.topic),
        title=decision.title,
        source=path,
        line=decision.line,
        anchor=_anchor(decision.title),
        status=decision.status,
        notice=decision.notice,
        preface=decision.preface,
        group=decision.topic,
    )
    entry = metadata.with_text(reporter, entry, decision.text, scope)
    date = entry.date
    if not date and (logged := _AUTO_LOGGED.search(entry.body)):
        date = reporter.day(logged["day"], path, decision.line)
    return replace(entry, date=date, body_line=decision.line + 1)


def _anchor(title: str) -> str:
    return short_slug(plain(title))


def _preface(outline: Outline, topic: Topic, decision: DecisionSection) -> str:
    """Return the topic's introduction, if this is its first decision."""
    if decision is not topic.decisions[0]:
        return ""
    return outline.text(topic.start + 1, decision.start).strip()


def _text(outline: Outline, decision: DecisionSection) -> str:
    """Return the text below a decision's heading, with the status line blanked.

    A label such as `*Why.*` always starts a new paragraph, even if no blank line precedes it.
    """
    lines: list[str] = []
    for number in range(decision.start + 1, decision.end):
        line = "" if number == decision.status_line else outline.lines[number]
        is_label = number not in outline.code and _LABEL.match(line)
        if is_label and lines and lines[-1]:
            lines.append("")
        lines.append(line)
    return "\n".join(lines)


def _notice(sentence: str, titles: Mapping[str, str]) -> str:
    """Return the status sentence, with the superseding decision's title turned into a link."""
    successor = _SUCCESSOR.search(sentence)
    if successor is None:
        return sentence
    title = titles.get(quotable(successor["title"]).lower())
    if not title:
        return sentence
    link = f"[{as_label(title)}]({DECISIONS}#{_anchor(title)})"
    return f"{sentence[: successor.start()]}by {link}{sentence[successor.end() :]}"
