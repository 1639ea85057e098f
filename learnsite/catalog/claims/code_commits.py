"""The commits to some code, ordered so that each of many notes can ask which came after it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from learnsite.model.history import Commit

_NAMED = 5


class Later(NamedTuple):
    newest: tuple[Commit, ...] = ()  # a few, newest first
    total: int = 0


class Changes:
    def __init__(self, commits: Iterable[Commit]) -> None:
        self.commits = sorted(commits, key=lambda commit: commit.age)
        self._ages = [commit.age for commit in self.commits]
        self._arrivals = sorted(commit.arrival_age for commit in self.commits)
        self._days = sorted(commit.arrived for commit in self.commits)
        self._held = set(self.commits)

    def following(self, other: Commit) -> Later:
        """Return those that arrived later, or were made while the other was on its branch."""
        arrived_later = bisect_left(self._arrivals, other.arrival_age)
        start = bisect_left(self._ages, other.arrival_age)
        meanwhile = self.commits[start : bisect_left(self._ages, other.age)]
        made_later = [commit for commit in meanwhile if commit.arrival_age >= other.arrival_age]
        return self._first(lambda commit: commit.follows(other), arrived_later + len(made_later))

    def arrived_after(self, day: str, but: Commit | None) -> Later:
        """Return those that reached the main line after this day, less one."""
        total = len(self._days) - bisect_right(self._days, day)
        if but is not None and but in self._held and but.arrived > day:
            total -= 1
        return self._first(lambda commit: commit.arrived > day and commit is not but, total)

    def _first(self, wanted: Callable[[Commit], bool], total: int) -> Later:
        return Later(tuple(islice(filter(wanted, self.commits), min(total, _NAMED))), total)
