"""Reading glossary terms as entries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.found import Found, SharedFile
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.rota import knowledge_parser, metadata
from learnsite.systems.rota.layout import NAME, Project, Scope
from learnsite.text.strings import one_line, short_slug


class ParsedTerm(NamedTuple):
    """A term's line number, title and text, as parsed from its file."""

    line: int
    title: str
    text: str


def parse_term(bullet: knowledge_parser.Bullet) -> ParsedTerm:
    return ParsedTerm(bullet.start + 1, bullet.title or one_line(bullet.first_line), bullet.text)


def read_context(tree: Tree, project: Project) -> Iterator[Found]:
    """Yield the terms in CONTEXT.md, where early versions of hv kept the glossary."""
    note = tree.claim(tree.find(project.folder, "CONTEXT.md"), keeps=metadata.COMMENTS)
    if note is None:
        return
    yield SharedFile(note.path, "glossary")
    scope = project.root_scope
    for term in _context_terms(note):
        yield term_entry(tree, note.path, scope, term)


@cached
def _context_terms(note: Note) -> tuple[ParsedTerm, ...]:
    """Return the terms in CONTEXT.md, where a `##` section is one term or a list of terms."""
    bullets: list[knowledge_parser.Bullet] = []
    for topic in knowledge_parser.topics(note.text):
        if topic.bullets and all(map(_is_term, topic.bullets)):
            bullets.extend(topic.bullets)
        else:
            bullets.append(_as_one_term(topic))
    return tuple(map(parse_term, bullets))


def _is_term(bullet: knowledge_parser.Bullet) -> bool:
    return bool(bullet.title) and not bullet.has_title("Aliases:")


def _as_one_term(topic: knowledge_parser.Topic) -> knowledge_parser.Bullet:
    lines = [f"- **{topic.name}**", *topic.prose]
    for bullet in topic.bullets:
        lines.extend(bullet.lines)
    return knowledge_parser.Bullet(topic.start, lines)


@cached_reader
def term_entry(reporter: Reporter, path: str, scope: Scope, term: ParsedTerm) -> Entry:
    fields = {
        match["label"].lower(): metadata.split(match["value"]).text.strip()
        for match in knowledge_parser.TERM_FIELD.finditer(term.text)
    }
    typed_aliases = fields.get("aliases", "").replace(knowledge_parser.NO_ALIASES, "").split(",")
    aliases = tuple(alias.strip() for alias in typed_aliases if alias.strip())
    facts = {}
    if aliases:
        facts["Also"] = ", ".join(aliases)
    if fields.get("not"):
        facts["Not"] = fields["not"]
    # The terms of all scopes share one page.
    full_name = f"{scope.repository} {term.title}" if scope.repository else term.title
    entry = Entry(
        system=NAME,
        kind="term",
        key="",
        title=term.title,
        source=path,
        line=term.line,
        anchor=short_slug(full_name),
        names=aliases,
        facts=facts,
    )
    return metadata.with_text(
        reporter, entry, knowledge_parser.TERM_FIELD.sub("", term.text), scope
    )
