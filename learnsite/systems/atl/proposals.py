"""Structural changes that an agent proposed in the journal, and that no one has answered."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model import Entry, Waiting
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

SECTION = "User-Approved Structural Changes"
_VERDICT = re.compile(r"\b(deferred(\W+surfaced next interactive session)?|approved|rejected)\b", re.IGNORECASE)


def _logged(entry: Entry) -> Iterator[tuple[int, str]]:
    if SECTION.lower() in entry.body.lower():
        outline = Outline(entry.body)
        for section in outline.named(SECTION):
            yield from outline.list_items(section.body, section.end)


def mark(journal: list[Entry]) -> None:
    """A later line that says the same, with another verdict, answers a deferred one."""
    deferred: dict[str, tuple[Entry, Waiting]] = {}
    for entry in sorted(journal, key=lambda entry: entry.date or ""):
        for line, text in _logged(entry):
            verdicts = [match[1].lower() for match in _VERDICT.finditer(text)]
            proposal = one_line(_VERDICT.sub("", text)).strip(" —–-:.,()`*")
            key = re.sub(r"\W+", "", proposal.lower())
            if any(verdict.startswith("deferred") for verdict in verdicts):
                deferred.setdefault(key, (entry, Waiting("Deferred proposal", proposal, entry.body_line + line)))
            elif verdicts:
                deferred.pop(key, None)
    for entry, item in deferred.values():
        entry.waiting.append(item)
