"""The places of the systems that have writers of their own. A ledger holds only events."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from learnsite.authoring import likeness
from learnsite.authoring.lesson import Lesson, as_one_line
from learnsite.authoring.places import folders
from learnsite.authoring.places.place import Place, Repository, name_for
from learnsite.errors import FieldError
from learnsite.systems import atl, canon, rota, vault
from learnsite.systems.atl.capture.routing import Router
from learnsite.systems.canon import commands as canon_commands
from learnsite.systems.rota import layout as rota_layout
from learnsite.systems.rota.commands import KnowledgeCommands
from learnsite.systems.rota.knowledge import topic_of
from learnsite.systems.vault import layout as vault_layout
from learnsite.systems.vault.session_writer import Closer
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import name_of, without_extension

_ROTA_TOPIC = "General"
_AUTHOR = "learnsite"  # of an atl journal, or a vault's session


def of_rota(repository: Repository, _: Lesson) -> Iterator[Place]:
    bullets = repository.of_system(rota.NAME, "knowledge")

    def write(lesson: Lesson) -> None:
        near = likeness.nearest(lesson, bullets)
        topic = lesson.topic or (topic_of(near) if near else _ROTA_TOPIC)
        editor = KnowledgeCommands(repository.tree.options, repository.working, None)
        title, body = lesson.title, as_one_line(lesson, "rota")
        if not editor.editor(repository.draft).add(topic, title, body, lesson.paths):
            raise FieldError("title", f"the topic '{topic}' has it already, and rota allows one.")

    if project := rota_layout.find(repository.tree):
        yield Place(f"{project.folder}/{rota_layout.KNOWLEDGE}", len(bullets), write)


def of_atl(repository: Repository, _: Lesson) -> Iterator[Place]:
    """Yield atl's wiki. Agents' children alone show the system too, but less surely."""
    pages = repository.of_system(atl.NAME, "wiki", "journal")
    members = repository.of_system(atl.NAME, "child", "skill-learning")

    def write(lesson: Lesson) -> None:
        wiki = (entry for entry in repository.entries if entry.kind == "wiki")
        taken = {"index", *(without_extension(name_of(entry.source)).lower() for entry in wiki)}
        topic = name_for(lesson.title, taken.__contains__)
        learning = {"topic": topic, "title": lesson.title, "kind": "discovery", "body": lesson.body}
        Router(repository.draft, lesson.day, _AUTHOR, "note").route_all([learning])

    if pages or members:
        yield Place(".atl/wiki", len(pages or members), write, is_for_lessons=bool(pages))


def of_canon(repository: Repository, _: Lesson) -> Iterator[Place]:
    """Yield canon's table of learnings. Only a person promotes one of them."""
    learnings = repository.of_system(canon.NAME, "learning", "knowledge")

    def write(lesson: Lesson) -> None:
        digits = hashlib.sha256(f"{lesson.title} {lesson.body}".encode()).hexdigest()
        tickets = (f"t-{digits[start : start + 4]}" for start in range(len(digits)))
        taken = {entry.key.lower() for entry in repository.entries if entry.system == canon.NAME}
        ticket = next(ticket for ticket in tickets if ticket not in taken)
        canon_commands.add_candidate(repository.draft, ticket, lesson.title, lesson.body)

    if learnings or canon_commands.has_table(repository.tree):
        yield Place(canon.layout.LEARNINGS, len(learnings), write)


def of_vault(repository: Repository, _: Lesson) -> Iterator[Place]:
    """Yield a vault's wiki. A vault takes a claim without evidence only as an idea."""
    paths = vault_layout.find(repository.tree)
    if paths is None:
        return

    def write(lesson: Lesson) -> None:
        closer = Closer(repository.draft, _AUTHOR, f"note-{lesson.day}", lesson.day)
        evidence = [f"`{glob}`" for glob in lesson.paths]
        page = closer.write_new_note(plain(lesson.title, code_mark="`"), lesson.body, evidence)
        folders.list_in_index(repository, page, lesson)

    size = len(repository.of_system(vault.NAME, "wiki"))
    yield Place(paths["wiki"], size, write, is_for_lessons=False)
