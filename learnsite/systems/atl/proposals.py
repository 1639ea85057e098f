"""The five structural changes. An agent only proposes one, in the journal; a person settles it."""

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
from learnsite.text.words import one_line


class ProposalType(NamedTuple):
    label: str  # what its line in the journal starts with
    owner_kind: str | None  # the field of a learning that names its subject; else the topic does
    new_file: str | None  # with a place for the name; None if it changes an owner's own file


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
    r"((\.claude|\.atl|core|teams/[\w.-]+)/)?"  # where owners may lie, besides the root
    r"(agents|skills|rules)/[^\\]+\.md"
)


@dataclass(frozen=True)
class Proposal:
    text: str
    change: dict[str, str]  # path, text and replaces, if it carries what approval applies
    line: int = 0
    mark: str = ""  # set if it tells of an unpublished note

    @cached_property
    def id(self) -> str:
        letters = re.sub(r"\W+", "", self.text.lower())
        return "p-" + hashlib.sha256(letters.encode()).hexdigest()[:_ID_DIGITS]

    @property
    def creates_file(self) -> bool:
        """Whether it asks for a new file. The journal's format records the type only in words."""
        return self.text.startswith("New ")

    def lines(self, verdict: str) -> list[str]:
        """Return its item for the journal.

        What it carries stands below it, where the person who decides can read it.
        """
        item = f"- {PREFIX} {self.text}: {verdict}{self.mark}"
        if verdict != DEFERRED or not self.change:
            return [item]
        payload = {"version": _PAYLOAD_VERSION} | self.change
        typed = json.dumps(payload, indent=2, ensure_ascii=False)
        fence = [f"```{_FENCE}", *typed.split("\n"), "```"]
        return [item] + [f"  {line}" for line in fence]


class Logged(NamedTuple):
    """One line of a journal that tells of a proposal."""

    proposal: Proposal
    is_settled: bool  # approved or rejected


def checked_path(path: str, field: str) -> str:
    """Return the path in its normal form, if it is Markdown of an agent, a skill or a rule.

    Approval writes where a journal says, so any other path is refused.
    """
    clean = posixpath.normpath(path)
    if ".." in clean or not _WRITABLE.fullmatch(clean):
        raise UsageError(
            f"{field}: '{path}' is not a Markdown file below agents/, skills/ or rules/."
        )
    return clean


@cached
def logged(text: str) -> list[Logged]:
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
                change=_carried(outline, line, end),
                line=line,
                mark=marks.marks_in(typed),
            )
            found.append(Logged(proposal, is_settled=not verdicts[-1]["deferred"]))
    return found


def known_ids(texts: Iterable[str]) -> set[str]:
    """Return the id of every proposal in these journal files, settled or not."""
    return {proposal.id for text in texts for proposal, _ in logged(text)}


def deferred(texts: Iterable[str]) -> list[tuple[int, Proposal]]:
    """Return the proposals that no line settles, each with the number of its first text."""
    found = [(index, item) for index, text in enumerate(texts) for item in logged(text)]
    settled = {item.proposal.id for _, item in found if item.is_settled}
    first: dict[str, tuple[int, Proposal]] = {}
    for index, (proposal, _) in reversed(found):  # one that is repeated keeps its latest rank
        if proposal.id not in settled:
            first[proposal.id] = (index, proposal)
    return list(reversed(first.values()))


def _without_verdict(item: str, verdict: re.Match[str]) -> str:
    rest = item[: verdict.start()] + item[verdict.end() :]
    return one_line(rest.removeprefix(PREFIX)).strip(" —–-:,*").removesuffix("()")


def _carried(outline: Outline, start: int, end: int) -> dict[str, str]:
    """Return the change in the first readable fence between these lines."""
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
