"""What a command would change, or has changed."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import unified_diff

from learnsite.model.problem import Problem
from learnsite.source.files import normalise


@dataclass
class Change:
    path: str  # with symlinks followed
    before: str | None  # as on disk; None for a new file
    after: str
    blocks: dict[str, int] = field(default_factory=dict)  # each with the first line that differs
    needs: set[str] = field(default_factory=set)  # files that must not have been refused

    def diff(self) -> str:
        old, new = (
            normalise(text or "").removesuffix("\n").split("\n") if text else []
            for text in (self.before, self.after)
        )
        return "\n".join(unified_diff(old, new, f"a/{self.path}", f"b/{self.path}", lineterm=""))


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def refused(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)
