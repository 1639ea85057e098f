"""The five structural changes. An agent only proposes one, in the journal; a person settles it."""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from learnsite.errors import UsageError
from learnsite.model.entry import Entry, PendingProposal, Waiting
from learnsite.text import marks
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

SECTION = "User-Approved Structural Changes"
DEFERRED = "deferred — surfaced next interactive session"
TYPES = {
    "new-skill": ("New skill", ".claude/skills/{}/SKILL.md"),
    "new-rule": ("New rule", ".claude/rules/{}.md"),
    "new-agent": ("New agent", ".claude/agents/{}/agent.md"),
    "agent-identity": ("Agent identity", ""),
    "skill-core": ("Skill core", ""),
}
_FENCE = "json learnsite-proposal"
_VERDICT = re.compile(
    r"\b(deferred(\W+surfaced next interactive session)?|approved|rejected)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Proposal:
    text: str
    change: dict[str, str]  # path, text and replaces, if it carries what approval applies
    line: int = 0
    mark: str = ""  # set if it tells of an unpublished note

    @property
    def id(self) -> str:
        return "p-" + hashlib.sha256(re.sub(r"\W+", "", self.text.lower()).encode()).hexdigest()[:6]

    def lines(self, verdict: str) -> list[str]:
        """What it carries stands below it, where the person who decides can read it."""
        item = [f"- proposal: {self.text}: {verdict}{self.mark}"]
        if verdict != DEFERRED or not self.change:
            return item
        payload = json.dumps({"version": 1} | self.change, indent=2, ensure_ascii=False).split("\n")
        return [*item, *(f"  {line}" for line in (f"```{_FENCE}", *payload, "```"))]


def checked_path(path: str, field: str) -> str:
    """Approval writes where a journal says, so that is held to the Markdown of agents, skills and rules."""
    clean = posixpath.normpath(path)
    if (
        not re.fullmatch(
            r"((\.claude|\.atl|core|teams/[\w.-]+)/)?(agents|skills|rules)/[^\\]+\.md", clean
        )
        or ".." in clean
    ):
        raise UsageError(
            f"{field}: '{path}' is not a Markdown file below agents/, skills/ or rules/."
        )
    return clean


def logged(text: str) -> Iterator[tuple[Proposal, str]]:
    """With its verdict: the last such word on its line."""
    if SECTION.lower() not in text.lower() and "- proposal:" not in text:
        return
    outline = Outline(text)
    sections, items = outline.named(SECTION), list(outline.list_items())
    for (line, typed), (end, _) in zip(items, [*items[1:], (len(outline.lines), "")], strict=False):
        item = marks.without_marks(typed)
        verdict = [*_VERDICT.finditer(item)][-1:]
        if verdict and (
            item.startswith("proposal:") or any(s.body <= line < s.end for s in sections)
        ):
            said = item[: verdict[0].start()] + item[verdict[0].end() :]
            said = one_line(said.removeprefix("proposal:")).strip(" —–-:,*").removesuffix("()")
            yield (
                Proposal(said, _carried(outline, line, end), line, marks.marks_in(typed)),
                verdict[0][1].lower()[:8],
            )


def _carried(outline: Outline, start: int, end: int) -> dict[str, str]:
    for token in outline.tokens:
        if token.info == _FENCE and token.map and start < token.map[0] < end:
            with suppress(ValueError, AttributeError):
                if (payload := json.loads(token.content)).get("version") == 1:
                    return {
                        key: payload[key]
                        for key in ("path", "text", "replaces")
                        if isinstance(payload.get(key), str)
                    }
    return {}


def deferred(texts: Iterable[str]) -> list[tuple[int, Proposal]]:
    """Those that no line with another verdict answers, each with the number of its text."""
    found = [(index, *pair) for index, text in enumerate(texts) for pair in logged(text)]
    settled = {proposal.id for _, proposal, verdict in found if verdict != "deferred"}
    first = {
        proposal.id: (index, proposal)
        for index, proposal, _ in reversed(found)
        if proposal.id not in settled
    }
    return list(first.values())[::-1]


def mark(journal: list[Entry]) -> None:
    for index, proposal in deferred(entry.body for entry in journal):
        entry = journal[index]
        line = entry.body_line + proposal.line
        entry.waiting += (
            Waiting("Deferred proposal", proposal.text, line, subject=PendingProposal(proposal.id)),
        )
