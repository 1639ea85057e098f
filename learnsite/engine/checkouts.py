"""Keeping `serve` from writing a block that is stale only because git has just put it there."""

from __future__ import annotations

from learnsite.repo.disk import Disk
from learnsite.repo.git import Git
from learnsite.workflows.plan import Change


class CheckoutGuard:
    """A file that we changed would stop git from switching back, and again each time the user restored it."""

    def __init__(self, disk: Disk) -> None:
        self._head = disk.git.head
        self._last: list[Change] = []

    def allows(self, changes: list[Change], disk: Disk) -> bool:
        """Return whether these changes follow from someone's edit. It must be told of every sync, changes or not."""
        now = Git(disk.root)  # a checkout may have ended since the files were read
        has_moved = disk.git.head != self._head
        is_repeated = changes == self._last  # they were held back before, or written and then undone
        self._head, self._last = disk.git.head, changes or self._last
        if not changes or has_moved or is_repeated:
            return False
        return not now.is_at_work and now.head == self._head

    def forget(self) -> None:
        """Let the last changes be tried again, since they could not be written."""
        self._last = []
