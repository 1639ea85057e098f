"""Reading the bullets of KNOWLEDGE.md as entries.

Parsing is cached per file text, and entries are cached per bullet and tier. So an edit or a hit
does not rebuild the entries of the other bullets.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Contradiction, Knowledge
from learnsite.model.entry import Entry, PendingContradiction, ReviewItem
from learnsite.model.found import Found, SharedFile
from learnsite.source.note import Note
from learnsite.source.privacy.policy import View
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.rota import contradictions, glossary, knowledge_parser, metadata, tiers
from learnsite.systems.rota.contradictions import Queue
from learnsite.systems.rota.glossary import ParsedTerm
from learnsite.systems.rota.layout import KNOWLEDGE, NAME, SIDECAR, UMBRELLA, Project, Scope
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.parser import headline, plain
from learnsite.text.strings import first_sentence, short_slug

_PLACEHOLDER = re.compile(r"_\(.*\)_")  # what rota puts in a topic that has no bullets yet


class _Lesson(NamedTuple):
    """A parsed bullet from any topic except the glossary."""

    topic: str
    line: int
    title: str | None
    name: str  # identifies the bullet in the sidecar and the contradiction queue
    text: str
    preface: str


class _Usage(NamedTuple):
    """A bullet's tier and hit count, from the sidecar."""

    typed_tier: str
    hits: int


def read(tree: Tree, project: Project) -> Iterator[Found]:
    """Yield the lessons and terms of every scope."""
    queue = contradictions.read(tree, project)
    paths = {scope: tree.find(scope.folder, KNOWLEDGE) for scope in project.scopes}
    notes = {scope: tree.claim(path, keeps=metadata.COMMENTS) for scope, path in paths.items()}
    for scope, note in notes.items():
        if note:
            yield SharedFile(note.path, "knowledge")
            yield from _read_scope(tree, project, scope, note, queue)


def topic_of(entry: Entry) -> str:
    """Return the name of the topic that contains a lesson, a term or a decision."""
    return (
        entry.group.removesuffix(_scope_suffix(entry.scope or UMBRELLA))
        or knowledge_parser.GLOSSARY
    )


def _scope_suffix(name: str) -> str:
    return f" ({name})"


def _read_scope(
    tree: Tree, project: Project, scope: Scope, note: Note, queue: Queue
) -> Iterator[Entry]:
    sidecar = tiers.effective(tree, project, scope, queue)
    used_keys: set[str] = set()
    for bullet in _bullets(note):
        if isinstance(bullet, ParsedTerm):
            yield glossary.term_entry(tree, note.path, scope, bullet)
            continue
        keys = _record_keys(sidecar, bullet)
        used_keys.update(keys)
        usage = _usage(bullet, sidecar.get(keys[-1]))
        pending = tuple(queue.get(contradictions.key(bullet.topic, bullet.name), ()))
        yield _lesson_entry(tree, note.path, scope, bullet, usage, pending)
    if tree.view is View.ALL or "knowledge" in tree.options.sections:  # the report quotes titles
        tiers.report_orphans(tree, scope, sidecar, used_keys)


def _record_keys(sidecar: tiers.Sidecar, lesson: _Lesson) -> list[str]:
    """Return the sidecar keys tried for a lesson. The last is the one to use.

    If the exact name has no record and ends with a full stop, it is also tried without that.
    """
    exact = sidecar.key(lesson.topic, lesson.name)
    if sidecar.get(exact) or not lesson.name.endswith("."):
        return [exact]
    return [exact, sidecar.key(lesson.topic, lesson.name.rstrip("."))]


def _usage(lesson: _Lesson, record: tiers.Record | None) -> _Usage | None:
    """Return a lesson's tier and hits, or None if it has neither a title nor a record."""
    if record:
        return _Usage(str(record.get("tier", tiers.PROVISIONAL)), tiers.hits_of(record))
    return _Usage(tiers.PROVISIONAL, hits=0) if lesson.title else None


@cached
def _bullets(note: Note) -> tuple[_Lesson | ParsedTerm, ...]:
    found: list[_Lesson | ParsedTerm] = []
    for topic in knowledge_parser.topics(note.text):
        if topic.is_glossary:
            found.extend(map(glossary.parse_term, topic.bullets))
        else:
            found.extend(_lessons(topic))
    return tuple(found)


def _lessons(topic: knowledge_parser.Topic) -> Iterator[_Lesson]:
    """Yield a topic's lessons.

    The topic's prose becomes the first lesson's preface. In a topic with no bullets, the prose is
    itself a lesson.
    """
    prose = "\n".join(topic.prose).strip()
    if topic.bullets:
        yield _lesson(topic, topic.bullets[0], preface=prose)
        for bullet in topic.bullets[1:]:
            yield _lesson(topic, bullet)
    elif parse(prose).first_prose and not _PLACEHOLDER.fullmatch(prose):
        yield _lesson(topic, knowledge_parser.Bullet(topic.start, f"- {prose}".split("\n")))


def _lesson(
    topic: knowledge_parser.Topic, bullet: knowledge_parser.Bullet, preface: str = ""
) -> _Lesson:
    title = bullet.title
    text = bullet.text
    # hv keyed an untitled bullet by its first sentence, without backticks.
    name = title or first_sentence(metadata.split(text).text).replace("`", "")
    return _Lesson(
        topic=topic.name, line=bullet.start + 1, title=title, name=name, text=text, preface=preface
    )


@cached_reader
def _lesson_entry(
    reporter: Reporter,
    path: str,
    scope: Scope,
    lesson: _Lesson,
    usage: _Usage | None,
    pending: tuple[Contradiction, ...],
) -> Entry:
    key = short_slug(lesson.topic)
    group = lesson.topic
    if scope.repository:
        key = f"{scope.repository}/{key}"
        group += _scope_suffix(scope.repository)
    subject = PendingContradiction(lesson.topic, lesson.name, scope.repository)
    entry = Entry(
        system=NAME,
        kind="knowledge",
        key=key,
        title="",  # set below, since it may come from the summary
        source=path,
        line=lesson.line,
        preface=lesson.preface,
        group=group,
        waiting=tuple(
            ReviewItem("Contradiction", item.text, lesson.line, item.date, subject=subject)
            for item in pending
        ),
        details=Knowledge(usage.hits if usage else None, pending),
    )
    entry = metadata.with_text(reporter, entry, lesson.text, scope)
    title = lesson.title or headline(entry.summary) or "Untitled"
    status = _tier(reporter, usage.typed_tier, path, lesson.line) if usage else None
    return replace(entry, title=title, anchor=short_slug(plain(title)), status=status)


def _tier(reporter: Reporter, typed: str, path: str, line: int) -> str:
    if tier := tiers.known_tier(typed):
        return tier
    message = f"Its tier is '{typed}' in {SIDECAR}, and reads as provisional."
    remedy = f"Use {', '.join(tiers.TIERS)}."
    reporter.report("warning", "unknown-tier", path, line, message, remedy)
    return tiers.PROVISIONAL
