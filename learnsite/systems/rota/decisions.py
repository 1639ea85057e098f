"""DECISIONS.md: `##` topics of `###` decisions. Here, unlike in KNOWLEDGE.md, code fences are honoured."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.rota.knowledge import with_metadata
from learnsite.systems.rota.layout import NAME, Project
from learnsite.text.outline import Outline
from learnsite.text.parser import plain
from learnsite.text.words import as_label, one_line, short_slug

FILE = "DECISIONS.md"
_STATUS = re.compile(r"\*+status[.:]?\*+[.:]?\s*((retired|superseded)\b.*)", re.IGNORECASE)
_LABEL = re.compile(r"\*+(why|forbids|permits|status)[.:]?\*", re.IGNORECASE)
_AUTO_LOGGED = re.compile(r"<!--\s*\[Auto:Loop\].*?(\d{4}-\d\d-\d\d)")


@dataclass
class Decision:
    title: str
    start: int
    end: int
    status: str = "active"
    status_line: int | None = None


@dataclass
class Topic:
    name: str
    start: int
    end: int
    decisions: list[Decision] = field(default_factory=list)


def quotable(title: str) -> str:
    """Return a title as a status line names it. rota takes no `"` between that line's own quotes."""
    return title.replace('"', "'")


def topics(outline: Outline) -> list[Topic]:
    found: list[Topic] = []
    for section in outline.sections:
        if not outline.lines[section.start].startswith("#"):
            continue
        if section.level == 2:
            found.append(Topic(section.title, section.start, section.end))
        elif section.level == 3 and found:
            decision = Decision(section.title, section.start, section.end)
            for number, line in outline.prose(section.body, section.end):
                if status := _STATUS.match(line):
                    decision.status, decision.status_line = status[2].lower(), number
            found[-1].decisions.append(decision)
    return found


def read(tree: Tree, project: Project) -> Iterator[Entry]:
    note = tree.claim(tree.find(project.folder, FILE))
    if note is None:
        return
    tree.indexes[note.path] = "decisions"
    outline = Outline(note.text)
    found = topics(outline)
    titles = {
        quotable(decision.title).lower(): decision.title
        for topic in found
        for decision in topic.decisions
    }
    for topic in found:
        preface = (
            outline.text(topic.start + 1, topic.decisions[0].start).strip()
            if topic.decisions
            else ""
        )
        for decision in topic.decisions:
            anchor, line = short_slug(plain(decision.title)), decision.start + 1
            entry = Entry(
                NAME, "decision", short_slug(topic.name), decision.title, note.path, line, anchor
            )
            with_metadata(tree, entry, _body(outline, decision), project.scopes[0])
            entry.status, entry.group, entry.body_line = decision.status, topic.name, line + 1
            entry.preface, preface = preface, ""
            if logged := _AUTO_LOGGED.search(entry.body):
                entry.date = entry.date or tree.day(logged[1], note.path, line)
            if decision.status_line and (
                status := _STATUS.match(outline.lines[decision.status_line])
            ):
                entry.notice = _notice(one_line(status[1]), titles)
            yield entry


def _body(outline: Outline, decision: Decision) -> str:
    """Each label starts a paragraph, even where it was typed straight under the last one."""
    lines: list[str] = []
    for number in range(decision.start + 1, decision.end):
        line = "" if number == decision.status_line else outline.lines[number]
        crowded = lines and lines[-1] and number not in outline.code and _LABEL.match(line)
        lines.append(f"\n{line}" if crowded else line)
    return "\n".join(lines)


def _notice(status: str, titles: dict[str, str]) -> str:
    """The status, with the decision that replaced this one as a link."""
    match = re.search(r'by ["“](.+)["”]', status)
    title = titles.get(quotable(match[1]).lower()) if match else None
    if not (match and title):
        return status
    link = f"[{as_label(title)}]({FILE}#{short_slug(plain(title))})"
    return f"{status[: match.start()]}by {link}{status[match.end() :]}"
