"""A claim, the note that makes it, and the verdict on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from learnsite.cache import cached, stored
from learnsite.catalog.claims.code.past import Turn
from learnsite.catalog.claims.passages import Passage
from learnsite.model.claims import FailedClaim, Quote
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.text import intent
from learnsite.text.intent import Intent

Subject = TypeVar("Subject")

# Notes of these kinds may be about the reader's project, or about one that is yet to be built.
_MAY_BE_ABOUT_ELSEWHERE = (
    "doc",
    "note",
    "skill",
    "reference",
    "agent",
    "child",
    "spec",
    "decision",
)


@dataclass(frozen=True, slots=True, eq=False)
class Speaker:
    """A note whose claims are checked."""

    entry: Entry
    is_always_loaded: bool  # it is one of the root's instruction files, or one of their imports

    @property
    def is_instruction(self) -> bool:
        """Whether it directs agents here. A skill outside a tool's folder is made for others."""
        is_installed_here = self.entry.kind in ("skill", "agent") and self.entry.source[0] == "."
        return self.is_always_loaded or self.entry.kind == "instruction" or is_installed_here

    @property
    def is_about_here(self) -> bool:
        """Whether what it names should exist, even where no history shows that it once did."""
        return self.is_always_loaded or self.entry.kind not in _MAY_BE_ABOUT_ELSEWHERE


class Words(NamedTuple, Generic[Subject]):
    """The words in a passage that make a claim."""

    passage: Passage
    start: int
    end: int
    subject: Subject  # what they say, in the terms of their kind of claim
    link: str = ""  # their link's target, if that makes the claim

    @property
    def is_listed(self) -> bool:
        """Whether they stand in a code block, or open an item, and so are shown as they are now."""
        return not self.passage.is_prose or self.start == 0

    @property
    def is_in_code(self) -> bool:
        """Whether they stand in a code span or a code block."""
        return not self.passage.is_prose or self.passage.code_at(self.start) is not None


class Failure(NamedTuple):
    """Why a claim fails. `FailedClaim` describes the fields."""

    code: str
    fact: str
    commit: Commit | None = None
    correction: str | None = None
    path: str = ""
    target: str = ""  # if it is not the claim's own
    new_label: str | None = None


def changed(code: str, fact: str, turn: Turn) -> Failure:
    """Return a failure that a change to the code caused."""
    if turn.commit:
        return Failure(code, fact, turn.commit)
    return Failure(
        code, f"{fact} in {'a merge' if turn.is_by_merge else 'changes that are not committed'}"
    )


# True if the claim holds, and None if the code cannot tell.
Verdict = Failure | bool | None


@dataclass(frozen=True, slots=True, eq=False)
class Claim(Generic[Subject]):
    """Something that a note says about the code."""

    speaker: Speaker
    words: Words[Subject]

    @property
    def subject(self) -> Subject:
        return self.words.subject

    @property
    def source(self) -> str:
        return self.speaker.entry.source

    @property
    def target(self) -> str:
        """The path, name, command or version, as the note writes it."""
        passage, start, end, _, link = self.words
        return link or passage.text[start:end]

    @property
    def line(self) -> int:
        entry = self.speaker.entry
        if entry.is_on_one_line:
            return entry.line
        return entry.body_line + self.words.passage.line_at(self.words.start)

    @property
    def quote(self) -> Quote:
        return self.words.passage.quote(self.words.start, self.words.end)

    @property
    def intent(self) -> Intent:
        return _intent_of(self)

    def overlaps(self, other: Claim[Any]) -> bool:
        """Return whether two claims of one passage share some words."""
        return self.words.start < other.words.end and other.words.start < self.words.end

    def failed(self, failure: Failure) -> FailedClaim:
        code, fact, commit, correction, path, target, new_label = failure
        place = self.line, target or self.target, self.quote
        return FailedClaim(code, *place, fact, commit, correction, path, new_label)


@stored
def _classify(before: str, after: str, headings: str, lead: str) -> Intent:
    return intent.classify(before, after, headings, lead)


@cached
def _intent_of(claim: Claim[Any]) -> Intent:
    passage = claim.words.passage
    if "struck" in passage.forms_at(claim.words.start):
        return Intent.ASIDE
    before, _, after = claim.quote
    return _classify(before, after, passage.headings, passage.lead)
