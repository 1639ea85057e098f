"""Separating the problems that a change introduced from those that existed before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog.diff.match_entries import paired
from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem, Refusal
from learnsite.source.protocol import Source
from learnsite.text.paths import name_of


def find(
    problems: Sequence[Problem],
    earlier: Sequence[Problem],
    catalogs: tuple[Catalog, Catalog],
    sources: tuple[Source, Source],
) -> list[Problem]:
    """Return the `problems` that have no match in `earlier`.

    `catalogs` and `sources` are (earlier, current) pairs. Two problems match if they have the same
    code, the same file (allowing for renames), and the same target or line text. Each earlier
    problem matches at most one current problem.
    """
    pairs = paired(catalogs[0].entries, catalogs[1].entries)
    # A file counts as renamed only if it is gone: one bullet that moved is not a rename.
    renamed = {
        old.source: new.source
        for old, new in pairs
        if old and new and sources[1].item(old.source) is None
    }
    old = [_Keyed.of(problem, sources[0], renamed) for problem in earlier]
    new = [_Keyed.of(problem, sources[1], {}) for problem in problems]
    for fields in (("target", "line"), ("target",), ("line",)):
        key = attrgetter("identity", *fields)
        old, new = _subtract(old, new, key), _subtract(new, old, key)
    return [keyed.problem for keyed in new]


class _Keyed(NamedTuple):
    """A problem with the keys by which it is matched."""

    problem: Problem
    identity: Hashable
    target: str
    line: Hashable

    @classmethod
    def of(cls, problem: Problem, source: Source, renamed: Mapping[str, str]) -> _Keyed:
        # A problem that was only `info` and now fails the check counts as new.
        identity = problem.code, renamed.get(problem.path, problem.path), problem.severity != "info"
        path, sign, anchor = problem.target.partition("#")
        target = renamed.get(path, path) + sign + anchor
        # A relative link's target changes when its note moves, but the file name stays the same.
        line = _line_of(problem, source), name_of(target)
        return cls(problem, identity, target, line)


def _subtract(
    candidates: list[_Keyed], others: list[_Keyed], key: Callable[[_Keyed], Hashable]
) -> list[_Keyed]:
    """Return `candidates`, dropping one for each of `others` that has the same key."""
    unmatched = Counter(map(key, others))
    left = []
    for keyed in candidates:
        if unmatched[key(keyed)] > 0:
            unmatched[key(keyed)] -= 1
        else:
            left.append(keyed)
    return left


def _line_of(problem: Problem, source: Source) -> str:
    try:
        lines = _lines(source.text(problem.path))
    except Refusal:
        return ""
    return lines[problem.line - 1].strip() if problem.line <= len(lines) else ""


@cached
def _lines(text: str) -> list[str]:
    return text.split("\n")
