"""`Plan` and `Change`: the edits that a command would make, or has made."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import unified_diff

from learnsite.model.edit import ByteEdit
from learnsite.model.problem import Problem, Refusal
from learnsite.source.files import normalise


@dataclass
class Change:
    """The text of one file, before and after all of its edits."""

    path: str  # with symlinks followed
    before: str | None  # as on disk; None for a new file
    after: str
    blocks: dict[str, int] = field(default_factory=dict)  # by name, the first changed line
    needs: set[str] = field(default_factory=set)  # files that must not have been refused

    def diff(self) -> str:
        """Return the change as a unified diff."""
        old, new = _lines(self.before), _lines(self.after)
        return "\n".join(unified_diff(old, new, f"a/{self.path}", f"b/{self.path}", lineterm=""))

    def is_blocked_by(self, problems: list[Problem]) -> bool:
        """Return whether there is an error in a file that this change needs."""
        return any(
            problem.severity == "error" and problem.path in self.needs for problem in problems
        )


@dataclass
class Plan:
    """A command's text changes and byte edits, each in writing order, and its problems."""

    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    byte_edits: list[ByteEdit] = field(default_factory=list)
    is_written: bool = False
    stopped_by: Refusal | None = None  # why writing ended early, even if `ignore` hides that

    @property
    def refused(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def stop(self, refusal: Refusal, path: str) -> None:
        """Record that a refusal at this file has ended the writing."""
        self.stopped_by = refusal
        self.problems.append(refusal.at(path))


def _lines(text: str | None) -> list[str]:
    if not text:
        return []
    return normalise(text).removesuffix("\n").split("\n")
