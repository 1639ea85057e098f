"""Guessing why a sentence mentions a path: as a file to read, or just as an aside.

The guess relies on English keywords only.
"""

from __future__ import annotations

import re
from enum import Enum, auto

_WINDOW = 80  # characters on each side of the path that are searched for keywords
_EXAMPLE = re.compile(
    r"\b(e\.?g\b|for (example|instance)|examples?\b(?!/)|such as|like\b|say,|something)", re.I
)
_PAST = re.compile(
    r"\b(was|were|used to|formerly|previously|no longer|any ?more|old|former|legacy|originally"
    r"|removed|deleted|renamed|moved|replaced|retired|deprecated|dropped|split|gone)\b",
    re.IGNORECASE,
)
# Words that suggest that the file is to be created, is to be avoided, or is optional.
_MAY_BE_ABSENT = re.compile(
    r"\b(creat|generat|writ|sav|output|emit|produc)\w*|\b(never|not|don't|avoid|optional\w*)\b"
    r"|\b(if|when|where) (\w+ ){0,3}(exists?|present|available|there|any|one)\b",
    re.IGNORECASE,
)
_READ = re.compile(r"\b(read|see|follow|consult|refer to|look (at|in)|load|review)\b", re.I)
# These end where a path starts, as in "your project's `CLAUDE.md`" and "any `CLAUDE.md`".
_QUALIFIERS = r"(?: (?:own|existing|new|root|global|local|[\w-]+['’]s|project|[\w-]+-level))* $"
_OF_THE_READER = re.compile(rf"\b(?:your|their|users?['’]s?){_QUALIFIERS}", re.IGNORECASE)
_ANY_OF_THE_NAME = re.compile(rf"\b(?:an?|any|each|every){_QUALIFIERS}", re.IGNORECASE)
_IN_THE_READERS = re.compile(r"(?: file)? (?:in|at|of|to) (?:the root of )?(?:your|their) ")


class PathIntent(Enum):
    ASIDE = auto()  # an example, or a remark about the past
    TO_READ = auto()  # an instruction to read the file
    PLAIN = auto()  # any other mention


def names_no_file_here(path: str, text: str, start: int) -> bool:
    """Return whether the path at `start` means the reader's own file, or any file of its name."""
    before = text[max(0, start - _WINDOW) : start]
    if _OF_THE_READER.search(before):
        return True
    is_bare_name = "/" not in path and ":" not in path
    return is_bare_name and bool(
        _ANY_OF_THE_NAME.search(before) or _IN_THE_READERS.match(text, start + len(path))
    )


def classify(path: str, sentence: str) -> PathIntent:
    """Classify how the sentence uses the path."""
    before, found, after = sentence.partition(path)
    if not found:  # for a link, the sentence has the label instead of the path
        before, after = sentence, ""
    # Drop other paths, whose names may contain keywords, as `examples/old.md` does.
    before, after = (
        re.sub(r"\S*\w/\S*", "", part) for part in (before[-_WINDOW:], after[:_WINDOW])
    )
    read_verbs = list(_READ.finditer(before))
    # In "It was moved; see a.md", only what follows "see" is about the path.
    about = before[read_verbs[-1].start() :] if read_verbs else before
    if _EXAMPLE.search(about) or _PAST.search(about if read_verbs else f"{before} {after}"):
        return PathIntent.ASIDE
    return (
        PathIntent.TO_READ
        if read_verbs and not _MAY_BE_ABSENT.search(f"{before} {after}")
        else PathIntent.PLAIN
    )
