"""Comparing the work tree's entries with those of a base commit, for `learnsite diff`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import NamedTuple

from learnsite.catalog import reading
from learnsite.catalog.claims import globs
from learnsite.catalog.diff.match_entries import Pair, paired
from learnsite.catalog.load import load
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS
from learnsite.model.kinds import KINDS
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


class Affected(NamedTuple):
    """A current entry that is unchanged, although the code that it refers to has changed."""

    entry: Entry
    paths: list[str]


class LoadChange(NamedTuple):
    """How many tokens an agent loads in every session, before and after. Its fields are public."""

    agent: str
    before: int
    after: int
    files: list[str]  # the files whose size changed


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

    def unpublished(self) -> set[Entry]:
        """Return the entries of both catalogs that a site would withhold or list differently."""
        found: set[Entry] = set()
        for catalog, source in zip((self.before, self.after), self.sources, strict=True):
            tree = Tree(source, self.options, View.PUBLIC, masked=True, declared=PRIVACY)
            shown = {_listed_fields(entry) for entry in reading.read(tree).entries}
            found.update(entry for entry in catalog.entries if _listed_fields(entry) not in shown)
        return found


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
    code = _changed_files(source, found.hash) - before.claimed - after.claimed
    return Difference(
        base=found,
        before=before,
        after=after,
        pairs={verb: [pair for pair in pairs if verbs[pair] == verb] for verb in VERBS},
        moved=[pair for pair in untouched if pair.has_moved],
        affected=sorted(_affected(untouched, code, before, after), key=_most_affected_first),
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


def _changed_files(source: WorkTree, commit: str) -> set[str]:
    """Return the files that differ from a commit's, with both names of a renamed one."""
    changed = source.git.ask(
        "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"
    )
    new = source.git.ask("ls-files", "-z", "--others", "--exclude-standard")
    return set(f"{changed}\0{new}".split("\0")) - {""}


def _affected(
    pairs: list[Pair], code: Set[str], before: Catalog, after: Catalog
) -> Iterator[Affected]:
    covered: dict[str, list[str]] = {}
    for old, new in pairs:
        assert old
        assert new
        if new.layer != "current":
            continue
        # Only the earlier catalog cites a file whose removal is not yet committed.
        citations = (*before.citations.get(old, ()), *after.citations.get(new, ()))
        paths = {citation.path for citation in citations} & code
        for pattern in globs.of(new):
            if pattern not in covered:
                covered[pattern] = list(filter(re.compile(globs.to_regex(pattern)).match, code))
            paths.update(covered[pattern])
        if paths:
            yield Affected(new, sorted(paths))


def _most_affected_first(affected: Affected) -> tuple[bool, int]:
    return KINDS[affected.entry.kind].is_secondary, -len(affected.paths)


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
