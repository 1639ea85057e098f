"""Telling from one change to a file what a name in it became."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from learnsite.cache import cached, stored
from learnsite.catalog.claims.code.past import Text, Turn, text_of, word_pattern

_WORD = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")  # of a name
# Any two definitions may have these in common.
_KEYWORDS = (
    "async class const def export false fn func function int let none null pass private pub public "
    "return self static str string true var void"
)
_MAX_CHANGED_LINES = 500  # in a rewrite, lines match by chance


class _Diff(NamedTuple):
    removed: list[tuple[str, str]]  # each line, with the one after it
    added: dict[str, set[str]]  # each line, with the ones that follow it
    old_words: frozenset[str]


def new_name(turn: Turn, name: str) -> str | None:
    """Return a thing's new name, if a change rewrote its lines with one new word in its place.

    One line such as `def name():` says too little, since any new function matches it.
    """
    return _new_name(turn.before, turn.after, name)


@cached
@stored
def _new_name(old: Text, new: Text, name: str) -> str | None:
    diff = _diff(text_of(old), text_of(new))
    added = "\n".join(diff.added)
    evidence: Counter[str] = Counter()
    for line, following in diff.removed:
        first, *rest = word_pattern(name).split(line) if name in line else [line]
        if not rest:
            continue
        later = f"(?:(?P=new)|{re.escape(name)})".join(map(re.escape, rest))
        pattern = rf"(?m)^{re.escape(first)}(?P<new>\w[\w:-]*){later}$"
        for match in re.finditer(pattern, added):
            is_telling = len(_own_words(first + " ".join(rest))) > 1
            has_same_body = following in diff.added[match[0]] and bool(_own_words(following))
            evidence[match["new"]] += 1 + (is_telling or has_same_body)
    found = [
        word
        for word, score in evidence.items()
        if word not in diff.old_words and (score > 1 or _parts(word) & _parts(name))
    ]
    return found[0] if len(found) == 1 else None


@cached  # one change may rename many things
def _diff(before: str, after: str) -> _Diff:
    old, new = ([*map(str.strip, text.split("\n")), ""] for text in (before, after))
    removed, added = set(old) - set(new), set(new) - set(old)
    if len(added) > _MAX_CHANGED_LINES:
        return _Diff([], {}, frozenset())
    followers: dict[str, set[str]] = {}
    for line, following in pairwise(new):
        if line in added:
            followers.setdefault(line, set()).add(following)
    pairs = {pair[0]: pair for pair in pairwise(old) if pair[0] in removed}
    words = frozenset((*_WORD.findall(before), *re.findall(r"[\w:-]+", before)))
    return _Diff(list(pairs.values()), followers, words)


def _own_words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - set(_KEYWORDS.split())


def _parts(name: str) -> set[str]:
    return {part.lower() for part in _PART.findall(name)}
