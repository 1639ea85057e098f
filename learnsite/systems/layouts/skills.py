"""Skills that no system reads, every skill's reference files, and the agents of packages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.model.found import Found, Reserved, Withheld
from learnsite.model.hosts import HOSTS
from learnsite.source.note import Note
from learnsite.source.privacy import declarations
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import Layout, Taken, package_of
from learnsite.systems.notes import key_below, note_entry
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of, folders_above, is_markdown, join, name_of

NAME = "skills"

_SKILL_FILE = "SKILL.md"
# These folders are searched directly: they may be git-ignored or symlinks, which the survey skips.
_CONTAINERS = sorted({folder for host in HOSTS for folder in host.skills})
_NON_NOTE_FOLDERS = ("assets", "scripts", "templates", "evals", "tests", "fixtures")  # in a skill

_PRIVACY = Privacy(
    owners=(
        declarations.Owner(re.compile(r"(.+)/"), (rf"\1/{_SKILL_FILE}",)),
        declarations.Owner(re.compile("references/"), (_SKILL_FILE,)),  # of a skill at the root
    )
)


class Owner(NamedTuple):
    """A skill or an agent, with the files that belong to it."""

    kind: str
    file: str
    name: str  # the default, if its front matter gives no name
    members: list[str]


def _owners(tree: Tree, taken: Taken) -> list[Owner]:
    return [*_skills(tree, taken), *_agents(tree, taken)]


def _skill_files(tree: Tree, taken: Taken) -> list[str]:
    """Return each SKILL.md once, including those that a system has read already."""
    paths = [entry.source for entry in taken.entries.values() if entry.kind == "skill"]
    surveyed = tree.source.survey.notes_named(_SKILL_FILE)
    paths += [path for path in surveyed if name_of(path) == _SKILL_FILE]
    for container in tree.anywhere(*_CONTAINERS):
        paths += filter(None, (tree.find(path, _SKILL_FILE) for path in tree.folders(container)))
    by_real_path: dict[str, str] = {}
    for path in paths:
        by_real_path.setdefault(tree.source.real(path) or path, path)
    return list(by_real_path.values())


def _skills(tree: Tree, taken: Taken) -> Iterator[Owner]:
    paths = _skill_files(tree, taken)
    folders = set(map(folder_of, paths))
    for path in paths:
        folder = folder_of(path)
        # If the whole repository is one skill, only `references/` belongs to that skill.
        below = tree.own_markdown(folder or tree.folder("", "references"), apart=folders)
        own = [member for member in below if _owner_folder(member, folders) == folder]
        members = taken.available(member for member in own if member != path)
        yield Owner("skill", path, name_of(folder) or "skill", members)


def _owner_folder(path: str, folders: set[str]) -> str | None:
    return next((folder for folder in folders_above(path) if folder in folders), None)


def _agents(tree: Tree, taken: Taken) -> Iterator[Owner]:
    """Yield the agents of packages. The atl system reads the agents at the root."""
    for container in tree.anywhere(".claude/agents", ".atl/agents"):
        if container.count("/") == 1:
            continue
        for path in filter(is_markdown, tree.files(container)):
            if name_of(path).lower() != "readme.md":
                yield Owner("agent", path, key_below(container, path), [])
        for folder in tree.folders(container):
            if file := tree.find(folder, "agent.md"):
                children = taken.available(tree.markdown(tree.folder(folder, "children")))
                yield Owner("agent", file, name_of(folder), children)


class Skills(Layout):
    def reserves(self, tree: Tree, taken: Taken) -> list[Reserved]:
        real_paths = (tree.source.real(path) or path for path in _skill_files(tree, taken))
        return [
            Reserved(join(folder, name), f"one of a skill's {name}")
            for folder in filter(None, map(folder_of, real_paths))
            for name in _NON_NOTE_FOLDERS
        ]

    def files(self, tree: Tree, taken: Taken) -> list[str]:
        owners = _owners(tree, taken)
        members = [path for owner in owners for path in owner.members]
        return taken.available(owner.file for owner in owners) + members

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        claimed = []
        for owner in _owners(tree, taken):
            note = tree.claim(owner.file) if taken.available([owner.file]) else None
            if note or _is_a_skill_already(taken, owner):
                claimed.append((owner, note, list(filter(None, map(tree.claim, owner.members)))))
            elif reason := tree.withheld.get(owner.file):
                yield from (Withheld(member, reason) for member in owner.members)
        for owner, note, members in claimed:
            if note:
                parent = _owner_entry(tree, note, owner.kind, owner.name)
                yield parent
            else:
                parent = taken.entries[owner.file]
            yield from (_member_entry(tree, member, parent) for member in members)


def _is_a_skill_already(taken: Taken, owner: Owner) -> bool:
    return owner.file in taken.entries and taken.entries[owner.file].kind == "skill"


@cached_reader
def _owner_entry(reporter: Reporter, note: Note, kind: str, default_name: str) -> Entry:
    name = note.fields.text("name").replace("/", "-") or default_name
    entry = note_entry(reporter, note, NAME, kind, name)
    hidden = [folder for folder in folders_above(note.path) if name_of(folder).startswith(".")]
    package = package_of(hidden[0], name_of(hidden[0])) if hidden else ""
    return replace(
        entry,
        key=join(package, name),
        title=note.fields.text("title") or parse(entry.body).title or name,
        group=package if kind == "agent" else folder_of(folder_of(note.path)),
    )


@cached_reader
def _member_entry(reporter: Reporter, note: Note, parent: Entry) -> Entry:
    kind = "reference" if parent.kind == "skill" else "child"
    below = key_below(folder_of(parent.source), note.path).removeprefix("children/")
    entry = note_entry(reporter, note, NAME, kind, f"{name_of(parent.key)}/{below}")
    return replace(entry, key=f"{parent.key}/{below}", parent=parent, group=parent.group)


LAYOUT = Skills(NAME, privacy=_PRIVACY)
