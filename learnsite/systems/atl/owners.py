"""Agents with their children, and skills with their learnings: two owners of the same shape."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from learnsite.model.edit import Edit
from learnsite.model.entry import Entry
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.source.paths import folder_of, is_markdown
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.atl import section
from learnsite.systems.atl.pages import NAME
from learnsite.systems.atl.section import KNOWLEDGE_BASE, LEARNINGS, SUMMARY_KEY, Section
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.sources import NoteSources
from learnsite.systems.notes import key_below, note_entry
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.vault_dialect import in_dialect_of


@dataclass(frozen=True, eq=False)
class Shape:
    """What tells an agent from a skill."""

    kind: str
    container: str  # the folder that holds a folder for each owner
    file: str  # the owner's own, in lower case
    member_kind: str
    block: str
    form: Section  # of the section that lists its members


AGENT = Shape(
    kind="agent",
    container="agents",
    file="agent.md",
    member_kind="child",
    block="knowledge-base",
    form=KNOWLEDGE_BASE,
)
SKILL = Shape(
    kind="skill",
    container="skills",
    file="skill.md",
    member_kind="skill-learning",
    block="accumulated-learnings",
    form=LEARNINGS,
)
SHAPES = (AGENT, SKILL)


@dataclass(frozen=True)
class Owner:
    shape: Shape
    folder: str
    file: str | None
    members: list[str]
    team: str

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]

    def member_for(self, topic: str) -> str:
        """Return the path that a member on this topic has, or would have."""
        return f"{self.folder}/{self.shape.form.folder}/{topic}.md"


class ClaimedOwner(NamedTuple):
    owner: Owner
    note: Note | None
    members: list[Note]


class Claimed(NamedTuple):
    owners: list[ClaimedOwner]
    plain_agents: list[Note]  # Claude Code's own, which are one file each


def find(tree: Tree) -> Iterator[Owner]:
    """Yield each agent and skill that has a folder, with its own file or with members."""
    for base, team in _bases(tree).items():
        for shape in SHAPES:
            container = tree.folder(base, shape.container)
            for folder in tree.folders(container):
                members_folder = tree.folder(folder, shape.form.folder)
                members = list(tree.markdown(members_folder, apart=[container or ""]))
                file = tree.find(folder, shape.file)
                if file or members:
                    yield Owner(shape, folder, file, members, team)


def _bases(tree: Tree) -> dict[str, str]:
    """Return the folders that may hold `agents/` and `skills/`, each with its team, if any."""
    bases = {"": ""}
    for folder in tree.folders(tree.folder("", "teams")):
        bases[folder] = folder.rpartition("/")[2]
    for name in ("core", ".claude", ".atl"):
        if path := tree.folder("", name):
            bases[path] = ""
    return bases


# Reading


def claim(tree: Tree) -> Claimed:
    """Claim the notes of agents and skills."""
    owners = []
    owned_folders = set()
    for owner in find(tree):
        owned_folders.add(owner.folder)
        note = tree.claim(owner.file)
        members = [member for path in owner.members if (member := tree.claim(path))]
        owners.append(ClaimedOwner(owner, note, members))
    plain = map(tree.claim, _plain_agent_files(tree, owned_folders))
    return Claimed(owners, [note for note in plain if note])


def _plain_agent_files(tree: Tree, owned_folders: set[str]) -> Iterator[str]:
    top = tree.folder("", ".claude/agents")
    below = [folder for folder in tree.folders(top) if folder not in owned_folders]
    for folder in [top, *below]:
        for path in tree.files(folder):
            if is_markdown(path) and not path.lower().endswith("/readme.md"):
                yield path


def entries(reporter: Reporter, claimed: Claimed) -> Iterator[Entry]:
    """Yield an entry for each claimed note, an owner's before those of its members."""
    for owner, note, members in claimed.owners:
        parent = None
        if note:
            listed = tuple((member.path, section.wording(member)) for member in members)
            parent = _owner_entry(reporter, note, owner.shape, owner.name, owner.team, listed)
            yield parent
        for member in members:
            yield _member_entry(reporter, member, owner.shape, owner.folder, owner.team, parent)
    for note in claimed.plain_agents:
        yield _plain_agent_entry(reporter, note)


@cached_reader
def _owner_entry(
    reporter: Reporter,
    note: Note,
    shape: Shape,
    default_name: str,
    team: str,
    members: tuple[tuple[str, Wording], ...],
) -> Entry:
    """Return an owner's entry. It lists the members that were read, whatever the file says."""
    with suppress(Refusal):  # which sync reports
        sources = section.ForDisplay(dict(members))
        body = section.update(shape.form, folder_of(note.path), sources, False, note.body)
        note = replace(note, body=in_dialect_of(note.body, body))
    return replace(_named_entry(reporter, note, shape, default_name), group=team)


@cached_reader
def _plain_agent_entry(reporter: Reporter, note: Note) -> Entry:
    return _named_entry(reporter, note, AGENT, note.stem)


def _named_entry(reporter: Reporter, note: Note, shape: Shape, default_name: str) -> Entry:
    name = note.fields.text("name").replace("/", "-") or default_name
    entry = note_entry(reporter, note, NAME, shape.kind, name)
    return replace(entry, title=note.fields.text("title") or parse(note.body).title or name)


@cached_reader
def _member_entry(
    reporter: Reporter, note: Note, shape: Shape, owner_folder: str, team: str, parent: Entry | None
) -> Entry:
    owner_key = parent.key if parent else owner_folder.rpartition("/")[2]
    own_key = key_below(owner_folder, note.path).partition("/")[2]
    entry = note_entry(reporter, note, NAME, shape.member_kind, f"{owner_key}/{own_key}")
    if not note.fields.text(SUMMARY_KEY):
        message = f"It has no summary, so {shape.file} cannot say when to read it."
        remedy = f"Add `{SUMMARY_KEY}` to its front matter."
        reporter.report("info", "no-summary", note.path, 1, message, remedy)
    return replace(entry, parent=parent, group=team)


# Syncing


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edit of each owner's section of members."""
    for owner in find(tree):
        if owner.file and owner.shape.block in tree.options.blocks:
            block = owner.shape.block
            sources = NoteSources.of(tree, block, section.wording, owner.members, owner.file)
            rewrite = partial(section.update, owner.shape.form, owner.folder, sources, reset)
            yield Edit(owner.file, block, rewrite, wordings=sources.wanted)
