"""Where `capture` and sync repeat an unpublished note: in journals, indexes and sections.

Every note passes through here at every change. So what follows from a path or a text alone is
cached, and only the question of what is published is asked anew.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.source.paths import without_extension
from learnsite.source.publishing import GIT_IGNORED
from learnsite.source.tree import Tree
from learnsite.systems import wikis
from learnsite.systems.atl import other_wiki, owners, pages, proposals, section
from learnsite.systems.atl.journal import LABELLED
from learnsite.systems.atl.map_form import MARKER_NAME
from learnsite.systems.atl.section_form import Form
from learnsite.text import blocks, dates
from learnsite.text.index_links import links_on
from learnsite.text.outline import Outline

_JOURNAL = re.compile(r"(.*/)?\.(atl|claude)/journal/", re.IGNORECASE)
_PAGE = re.compile(r"(.*/)?(llm[-_])?wiki([-_][a-z]{2})?/.+\.md$", re.IGNORECASE)
_WIKI_INDEX = re.compile(r"\.(atl|claude)/wiki/index\.md", re.IGNORECASE)
_MEMBER = re.compile(
    r"(?P<owner>(?:.*/)?(?:agents|skills)/[^/]+)/(?:children|learnings)/.+", re.IGNORECASE
)
_PROPOSAL = re.compile(r"proposal: [\w ]+: (?P<name>[\w.-]+)(?:: | — )")
_CREATED = re.compile(r"`(?P<path>[^`]+\.md)`")
_ITEM = re.compile(r"^[-*] (.*)", re.MULTILINE)
_MAP_START = f"{MARKER_NAME}:start"
_QUOTED_LENGTH = 60  # a proposal repeats at least this much of its learning


class _Role(NamedTuple):
    """What a file's path says about it."""

    name: str  # what a journal calls it
    owner_folder: str | None  # if it is a member
    form: Form | None  # of its section of members, if it is an owner's own file
    is_wiki_index: bool
    is_journal: bool
    author: str | None  # the agent in a dated journal's name


class _Subject(NamedTuple):
    """The file that an item of a journal tells of, by its path or else by its name."""

    path: str = ""
    name: str = ""


def unpublished_file(tree: Tree, path: str) -> str | None:
    """Return the file that keeps this one off the site: its agent's or its skill's, or itself."""
    for file in (_owner_file(tree, _role(path).owner_folder), path):
        if file and tree.policy.why_was_withheld(file):
            return file
    return None


class Copies:
    """It keeps what it finds out about the repository, so it serves one load or one command."""

    def __init__(self) -> None:
        self._files_by_name: dict[str, list[str]] | None = None
        self._private_owners: dict[tuple[Tree, str], bool] = {}
        self._private_subjects: dict[tuple[Tree, _Subject], bool] = {}

    def unpublished_named(self, tree: Tree, name: str) -> str | None:
        """Return the file that keeps a page, a member or an owner of this name off the site."""
        found = (unpublished_file(tree, path) for path in self._named(tree, name))
        return next(filter(None, found), None)

    def private_lines(self, tree: Tree, path: str, text: str) -> Iterator[range]:
        """Yield the lines of a file that tell of an unpublished note."""
        role = _role(path)
        if self._belongs_to_private_owner(tree, role):
            yield range(text.count("\n") + 1)
        elif role.is_journal:
            yield from self._in_journal(tree, text)
        elif role.is_wiki_index or _MAP_START in text:
            yield from _in_index(tree, path, text)
        if role.form and f"{role.form.folder}/" in text:
            yield from _in_section(tree, path, text, role.form)

    def _named(self, tree: Tree, name: str) -> list[str]:
        if self._files_by_name is None:
            self._files_by_name = {}
            for known, path in _names(Tree(tree.source, tree.options)):
                self._files_by_name.setdefault(known.lower(), []).append(path)
        return self._files_by_name.get(name.lower(), [])

    def _belongs_to_private_owner(self, tree: Tree, role: _Role) -> bool:
        if role.owner_folder and self._is_private_owner(tree, role.owner_folder):
            return True
        # A journal's name and its summary name the agent.
        return role.author is not None and self._is_private_agent(tree, role.author)

    def _is_private_owner(self, tree: Tree, folder: str) -> bool:
        key = (tree, folder)
        if key not in self._private_owners:
            file = _owner_file(tree, folder)
            self._private_owners[key] = bool(file and tree.policy.why_withheld(file))
        return self._private_owners[key]

    def _is_private_agent(self, tree: Tree, name: str) -> bool:
        """Return whether an agent is secret. One that is only git-ignored is just installed."""
        return any(
            tree.policy.why_withheld(file) not in (None, GIT_IGNORED)
            for file in self._named(tree, name)
            if file.lower().endswith(f"/{owners.AGENT.file}")
        )

    def _in_journal(self, tree: Tree, text: str) -> Iterator[range]:
        if not any(self._is_private(tree, subject) for subject in _subjects_in(text)):
            return  # so most journals need no parsing
        outline, items = _journal_items(text)
        private = {
            number: item
            for number, item in items
            if (subject := _subject_of(item)) and self._is_private(tree, subject)
        }
        learnings = filter(None, map(LABELLED.fullmatch, private.values()))
        quotes = [learning["body"][:_QUOTED_LENGTH] for learning in learnings]
        for number, item in items:
            is_proposal = item.startswith(proposals.PREFIX)
            if number in private or (is_proposal and any(quote in item for quote in quotes)):
                yield outline.entry_at(number)

    def _is_private(self, tree: Tree, subject: _Subject) -> bool:
        key = (tree, subject)
        if key not in self._private_subjects:
            if subject.path:
                file = unpublished_file(tree, subject.path)
            else:
                file = self.unpublished_named(tree, subject.name)
            self._private_subjects[key] = file is not None
        return self._private_subjects[key]


