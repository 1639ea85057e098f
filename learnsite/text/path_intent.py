"""How a sentence of an instruction file means a path. It knows English only."""

from __future__ import annotations

import re
from enum import Enum, auto

_REACH = 80  # characters on each side of the path, within which a word is about it
_EXAMPLE = re.compile(
    r"\b(e\.?g\b|for (example|instance)|examples?\b(?!/)|such as|like\b|say,|something)", re.I
)
_PAST = re.compile(
    r"\b(was|were|used to|formerly|previously|no longer|any ?more|old|former|legacy|originally"
    r"|removed|deleted|renamed|moved|replaced|retired|deprecated|dropped|split|gone)\b",
    re.IGNORECASE,
)
# The file is one to make, to avoid, or that may well be absent.
_UNSURE = re.compile(
    r"\b(creat|generat|writ|sav|output|emit|produc)\w*|\b(never|not|don't|avoid|optional\w*)\b"
    r"|\b(if|when|where) (\w+ ){0,3}(exists?|present|available|there|any|one)\b",
    re.IGNORECASE,
)
_READ = re.compile(r"\b(read|see|follow|consult|refer to|look (at|in)|load|review)\b", re.I)


class Stance(Enum):
    ASIDE = auto()  # an example, or how things were
    TO_READ = auto()
    PLAIN = auto()


def of(path: str, sentence: str) -> Stance:
    """Return how a sentence means a path that it has."""
    before, found, after = sentence.partition(path)
    if not found:  # a link shows its label
        before, after = sentence, ""
    # Another path may well be called `examples/old.md`.
    before, after = (re.sub(r"\S*\w/\S*", "", part) for part in (before[-_REACH:], after[:_REACH]))
    reading = list(_READ.finditer(before))
    # In "It was moved; see a.md", only what follows "see" is about the path.
    about = before[reading[-1].start() :] if reading else before
    if _EXAMPLE.search(about) or _PAST.search(about if reading else f"{before} {after}"):
        return Stance.ASIDE
    return Stance.TO_READ if reading and not _UNSURE.search(f"{before} {after}") else Stance.PLAIN
