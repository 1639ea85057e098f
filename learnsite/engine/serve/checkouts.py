"""Keeping `serve` from writing a block that is stale only because git has just put it there."""

from __future__ import annotations

from learnsite.edits.plan import Change
from learnsite.source.git.command import Git


class CheckoutGuard:
    """A changed file would stop git from switching back, and again each time it was restored."""

    def __init__(self) -> None:
        self._has_started = False
        self._head: str | None = None
        self._last: list[Change] = []

    def allows(self, changes: list[Change], git: Git) -> bool:
        """Return whether these changes follow from someone's edit, or from starting the server.

        It must be told of every sync, whether or not that has any changes.
        """
        is_first = not self._has_started
        has_moved = git.head != self._head
        is_repeated = changes == self._last  # they were held back, or written and then undone
        self._has_started = True
        self._head = git.head
        self._last = changes or self._last
        if is_first or not changes:
            return bool(changes)
        now = Git(git.root)  # a checkout may have ended since the files were read
        return not (has_moved or is_repeated or now.is_at_work) and now.head == self._head

    def forget(self) -> None:
        """Let the last changes be tried again, since they could not be written."""
        self._last = []
