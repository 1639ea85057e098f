"""Where `capture` and sync repeat an unpublished page, child or skill: in journals, indexes and sections."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from learnsite.source.paths import without_extension
from learnsite.source.publishing import GIT_IGNORED
from learnsite.source.tree import Tree
from learnsite.systems.atl import knowledge_map, owners, pages, section
from learnsite.systems.atl.journal import LABELLED
from learnsite.systems.atl.links import LINK, decode_target
from learnsite.text import blocks, dates
from learnsite.text.outline import Outline

_JOURNAL = re.compile(r"\.(atl|claude)/journal/", re.IGNORECASE)
_PAGE = re.compile(r"\.(atl|claude)/wiki/", re.IGNORECASE)
_WIKI_INDEX = re.compile(r"\.(atl|claude)/wiki/index\.md", re.IGNORECASE)
_MEMBER = re.compile(r"((?:.*/)?(?:agents|skills)/[^/]+)/(?:children|learnings)/.+", re.IGNORECASE)
_PROPOSAL = re.compile(r"proposal: [\w ]+: (?P<name>[\w.-]+)(?:: | — )")
_CREATED = re.compile(r"`([^`]+\.md)`")
_ITEM = re.compile(r"^[-*] (.*)", re.MULTILINE)
_QUOTED_LENGTH = 60  # a proposal repeats at least this much of its learning


def unpublished_file(tree: Tree, path: str) -> str | None:
    """Return the file that keeps this one off the site: itself, or the agent or skill that it belongs to."""
    return next(
        (
            file
            for file in (_owner_file(tree, path), path)
            if file and tree.policy.why_was_withheld(file)
        ),
        None,
    )


def _owner_file(tree: Tree, path: str) -> str | None:
    member = _MEMBER.fullmatch(path)
    return tree.find(member[1], owners.AGENT.file, owners.SKILL.file) if member else None


class Copies:
    """It lists the repository's files once, so it serves one load or one command."""

    def __init__(self) -> None:
        self._files: dict[str, list[str]] | None = None

    def unpublished_named(self, tree: Tree, name: str) -> str | None:
        """Return the file that keeps a page, a member, an agent or a skill of this name off the site."""
        found = (unpublished_file(tree, path) for path in self._named(tree, name))
        return next(filter(None, found), None)

    def private_lines(self, tree: Tree, path: str, text: str) -> Iterator[range]:
        owner = _owner_file(tree, path)
        if (owner and tree.policy.why_withheld(owner)) or self._is_journal_of_private_agent(
            tree, path
        ):
            yield range(text.count("\n") + 1)
        elif _JOURNAL.match(path):
            yield from self._in_journal(tree, text)
        elif _WIKI_INDEX.fullmatch(path) or "wiki:index:start" in text:
            yield from _in_index(tree, path, text)
        for shape in (owners.AGENT, owners.SKILL):
            if posixpath.basename(path).lower() == shape.file and f"{shape.form.folder}/" in text:
                yield from _in_section(tree, path, text, shape.form)

    def _named(self, tree: Tree, name: str) -> list[str]:
        if self._files is None:
            self._files = {}
            for known, path in _names(
                Tree(tree.source, tree.options), tree.source.log.history.paths
            ):
                self._files.setdefault(known.lower(), []).append(path)
        return self._files.get(name.lower(), [])

    def _is_journal_of_private_agent(self, tree: Tree, path: str) -> bool:
        """Its name and its summary name the agent. One that is only git-ignored is installed, not secret."""
        stem = without_extension(posixpath.basename(path))
        if not (_JOURNAL.match(path) and dates.leading_day(stem)):
            return False
        files = (
            file
            for file in self._named(tree, stem.partition("_")[2])
            if file.lower().endswith("/agent.md")
        )
        return any(tree.policy.why_withheld(file) not in (None, GIT_IGNORED) for file in files)

    def _in_journal(self, tree: Tree, text: str) -> Iterator[range]:
        if not any(
            self._is_private_item(tree, item) for item in _ITEM.findall(text)
        ):  # most journals need no parsing
            return
        outline = Outline(text)
        items = list(outline.list_items())
        private = {number: item for number, item in items if self._is_private_item(tree, item)}
        learnings = filter(None, map(LABELLED.fullmatch, private.values()))
        quotes = [learning["body"][:_QUOTED_LENGTH] for learning in learnings]
        for number, item in items:
            if number in private or (
                item.startswith("proposal:") and any(quote in item for quote in quotes)
            ):
                yield outline.entry_at(number)

    def _is_private_item(self, tree: Tree, item: str) -> bool:
        if created := _CREATED.fullmatch(item):
            return bool(unpublished_file(tree, created[1]))
        named = _PROPOSAL.match(item) or LABELLED.fullmatch(item)
        return bool(named and self.unpublished_named(tree, named["name"]))


def _names(tree: Tree, tracked_once: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Yield each name that a journal may use, with the file that it stands for."""
    files = [path for folder in pages.folders(tree, "wiki") for path in tree.markdown(folder)]
    for owner in owners.find(tree):
        files += owner.members
        if owner.file:
            yield posixpath.basename(owner.folder), owner.file
    files += sorted(
        path
        for path in tracked_once.difference(files)
        if _PAGE.match(path) or _MEMBER.fullmatch(path)
    )
    for path in files:
        yield without_extension(posixpath.basename(path)).removesuffix(".local"), path


def _in_index(tree: Tree, path: str, text: str) -> Iterator[range]:
    outline = Outline(text)
    spans = [(0, len(outline.lines))]
    if not _WIKI_INDEX.fullmatch(path):
        spans = [
            (begin, end)
            for name, begin, end in blocks.all_blocks(outline)
            if name == knowledge_map.MARKER_NAME
        ]
    for begin, end in spans:
        for number, line in outline.prose(begin, end):
            link = re.search(LINK, line)
            if link and _leads_to_unpublished(tree, path, decode_target(link["target"])):
                yield outline.entry_at(number, innermost=True)


def _in_section(tree: Tree, path: str, text: str, form: section.Form) -> Iterator[range]:
    for item in section.entries(text, form):
        if _leads_to_unpublished(tree, path, item.link):
            yield range(item.start, item.end)


def _leads_to_unpublished(tree: Tree, origin: str, link: str) -> bool:
    target = posixpath.normpath(posixpath.join(posixpath.dirname(origin), link)).lstrip("/")
    return not target.startswith("..") and bool(
        tree.policy.why_withheld(tree.find("", target) or target)
    )
