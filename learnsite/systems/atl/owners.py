"""Finding, reading and syncing atl's agents and skills.

Both are "owners": a folder with a main file, and a subfolder of notes called "members". An agent
has `agent.md` and `children/`. A skill has `skill.md` and `learnings/`.
"""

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
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.atl import member_list
from learnsite.systems.atl.member_list import KNOWLEDGE_BASE, LEARNINGS, SUMMARY_KEY, Section
from learnsite.systems.atl.project_notes import NAME
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.sources import NoteSources
from learnsite.systems.layouts.table import is_installed
from learnsite.systems.notes import key_below, note_entry
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of, is_markdown


@dataclass(frozen=True, eq=False)
class OwnerType:
    """The names and file layout of one type of owner: agent or skill."""

    kind: str
    container: str  # the parent of the owners' folders
    file: str  # the name of the main file, in lower case
    member_kind: str
    block: str
    section: Section  # the section of the main file that lists the members


AGENT = OwnerType(
    kind="agent",
    container="agents",
    file="agent.md",
    member_kind="child",
    block="knowledge-base",
    section=KNOWLEDGE_BASE,
)
SKILL = OwnerType(
    kind="skill",
    container="skills",
    file="skill.md",
    member_kind="skill-learning",
    block="accumulated-learnings",
    section=LEARNINGS,
)
OWNER_TYPES = (AGENT, SKILL)


@dataclass(frozen=True)
class Owner:
    """One agent or skill, with the paths of its main file and its members."""

    owner_type: OwnerType
    folder: str
    file: str | None
    members: list[str]
    team: str

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]

    def member_for(self, topic: str) -> str:
        """Return the path that a member on this topic has, or would have."""
        return f"{self.folder}/{self.owner_type.section.folder}/{topic}.md"


class ClaimedOwner(NamedTuple):
    owner: Owner
    note: Note | None
    members: list[Note]


class Claimed(NamedTuple):
    owners: list[ClaimedOwner]
    plain_agents: list[Note]  # Claude Code's single-file agents


def find(tree: Tree) -> Iterator[Owner]:
    """Yield each agent or skill folder that contains a main file or members."""
    for base, team in _base_folders(tree).items():
        for owner_type in OWNER_TYPES:
            container = tree.folder(base, owner_type.container)
            for folder in tree.folders(container):
                members_folder = tree.folder(folder, owner_type.section.folder)
                members = list(tree.markdown(members_folder, apart=[container or ""]))
                file = tree.find(folder, owner_type.file)
                # What a kit installed is not the project's own, until it has learned something.
                if members or (file and not is_installed(file)):
                    yield Owner(owner_type, folder, file, members, team)


def _base_folders(tree: Tree) -> dict[str, str]:
    """Map each folder that may contain `agents/` and `skills/` to its team's name, or to ""."""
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
            is_readme = path.lower().endswith("/readme.md")
            if is_markdown(path) and not is_readme and not is_installed(path):
                yield path


def entries(reporter: Reporter, claimed: Claimed) -> Iterator[Entry]:
    """Yield an entry for each claimed note. Each owner comes before its members."""
    for owner, note, members in claimed.owners:
        parent = None
        if note:
            listed = tuple((member.path, member_list.wording(member)) for member in members)
            parent = _owner_entry(reporter, note, owner.owner_type, owner.name, owner.team, listed)
            yield parent
        for member in members:
            yield _member_entry(
                reporter, member, owner.owner_type, owner.folder, owner.team, parent
            )
    for note in claimed.plain_agents:
        yield _plain_agent_entry(reporter, note)


@cached_reader
def _owner_entry(
    reporter: Reporter,
    note: Note,
    owner_type: OwnerType,
    default_name: str,
    team: str,
    members: tuple[tuple[str, Wording], ...],
) -> Entry:
    """Return an owner's entry, with its list of members updated in memory for display."""
    with suppress(Refusal):  # sync reports this problem
        sources = member_list.DisplaySources(dict(members))
        body = member_list.update(
            owner_type.section, folder_of(note.path), sources, False, note.body
        )
        note = replace(note, body=in_dialect_of(note.body, body))
    return replace(_named_entry(reporter, note, owner_type, default_name), group=team)


@cached_reader
def _plain_agent_entry(reporter: Reporter, note: Note) -> Entry:
    return _named_entry(reporter, note, AGENT, note.stem)


def _named_entry(reporter: Reporter, note: Note, owner_type: OwnerType, default_name: str) -> Entry:
    name = note.fields.text("name").replace("/", "-") or default_name
    entry = note_entry(reporter, note, NAME, owner_type.kind, name)
    return replace(entry, title=note.fields.text("title") or parse(note.body).title or name)


@cached_reader
def _member_entry(
    reporter: Reporter,
    note: Note,
    owner_type: OwnerType,
    owner_folder: str,
    team: str,
    parent: Entry | None,
) -> Entry:
    owner_key = parent.key if parent else owner_folder.rpartition("/")[2]
    own_key = key_below(owner_folder, note.path).partition("/")[2]
    entry = note_entry(reporter, note, NAME, owner_type.member_kind, f"{owner_key}/{own_key}")
    if not note.fields.text(SUMMARY_KEY):
        message = f"It has no summary, so {owner_type.file} cannot say when to read it."
        remedy = f"Add `{SUMMARY_KEY}` to its front matter."
        reporter.report("info", "no-summary", note.path, 1, message, remedy)
    return replace(entry, parent=parent, group=team)


# Syncing


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield an edit for each owner, to update the section that lists its members."""
    for owner in find(tree):
        if owner.file and owner.owner_type.block in tree.options.blocks:
            block = owner.owner_type.block
            sources = NoteSources.of(tree, block, member_list.wording, owner.members, owner.file)
            rewrite = partial(
                member_list.update, owner.owner_type.section, owner.folder, sources, reset
            )
            yield Edit(owner.file, block, rewrite, wordings=sources.wanted)