@cached
def _role(path: str) -> _Role:
    file_name = posixpath.basename(path)
    stem = without_extension(file_name)
    member = _MEMBER.fullmatch(path)
    forms = (shape.form for shape in owners.SHAPES if shape.file == file_name.lower())
    is_journal = bool(_JOURNAL.match(path))
    return _Role(
        name=stem.removesuffix(".local"),
        owner_folder=member["owner"] if member else None,
        form=next(forms, None),
        is_wiki_index=bool(_WIKI_INDEX.fullmatch(path)),
        is_journal=is_journal,
        author=stem.partition("_")[2] if is_journal and dates.leading_day(stem) else None,
    )


def _owner_file(tree: Tree, folder: str | None) -> str | None:
    return tree.find(folder, owners.AGENT.file, owners.SKILL.file) if folder else None


def _names(tree: Tree) -> Iterator[tuple[str, str]]:
    """Yield each name that a journal may use, with the file that it stands for, or stood for."""
    files = pages.files(tree, "wiki")
    others = other_wiki.find(tree) + [wiki for wiki in wikis.find(tree) if wiki.is_atls]
    files += [path for wiki in others for path in tree.markdown(wiki.folder)]
    for owner in owners.find(tree):
        files += owner.members
        if owner.file:
            yield owner.name, owner.file
    once_tracked = _pages_and_members(tree.source.log.history.paths)
    files += sorted(once_tracked.difference(files))
    for path in files:
        yield _role(path).name, path


@cached
def _pages_and_members(paths: frozenset[str]) -> frozenset[str]:
    return frozenset(path for path in paths if _PAGE.match(path) or _MEMBER.fullmatch(path))


# Journals


@cached
def _subjects_in(journal: str) -> set[_Subject]:
    """Return what the lines that look like items tell of, without parsing the journal."""
    return set(filter(None, map(_subject_of, _ITEM.findall(journal))))


@cached
def _journal_items(journal: str) -> tuple[Outline, list[tuple[int, str]]]:
    outline = Outline(journal)
    return outline, list(outline.list_items())


def _subject_of(item: str) -> _Subject | None:
    if created := _CREATED.fullmatch(item):
        return _Subject(path=created["path"])
    named = _PROPOSAL.match(item) or LABELLED.fullmatch(item)
    return _Subject(name=named["name"]) if named else None


# Indexes and sections


def _in_index(tree: Tree, path: str, text: str) -> Iterator[range]:
    outline, targets = _index_targets(path, text)
    for number, target in targets:
        if _is_unpublished(tree, target):
            yield outline.entry_at(number, innermost=True)


@cached
def _index_targets(path: str, text: str) -> tuple[Outline, list[tuple[int, str]]]:
    """Return a file's outline, and where the first link on each line of its index leads."""
    outline = Outline(text)
    if _role(path).is_wiki_index:
        spans = [(0, len(outline.lines))]
    else:
        found = blocks.all_blocks(outline)
        spans = [(begin, end) for name, begin, end in found if name == MARKER_NAME]
    targets = [
        (number, target)
        for begin, end in spans
        for number, line in outline.prose(begin, end)
        if (target := _first_target(path, line)) is not None
    ]
    return outline, targets


@cached  # when one page changes, all other lines of the index stay the same
def _first_target(origin: str, line: str) -> str | None:
    links = links_on(line)
    return _resolved(origin, links[0].path) if links else None


def _in_section(tree: Tree, path: str, text: str, form: Form) -> Iterator[range]:
    for lines, target in _section_targets(path, text, form):
        if _is_unpublished(tree, target):
            yield lines


@cached
def _section_targets(path: str, text: str, form: Form) -> list[tuple[range, str]]:
    items = section.entries(text, form)
    return [(range(item.start, item.end), _resolved(path, item.link)) for item in items]


def _resolved(origin: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), link)).lstrip("/")


def _is_unpublished(tree: Tree, target: str) -> bool:
    if target.startswith(".."):
        return False
    return bool(tree.policy.why_withheld(tree.find("", target) or target))
