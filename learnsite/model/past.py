"""The earlier versions of entries and the removed entries, as a site may show them."""

from __future__ import annotations

from typing import Literal, NamedTuple

from learnsite.model.history import Commit

Verb = Literal["added", "changed", "retired", "removed"]
VERBS: tuple[Verb, ...] = ("added", "changed", "retired", "removed")
SHOWN_VERSIONS = 10


class EntryText(NamedTuple):
    """An entry's text at one commit, excluding everything that a site may not show."""

    title: str
    status: str | None
    body: str  # Markdown


class Version(NamedTuple):
    """A commit that changed an entry. `before` and `after` are set only with `commits: diffs`."""

    commit: Commit
    verb: Verb
    before: EntryText | None = None
    after: EntryText | None = None


class RemovedEntry(NamedTuple):
    """An entry that a commit removed."""

    commit: Commit
    kind: str
    title: str  # empty unless earlier text may be shown


class Arrival(NamedTuple):
    """The commits that brought an entry's events to the main line.

    A commit is None if git cannot tell, or if the event stands on the date that the entry gives.
    """

    added: Commit | None = None
    closed: Commit | None = None
    is_estimate: bool = False  # the ticket was closed by that commit, or by an earlier one

    @property
    def came_closed(self) -> bool:
        """Whether one commit or merge brought both the ticket and its closing."""
        if self.added is None or self.closed is None or self.is_estimate:
            return False
        return self.added.arrival_age == self.closed.arrival_age
