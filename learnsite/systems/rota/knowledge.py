"""Knowledge bullets and glossary terms as entries."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.details import Knowledge
from learnsite.model.entry import Entry, PendingContradiction, Waiting
from learnsite.source.publishing import View
from learnsite.source.tree import Tree
from learnsite.systems.rota import grammar, tiers
from learnsite.systems.rota.layout import NAME, UMBRELLA, Project, Scope
from learnsite.text.document import parse
from learnsite.text.parser import headline, plain
from learnsite.text.words import first_sentence, one_line, short_slug

FILE = "KNOWLEDGE.md"


def read(tree: Tree, project: Project) -> Iterator[Entry]:
    queue = tiers.contradictions(tree, project)
    for scope in project.scopes:
        if note := tree.claim(tree.find(scope.folder, FILE)):
            tree.indexes[note.path] = "knowledge"
            state = tiers.effective(tree, project, scope, queue)
            for topic in grammar.topics(note.text):
                if topic.is_glossary:
                    yield from (_term(tree, note.path, scope, bullet) for bullet in topic.bullets)
                else:
                    yield from _topic(tree, note.path, scope, topic, state, queue)
            if (
                tree.view is View.ALL or "knowledge" in tree.options.sections
            ):  # the report quotes titles
                tiers.report_orphans(tree, scope, state)
    if note := tree.claim(tree.find(project.folder, "CONTEXT.md")):  # where hv first kept its terms
        tree.indexes[note.path] = "glossary"
        for topic in grammar.topics(note.text):
            if topic.bullets and all(
                bullet.title and bullet.title.lower() != "aliases:" for bullet in topic.bullets
            ):
                terms = topic.bullets
            else:
                lines = [*topic.prose, *(line for bullet in topic.bullets for line in bullet.lines)]
                terms = [grammar.Bullet(topic.start, [f"- **{topic.name}**", *lines])]
            yield from (_term(tree, note.path, project.scopes[0], term) for term in terms)


def with_metadata(tree: Tree, entry: Entry, text: str, scope: Scope) -> Entry:
    """Give an entry its text, and what the comments in that text say."""
    found = grammar.metadata(text)
    entry.body, entry.body_line, entry.summary = found.text, entry.line, parse(found.text).summary
    entry.date = tree.day(found.date or "", entry.source, entry.line)
    entry.paths, entry.paths_root = found.paths or (), scope.code
    if found.paths is None:
        message = "Its `paths` list is not valid, so rota ignores the whole list."
        tree.report(
            "warning",
            "invalid-paths",
            entry.source,
            entry.line,
            message,
            'Write it like ["src/**"].',
        )
    if found.commit:
        entry.commit = found.commit
        entry.facts = {**entry.facts, "Commit": found.commit}
    if scope.name != UMBRELLA:
        entry.scope = scope.name
        entry.facts = {**entry.facts, "Scope": scope.name}
    return entry


def _topic(
    tree: Tree,
    path: str,
    scope: Scope,
    topic: grammar.Topic,
    state: tiers.Tiers,
    queue: tiers.Queue,
) -> Iterator[Entry]:
    scoped = scope.name != UMBRELLA
    key = f"{scope.name}/{short_slug(topic.name)}" if scoped else short_slug(topic.name)
    preface = "\n".join(topic.prose).strip()
    bullets = topic.bullets
    if not bullets and parse(preface).summary and not re.fullmatch(r"_\(.*\)_", preface):
        bullets, preface = [grammar.Bullet(topic.start, f"- {preface}".split("\n"))], ""
    for bullet in bullets:
        entry = with_metadata(
            tree, Entry(NAME, "knowledge", key, "", path, bullet.start + 1), bullet.text, scope
        )
        # hv keyed an untitled bullet by its first sentence, without backticks.
        name = bullet.title or first_sentence(entry.body).replace("`", "")
        entry.title = bullet.title or headline(entry.summary) or "Untitled"
        entry.anchor, entry.preface, preface = short_slug(plain(entry.title)), preface, ""
        entry.group = f"{topic.name} ({scope.name})" if scoped else topic.name
        record = state.get(topic.name, name) or state.get(topic.name, name.rstrip("."))
        pending = tuple(queue.get(tiers.queue_key(topic.name, name), ()))
        entry.details = Knowledge(contradictions=pending)
        subject = PendingContradiction(topic.name, name, scope.name if scoped else None)
        entry.waiting = tuple(
            Waiting("Contradiction", item.text, entry.line, item.date, subject=subject)
            for item in pending
        )
        if record or bullet.title:
            record = record or {}
            entry.status = tiers.tier_of(record)
            if str(record.get("tier", entry.status)).strip().lower() != entry.status:
                message = (
                    f"Its tier is '{record['tier']}' in {tiers.SIDECAR}, and reads as provisional."
                )
                tree.report(
                    "warning",
                    "unknown-tier",
                    path,
                    entry.line,
                    message,
                    f"Use {', '.join(tiers.TIERS)}.",
                )
            entry.details = Knowledge(tiers.hits_of(record), pending)
        yield entry


def _term(tree: Tree, path: str, scope: Scope, bullet: grammar.Bullet) -> Entry:
    title = bullet.title or one_line(bullet.lines[0][2:])
    anchor = short_slug(title if scope.name == UMBRELLA else f"{scope.name} {title}")
    entry = Entry(NAME, "term", "", title, path, bullet.start + 1, anchor)
    fields = {
        match[1].lower(): grammar.metadata(match[2]).text.strip()
        for match in grammar.TERM_FIELD.finditer(bullet.text)
    }
    with_metadata(tree, entry, grammar.TERM_FIELD.sub("", bullet.text), scope)
    entry.names = tuple(
        filter(
            None,
            (name.strip() for name in fields.get("aliases", "").replace("_none_", "").split(",")),
        )
    )
    entry.facts = {**entry.facts} | {
        label: text
        for label, text in (("Also", ", ".join(entry.names)), ("Not", fields.get("not")))
        if text
    }
    return entry
