"""The commits to a file or glob, sorted so that those after a note's edit are found quickly."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from learnsite.model.history import Commit

_MAX_LISTED = 5


class LaterCommits(NamedTuple):
    """The commits after some point: the newest few, and the total count."""

    newest: tuple[Commit, ...] = ()  # a few, newest first
    total: int = 0


class CommitIndex:
    """The commits to some code, indexed for binary search by age and by day."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self.commits = sorted(commits, key=lambda commit: commit.age)
        self._ages = [commit.age for commit in self.commits]
        self._arrivals = sorted(commit.arrival_age for commit in self.commits)
        self._days = sorted(commit.arrived for commit in self.commits)
        self._commit_set = set(self.commits)

    def following(self, other: Commit) -> LaterCommits:
        """Return the commits that follow the given one, in the sense of `Commit.follows`.

        They reached the main line later, or were made while the given commit was on its branch.
        """
        arrived_later = bisect_left(self._arrivals, other.arrival_age)
        start = bisect_left(self._ages, other.arrival_age)
        meanwhile = self.commits[start : bisect_left(self._ages, other.age)]
        made_later = [commit for commit in meanwhile if commit.arrival_age >= other.arrival_age]
        return self._newest(lambda commit: commit.follows(other), arrived_later + len(made_later))

    def has_one_on(self, day: str) -> bool:
        """Return whether any of the commits reached the main line on this day."""
        return bisect_left(self._days, day) < bisect_right(self._days, day)

    def arrived_after(self, day: str, excluded: Commit | None) -> LaterCommits:
        """Return the commits that reached the main line after the day, except the given one."""
        total = len(self._days) - bisect_right(self._days, day)
        if excluded is not None and excluded in self._commit_set and excluded.arrived > day:
            total -= 1
        return self._newest(lambda commit: commit.arrived > day and commit is not excluded, total)

    def _newest(self, wanted: Callable[[Commit], bool], total: int) -> LaterCommits:
        return LaterCommits(
            tuple(islice(filter(wanted, self.commits), min(total, _MAX_LISTED))), total
        )
