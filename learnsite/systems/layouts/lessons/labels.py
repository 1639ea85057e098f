"""The labelled parts of one lesson, as in `**Rule:** ...` or a `### Root cause` heading."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from learnsite.text.markdown.outline import block_tokens
from learnsite.text.strings import one_line

# The labels of what to do next time, the best first.
ADVICE = (
    "rule",
    "regel",
    "règle",
    "regla",
    "regra",
    "правило",
    "规则",
    "ルール",
    "prevention rule",
    "prevention",
    "action",
    "suggested action",
    "suggested fix",
    "next time",
    "lesson",
    "takeaway",
    "learning",
    "fix",
)
_LONGEST_LABEL = 24
_MISTAKE = ("mistake", "what happened", "what went wrong", "root cause", "symptom", "symptoms")
_OTHERS = (
    "cause|context|correction|date|details|error|failure mode|impact|issue|pattern|problem|"
    "situation|solution|summary|trigger|why"
)
_KNOWN = frozenset((*ADVICE, *_MISTAKE, *_OTHERS.split("|")))

# A label starts a line, may be in bold, and ends with a colon.
_LABEL = re.compile(
    r"^[*_]{0,2}(?P<name>[^\W\d_][^\n:：*`]{0,30}?)[*_]{0,2} ?[:：](?!//)[*_]{0,2}", re.MULTILINE
)
_MISTAKE_LABEL = re.compile(
    rf"^\W*({'|'.join(_MISTAKE)}|rule|prevention|lessons? learn(ed|t))[*_ ]*(:|$)",
    re.IGNORECASE | re.MULTILINE,
)


def is_known(label: str) -> bool:
    return _normalised(label) in _KNOWN


def is_short(text: str, longest: int = _LONGEST_LABEL) -> bool:
    """Return whether a text is short enough to be a label.

    The length is in UTF-8 bytes, which suits languages that say more with each character.
    """
    return len(text.encode(errors="replace")) <= longest


def leading(text: str) -> str:
    """Return the label that a text starts with, or ""."""
    label = _LABEL.match(text)
    return _normalised(label["name"]) if label else ""


def as_typed(text: str, wanted: Iterable[str]) -> str:
    """Return the first of some labels that a text has, as it writes it and with a space, or ""."""
    typed = {_normalised(label["name"]): label[0] for label in _LABEL.finditer(text)}
    return next((f"{typed[name]} " for name in wanted if name in typed), "")


def tells_of_a_mistake(text: str) -> bool:
    """Return whether a text has a label that a course's lesson would not have."""
    return bool(_MISTAKE_LABEL.search(text))


def parts_of(body: str) -> dict[str, str]:
    """Return the first paragraph of each part of a lesson, by its label in lower case."""
    found: dict[str, str] = {}
    waiting = ""  # a label whose text is in the next block
    for opening, token in pairwise(block_tokens(body)):
        if token.type != "inline":
            continue
        if opening.type == "heading_open":
            waiting = _normalised(token.content)
            continue
        if waiting:
            found.setdefault(waiting, one_line(token.content))
        waiting = ""
        for label, text in _labelled(token.content):
            if text:
                found.setdefault(label, text)
            else:
                waiting = label
    return found


def _labelled(paragraph: str) -> Iterator[tuple[str, str]]:
    """Yield each label in a paragraph, with the text up to the next label."""
    pieces = _LABEL.split(paragraph)
    for label, text in zip(pieces[1::2], pieces[2::2], strict=True):
        yield _normalised(label), one_line(text)


def _normalised(label: str) -> str:
    return label.strip("*_:： ").lower()
