"""Agents with their children, and skills with their learnings: two owners of the same shape."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.paths import is_markdown, join
from learnsite.source.tree import Tree
from learnsite.systems import sources
from learnsite.systems.atl import section
from learnsite.systems.atl.pages import NAME
from learnsite.systems.notes import Part, key_below, note_entry
from learnsite.text.document import parse

SUMMARY_KEY = "knowledge-base-summary"


@dataclass(frozen=True)
class Shape:
    kind: str
    container: str
    file: str
    member_kind: str
    block: str
    form: section.Form


AGENT = Shape("agent", "agents", "agent.md", "child", "knowledge-base", section.KNOWLEDGE_BASE)
SKILL = Shape(
    "skill", "skills", "skill.md", "skill-learning", "accumulated-learnings", section.LEARNINGS
)


@dataclass(frozen=True)
class Owner:
    shape: Shape
    folder: str
    file: str | None
    members: list[str]
    team: str

    def link_to(self, member: str) -> str:
        return member.removeprefix(f"{self.folder}/")


def find(tree: Tree) -> Iterator[Owner]:
    teams = {path: path.rpartition("/")[2] for path in tree.folders(tree.folder("", "teams"))}
    others = {path: "" for name in ("core", ".claude", ".atl") if (path := tree.folder("", name))}
    for base, team in ({"": ""} | teams | others).items():
        for shape in (AGENT, SKILL):
            container = tree.folder(base, shape.container)
            for folder in tree.folders(container):
                members = list(
                    tree.markdown(tree.folder(folder, shape.form.folder), apart=[container or ""])
                )
                if (file := tree.find(folder, shape.file)) or members:
                    yield Owner(shape, folder, file, members, team)


def parts(tree: Tree) -> Iterator[Part]:
    owned: set[str] = set()
    for owner in find(tree):
        owned.add(owner.folder)
        yield partial(_read_owner, owner=owner)
    plain = tree.folder("", ".claude/agents")
    for folder in [plain, *(folder for folder in tree.folders(plain) if folder not in owned)]:
        for path in filter(is_markdown, tree.files(folder)):
            if not path.lower().endswith("/readme.md"):
                yield partial(_read_plain_agent, path=path)


def _read_plain_agent(tree: Tree, path: str) -> Iterator[Entry]:
    if note := tree.claim(path):
        yield _owner_entry(tree, note, AGENT, note.stem)


def _owner_entry(tree: Tree, note: Note, shape: Shape, default_name: str) -> Entry:
    name = note.fields.text("name").replace("/", "-") or default_name
    entry = note_entry(tree, note, NAME, shape.kind, name)
    entry.title = note.fields.text("title") or parse(note.body).title or name
    return entry


def _read_owner(tree: Tree, owner: Owner) -> Iterator[Entry]:
    note, name = tree.claim(owner.file), owner.folder.rpartition("/")[2]
    if tree.withhold_with(owner.file, owner.members):
        return
    members = [member for path in owner.members if (member := tree.claim(path))]
    parent = (
        _owner_entry(tree, _as_shown(note, owner, members), owner.shape, name) if note else None
    )
    if parent:
        parent.group = owner.team
        yield parent
    for member in members:
        key = key_below(owner.folder, member.path).partition("/")[2]
        entry = note_entry(
            tree, member, NAME, owner.shape.member_kind, f"{parent.key if parent else name}/{key}"
        )
        entry.parent, entry.group = parent, owner.team
        if not member.fields.text(SUMMARY_KEY):
            message = f"It has no summary, so {owner.shape.file} cannot say when to read it."
            tree.report(
                "info",
                "no-summary",
                member.path,
                1,
                message,
                f"Add `{SUMMARY_KEY}` to its front matter.",
            )
        yield entry


def _as_shown(note: Note, owner: Owner, members: list[Note]) -> Note:
    """The page lists the members that were read, whatever the file says: never a stale or an unpublished one."""
    summaries = tuple(
        (owner.link_to(member.path), member.fields.text(SUMMARY_KEY)) for member in members
    )
    return replace(note, body=section.for_display(note.body, owner.shape.form, summaries))


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    for owner in find(tree):
        if owner.file and owner.shape.block in tree.options.blocks:
            yield Edit(
                owner.file, owner.shape.block, partial(_rewrite, tree, owner, owner.file, reset)
            )


def _rewrite(tree: Tree, owner: Owner, file: str, reset: bool, text: str) -> str:
    summaries = {
        owner.link_to(path): summary
        for path in owner.members
        if sources.is_shared(tree, path, file)
        and (summary := sources.summary(tree, path, _summary)) is not None
    }

    def gone(links: list[str]) -> set[str]:
        return {
            owner.link_to(path)
            for path in sources.gone(tree, [join(owner.folder, link) for link in links])
        }

    return section.update(text, owner.shape.form, summaries, gone, reset=reset)


def _summary(note: Note) -> str:
    return note.fields.text(SUMMARY_KEY)
