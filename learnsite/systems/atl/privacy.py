"""atl's declarations for the privacy gate.

They say which agent or skill owns a note, and which notes each journal line repeats. If a note is
unpublished, the gate can then withhold its members and its copies too.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.source.privacy.declarations import Copy, Follows, Owner, Privacy
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import wikis
from learnsite.systems.atl import owners, project_notes, proposals
from learnsite.systems.atl.capture import other_wiki
from learnsite.systems.atl.capture.journal import LABELLED, NO_TOPIC
from learnsite.text import dates
from learnsite.text.paths import name_of, without_extension

_JOURNAL = re.compile(r"(.*/)?\.(atl|claude)/journal/", re.IGNORECASE)
_PAGE_OR_MEMBER = re.compile(
    r"(.*/)?((llm[-_])?wiki([-_][a-z]{2})?|(agents|skills)/[^/]+/(children|learnings))/.+\.mdx?",
    re.IGNORECASE,
)
_ITEM = re.compile(r"[-*] (.*)")
_PROPOSAL = re.compile(r"proposal: [\w ]+: (?P<name>[\w.-]+)(?:: | — )")
_CREATED = re.compile(r"`(?P<path>[^`]+\.md)`")
_QUOTED_LENGTH = 60  # a proposal repeats at least this much of its learning
_KINDS_WITH_NO_PAGE = ("bug-fix", "workflow")


class _Item(NamedTuple):
    """A list item in a journal. It refers to a file by `path` or, failing that, by `name`."""

    line: int
    text: str
    path: str = ""
    name: str = ""
    kind: str = ""  # set only for a learning
    body: str = ""  # set only for a learning


class JournalCopyFinder:
    """A `CopyFinder` that finds the parts of a journal that repeat other notes.

    An instance caches the repository's file names, so use it for one load only.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree.fork(view=View.ALL)

    def __call__(self, path: str, text: str) -> Iterator[Copy]:
        if not _JOURNAL.match(path):
            return
        stem = without_extension(name_of(path))
        if dates.leading_day(stem):  # the file's name and summary both reveal the agent
            agents = [
                file for file in self.files_named(stem.partition("_")[2]) if _is_agent_file(file)
            ]
            yield Copy(None, agents, Follows.UNLESS_IGNORED)
        items = _items(text)
        created = {_journal_name(item.path): item.path for item in items if item.path}
        sources = {item: self._sources(item, created) for item in items}
        for item in items:
            quoted = (one for one in items if one.body and one.body[:_QUOTED_LENGTH] in item.text)
            others = quoted if item.text.startswith(proposals.PREFIX) else ()
            yield Copy(item.line, [file for one in (item, *others) for file in sources[one]])

    def files_named(self, name: str) -> list[str]:
        """Return the wiki pages, members and owners with this name, including former ones."""
        return self._files_by_name.get(name.lower(), [])

    def _sources(self, item: _Item, created: dict[str, str]) -> list[str]:
        """Return the files that an item repeats.

        `created` maps names to paths, for the files that the same journal lists as created.
        """
        if item.path:
            is_known = self._tree.policy.knows(item.path) or _PAGE_OR_MEMBER.fullmatch(item.path)
            return [item.path] if is_known else []
        if files := self.files_named(item.name):
            return files
        if item.name in created:
            return self._sources(item._replace(path=created[item.name]), created)
        # A shallow clone cannot tell whether the topic had a file, which may have been private.
        may_have_had_one = item.kind not in _KINDS_WITH_NO_PAGE or self._has_owners
        is_topic = item.body and item.name.islower() and item.name != NO_TOPIC
        is_in_doubt = is_topic and may_have_had_one and self._tree.source.git.is_shallow
        return [f".atl/wiki/{item.name}.md"] if is_in_doubt else []

    @cached_property
    def _has_owners(self) -> bool:
        return any(owners.find(self._tree))

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        """The paths of pages, members and owners, by the lower-case name that journals use."""
        tree = self._tree
        found = defaultdict(list)
        files = project_notes.files(tree, "wiki")
        others = other_wiki.find(tree) + [wiki for wiki in wikis.find(tree) if wiki.is_atls]
        files += [path for wiki in others for path in tree.markdown(wiki.folder)]
        for owner in owners.find(tree):
            files += owner.members
            if owner.file:
                found[owner.name.lower()].append(owner.file)
        files += sorted(_pages_and_members(tree.source.log.history.paths).difference(files))
        for path in files:
            found[_journal_name(path)].append(path)
        return found


PRIVACY = Privacy(
    owners=(
        Owner(
            re.compile(r"((?:.*/)?(?:agents|skills)/[^/]+)/", re.IGNORECASE),
            (r"\1/agent.md", r"\1/skill.md"),
        ),
    ),
    copies=JournalCopyFinder,
)


def _is_agent_file(file: str) -> bool:
    return name_of(file).lower() == owners.AGENT.file


@cached
def _journal_name(path: str) -> str:
    """Return the name that journals use for a file: `wiki/Auth.local.md` gives `auth`."""
    return without_extension(name_of(path)).removesuffix(".local").lower()


@cached
def _pages_and_members(paths: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(_PAGE_OR_MEMBER.fullmatch, paths))


@cached
def _items(journal: str) -> list[_Item]:
    """Return a journal's top-level list items, found by pattern to avoid a Markdown parse."""
    found = []
    for number, line in enumerate(journal.split("\n")):
        if listed := _ITEM.match(line):
            item = _Item(number, listed[1])
            if created := _CREATED.match(item.text):
                item = item._replace(path=created["path"])
            elif named := _PROPOSAL.match(item.text) or LABELLED.fullmatch(item.text):
                parts = defaultdict(str, named.groupdict(""))
                item = item._replace(name=parts["name"], kind=parts["kind"], body=parts["body"])
            found.append(item)
    return found
