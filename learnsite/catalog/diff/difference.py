"""Comparing the work tree's entries with those of a base commit, for `learnsite diff`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from learnsite.catalog import reading
from learnsite.catalog.diff import affected
from learnsite.catalog.diff.affected import Affected
from learnsite.catalog.diff.match_entries import Pair, paired
from learnsite.catalog.load import load
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS
from learnsite.model.past import VERBS, Verb
from learnsite.source.config.options import Options
from learnsite.source.git import commits
from learnsite.source.privacy.policy import View
from learnsite.source.protocol import Source
from learnsite.source.revision import Revision
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems.table import PRIVACY
from learnsite.text.paths import is_local

_NUMSTAT = re.compile(r"(\d+)\t(\d+)\t([^\0]+)\0")


class LoadChange(NamedTuple):
    """How many tokens an agent loads in every session, before and after. Its fields are public."""

    agent: str
    before: int
    after: int
    files: list[str]  # the files whose size changed


class Published(NamedTuple):
    """How a site would treat the entries of a Difference."""

    withheld: set[Entry]  # of both catalogs; or listed with another title or summary
    whole: set[Entry]  # of the later catalog: those with no private passage


@dataclass(frozen=True)
class Difference:
    """The result of comparing the work tree with a base commit."""

    base: commits.ResolvedCommit
    before: Catalog
    after: Catalog
    pairs: dict[Verb, list[Pair]]
    moved: list[Pair]  # moved, with the same content
    affected: list[Affected]
    always_loaded: list[LoadChange]
    sources: tuple[Source, Source]  # of `before` and `after`
    options: Options

    def as_published(self) -> Published:
        """Return what a site would show of the entries, for a report that other people read."""
        withheld: set[Entry] = set()
        for catalog, source in zip((self.before, self.after), self.sources, strict=True):
            tree = Tree(source, self.options, View.PUBLIC, masked=True, declared=PRIVACY)
            shown = {_listed_fields(entry): entry.body for entry in reading.read(tree).entries}
            withheld.update(one for one in catalog.entries if _listed_fields(one) not in shown)
        whole = {one for one in self.after.entries if shown.get(_listed_fields(one)) == one.body}
        return Published(withheld, whole)


def _listed_fields(entry: Entry) -> tuple[str, ...]:
    return entry.source, entry.title, entry.summary


def since(options: Options, base: str | None) -> Difference:
    """Compare the work tree with the merge base of HEAD and `base`."""
    source = WorkTree(options.root)
    found = commits.merge_base(source.git, base)
    after = load(source, options)
    earlier = Revision(options.root, found.hash, source)
    before = load(earlier, options)
    pairs = paired(
        before.entries, [entry for entry in after.entries if in_git(entry.source, source)]
    )
    verbs = {pair: pair.verb for pair in pairs}
    untouched = [pair for pair in pairs if verbs[pair] is None]
    changed = _changed_files(source, found.hash)
    code = {path: changed[path] for path in changed.keys() - before.claimed - after.claimed}
    return Difference(
        base=found,
        before=before,
        after=after,
        pairs={verb: [pair for pair in pairs if verbs[pair] == verb] for verb in VERBS},
        moved=[pair for pair in untouched if pair.has_moved],
        affected=affected.find(pairs, code, before, after),
        always_loaded=list(_load_changes(before, after, source)),
        sources=(earlier, source),
        options=options,
    )


def in_git(path: str, source: WorkTree) -> bool:
    """Return whether a file can be committed to this repository.

    That excludes untracked personal notes, git-ignored files and files in a nested repository.
    """
    if is_local(path) and not source.is_tracked(path):
        return False
    return not (source.ignores.is_nested(path) or source.ignores.is_ignored(path))


def _changed_files(source: WorkTree, commit: str) -> dict[str, int]:
    """Return the files changed since a commit, each with its number of changed lines.

    A renamed file has both its names.
    """
    git = source.git
    # `git diff` against the work tree would write to the index, which may be a hub member's.
    options = ("--no-renames", "--relative", "-z", commit)
    committed = git.ask("diff-tree", "-r", "--name-only", *options, "HEAD", "--")
    new = git.ask("ls-files", "-z", "--others", "--exclude-standard")
    counted = git.run("diff-index", "--numstat", *options, "--")  # a partial clone may lack files
    sizes = {path: int(plus) + int(minus) for plus, minus, path in _NUMSTAT.findall(counted or "")}
    paths = [*committed.split("\0"), *git.uncommitted, *new.split("\0")]
    return {path: sizes.get(path, 1) for path in paths if path}


def _load_changes(before: Catalog, after: Catalog, source: WorkTree) -> Iterator[LoadChange]:
    for agent in AGENTS:
        old = _always_loaded(before, agent)
        now = _always_loaded(after, agent)
        new = Counter({path: now[path] for path in now if in_git(path, source)})
        if files := sorted(path for path in {*old, *new} if old[path] != new[path]):
            yield LoadChange(agent, old.total(), new.total(), files)


def _always_loaded(catalog: Catalog, agent: str) -> Counter[str]:
    loads = (one for one in catalog.loads if (one.agent, one.when) == (agent, "always"))
    return Counter({one.path: one.tokens for one in loads})
