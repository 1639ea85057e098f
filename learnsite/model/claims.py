"""The results of checking what a note says against the code."""

from __future__ import annotations

from typing import NamedTuple

from learnsite.model.history import Commit

_LINES_OF_A_DRAWING = "│├└─ "


class Quote(NamedTuple):
    """The sentence that makes a claim, as plain text, divided at the claim's own words."""

    before: str
    words: str
    after: str

    @property
    def sentence(self) -> str:
        return " ".join("".join(self).split()).strip(_LINES_OF_A_DRAWING)


class FailedClaim(NamedTuple):
    """Something that a note says, and that the code does not bear out."""

    code: str  # the problem code
    line: int
    target: str  # the path, name, command or version, as the note writes it
    quote: Quote
    fact: str  # what is true instead; a sentence that "in <commit>" can follow
    commit: Commit | None = None  # the one that made the claim false, if it is known
    correction: str | None = None  # what `check --fix` writes in place of the target
    path: str = ""  # the repository path that the target means, if it is one
    new_label: str | None = None  # the correction of a link's label that repeats its target

    @property
    def evidence(self) -> str:
        """The fact and its commit, as text."""
        if self.commit is None:
            return f"{self.fact}."
        return f"{self.fact} in {self.commit.hash[:7]} ({self.commit.day})."

    @property
    def public_fields(self) -> dict[str, str | int]:
        """The claim as an item of `stale`, in the JSON reports and the Python API."""
        return {
            "line": self.line,
            "code": self.code,
            "target": self.target,
            "text": self.quote.sentence,
            "evidence": self.evidence,
        }


class Checked(NamedTuple):
    """How a note's claims fared. One that the code can neither confirm nor refute is omitted."""

    total: int = 0
    failed: tuple[FailedClaim, ...] = ()  # in line order
    silenced: tuple[FailedClaim, ...] = ()  # by the `ignore` option; `total` omits them
