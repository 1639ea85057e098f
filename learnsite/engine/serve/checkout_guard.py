"""Stops `serve` from rewriting an index block that is stale only because of a git checkout."""

from __future__ import annotations

from learnsite.edits.plan import Change
from learnsite.source.git.command import Git


class CheckoutGuard:
    """Decides whether `serve` may write the changes that a sync has planned.

    Rewriting a file after a checkout would modify the work tree, and git would refuse to switch
    back. Restoring the file would not help, because `serve` would rewrite it again.
    """

    def __init__(self) -> None:
        self._has_started = False
        self._head: str | None = None
        self._last_changes: list[Change] = []

    def allows(self, changes: list[Change], git: Git) -> bool:
        """Return whether the changes result from someone's edit, or from starting the server.

        Call this for every sync, even a sync with no changes.
        """
        is_first = not self._has_started
        head_has_moved = git.head != self._head
        # The same changes come again if they were held back, or were written and then undone.
        is_repeated = changes == self._last_changes
        self._has_started = True
        self._head = git.head
        self._last_changes = changes or self._last_changes
        if is_first or not changes:
            return bool(changes)
        fresh_git = Git(git.root)  # a checkout may have ended since the files were read
        return (
            not (head_has_moved or is_repeated or fresh_git.is_mid_operation)
            and fresh_git.head == self._head
        )

    def forget(self) -> None:
        """Forget the last changes after a failed write, so that they can be tried again."""
        self._last_changes = []
