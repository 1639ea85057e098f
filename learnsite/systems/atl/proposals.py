"""Proposals for structural changes, such as a new skill, and their format in the journal.

An agent only proposes a change, by logging it as deferred. A person then settles the proposal:
approves or rejects it.
"""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.errors import UsageError
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import marks
from learnsite.text.strings import one_line


class ProposalType(NamedTuple):
    """One kind of structural change."""

    label: str  # the start of the proposal's text in the journal
    owner_kind: str | None  # the learning's field that names the subject; None to use the topic
    new_file: str | None  # a path template; None if the change is to an owner's main file


TYPES = {
    "new-skill": ProposalType("New skill", "skill", ".claude/skills/{}/SKILL.md"),
    "new-rule": ProposalType("New rule", None, ".claude/rules/{}.md"),
    "new-agent": ProposalType("New agent", "agent", ".claude/agents/{}/agent.md"),
    "agent-identity": ProposalType("Agent identity", "agent", None),
    "skill-core": ProposalType("Skill core", "skill", None),
}
SECTION = "User-Approved Structural Changes"
DEFERRED = "deferred — surfaced next interactive session"
PREFIX = "proposal:"

_FENCE = "json learnsite-proposal"
_PAYLOAD_VERSION = 1
_PAYLOAD_KEYS = ("path", "text", "replaces")
_ID_DIGITS = 6
_VERDICT = re.compile(
    r"\b((?P<deferred>deferred)(\W+surfaced next interactive session)?|approved|rejected)\b",
    re.IGNORECASE,
)
_WRITABLE = re.compile(
    r"((\.claude|\.atl|core|teams/[\w.-]+)/)?"  # an optional base folder
    r"(agents|skills|rules)/[^\\]+\.md"
)


@dataclass(frozen=True)
class Proposal:
    """A proposed structural change."""

    text: str
    change: dict[str, str]  # the edit to apply on approval (path, text, replaces); may be empty
    line: int = 0
    mark: str = ""  # a privacy mark, set if the proposal concerns an unpublished note

    @cached_property
    def id(self) -> str:
        letters = re.sub(r"\W+", "", self.text.lower())
        return "p-" + hashlib.sha256(letters.encode()).hexdigest()[:_ID_DIGITS]

    @property
    def creates_file(self) -> bool:
        """Whether the proposal asks for a new file. The journal records this only in the label."""
        return self.text.startswith("New ")

    def lines(self, verdict: str) -> list[str]:
        """Return the proposal as a list item for the journal.

        A deferred proposal's edit follows as a JSON code block, so that the reviewer can read it.
        """
        item = f"- {PREFIX} {self.text}: {verdict}{self.mark}"
        if verdict != DEFERRED or not self.change:
            return [item]
        payload = {"version": _PAYLOAD_VERSION} | self.change
        as_json = json.dumps(payload, indent=2, ensure_ascii=False)
        fence = [f"```{_FENCE}", *as_json.split("\n"), "```"]
        return [item] + [f"  {line}" for line in fence]


class LoggedProposal(NamedTuple):
    """A proposal as one line of a journal records it."""

    proposal: Proposal
    is_settled: bool  # approved or rejected


def checked_path(path: str, field: str) -> str:
    """Return the normalized path, or raise UsageError if a proposal may not write there.

    Approval writes to a path taken from the journal, so only Markdown files of agents, skills and
    rules are allowed.
    """
    clean = posixpath.normpath(path)
    if ".." in clean or not _WRITABLE.fullmatch(clean):
        raise UsageError(
            f"{field}: '{path}' is not a Markdown file below agents/, skills/ or rules/."
        )
    return clean


@cached
def parse_journal(text: str) -> list[LoggedProposal]:
    """Return the proposals in a journal file. The last verdict on a line is the one that counts."""
    if SECTION.lower() not in text.lower() and f"- {PREFIX}" not in text:
        return []
    if not _VERDICT.search(text.replace(f"\n## {SECTION}\n", "\n")):
        return []  # most days have the heading, with nothing below it
    outline = Outline(text)
    sections = outline.named(SECTION)
    end_of_file = (len(outline.lines), "")
    found = []
    for (line, typed), (end, _) in pairwise([*outline.list_items(), end_of_file]):
        item = marks.without_marks(typed)
        verdicts = list(_VERDICT.finditer(item))
        in_section = any(section.body <= line < section.end for section in sections)
        if verdicts and (in_section or item.startswith(PREFIX)):
            proposal = Proposal(
                text=_without_verdict(item, verdicts[-1]),
                change=_attached_change(outline, line, end),
                line=line,
                mark=marks.marks_in(typed),
            )
            found.append(LoggedProposal(proposal, is_settled=not verdicts[-1]["deferred"]))
    return found


def known_ids(texts: Iterable[str]) -> set[str]:
    """Return the id of every proposal in these journal files, settled or not."""
    return {proposal.id for text in texts for proposal, _ in parse_journal(text)}


def deferred(texts: Iterable[str]) -> list[tuple[int, Proposal]]:
    """Return the unsettled proposals, each with the index of the first text that logs it."""
    found = [(index, item) for index, text in enumerate(texts) for item in parse_journal(text)]
    settled = {item.proposal.id for _, item in found if item.is_settled}
    first: dict[str, tuple[int, Proposal]] = {}
    for index, (proposal, _) in reversed(found):  # a repeated proposal sorts by its last mention
        if proposal.id not in settled:
            first[proposal.id] = (index, proposal)
    return list(reversed(first.values()))


def _without_verdict(item: str, verdict: re.Match[str]) -> str:
    rest = item[: verdict.start()] + item[verdict.end() :]
    return one_line(rest.removeprefix(PREFIX)).strip(" —–-:,*").removesuffix("()")


def _attached_change(outline: Outline, start: int, end: int) -> dict[str, str]:
    """Return the edit in the first valid proposal code block between the lines, or {}."""
    for token in outline.tokens:
        if not (token.info == _FENCE and token.map and start < token.map[0] < end):
            continue
        try:
            payload = json.loads(token.content)
        except ValueError:
            continue
        if isinstance(payload, dict) and payload.get("version") == _PAYLOAD_VERSION:
            return {key: payload[key] for key in _PAYLOAD_KEYS if isinstance(payload.get(key), str)}
    return {}
