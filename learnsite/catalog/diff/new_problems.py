"""Telling the problems that a change has brought from those that were there before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog.diff.comparison import paired
from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem, Refusal
from learnsite.source.paths import name_of
from learnsite.source.protocol import Source


def among(
    problems: Sequence[Problem],
    earlier: Sequence[Problem],
    catalogs: tuple[Catalog, Catalog],
    sources: tuple[Source, Source],
) -> list[Problem]:
    """Return the problems that the earlier moment, the first of each pair, did not have.

    A problem is known by its code, its file under either name, and its target or the text of its
    line. Each earlier one accounts for one of today's.
    """
    pairs = paired(catalogs[0].entries, catalogs[1].entries)
    # A bullet that moves to another file does not take the rest of its file along.
    renamed = {
        old.source: new.source
        for old, new in pairs
        if old and new and sources[1].item(old.source) is None
    }
    old = [_Known.of(problem, sources[0], renamed) for problem in earlier]
    new = [_Known.of(problem, sources[1], {}) for problem in problems]
    for signs in (("target", "line"), ("target",), ("line",)):
        key = attrgetter("what", *signs)
        old, new = _without(old, new, key), _without(new, old, key)
    return [known.problem for known in new]


class _Known(NamedTuple):
    """A problem with what it is known by."""

    problem: Problem
    what: Hashable
    target: str
    line: Hashable

    @classmethod
    def of(cls, problem: Problem, source: Source, renamed: Mapping[str, str]) -> _Known:
        # One that was only information and now fails the check is a new one.
        what = problem.code, renamed.get(problem.path, problem.path), problem.severity != "info"
        path, sign, anchor = problem.target.partition("#")
        target = renamed.get(path, path) + sign + anchor
        # A relative link has another target once its note has moved, but the same last name.
        line = _line_of(problem, source), name_of(target)
        return cls(problem, what, target, line)


def _without(
    some: list[_Known], others: list[_Known], key: Callable[[_Known], Hashable]
) -> list[_Known]:
    """Return some problems, less one for each of the others that has the same key."""
    unmatched = Counter(map(key, others))
    left = []
    for known in some:
        if unmatched[key(known)] > 0:
            unmatched[key(known)] -= 1
        else:
            left.append(known)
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
