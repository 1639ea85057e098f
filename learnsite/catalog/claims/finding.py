"""Finding a note's claims. That takes only its text, so the result is stored."""

from __future__ import annotations

from typing import Any, NamedTuple

from learnsite.cache import cached_for_reloads, stored
from learnsite.catalog.claims import passages
from learnsite.catalog.claims.claim import Claim, Speaker, Words
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.passages import Passage
from learnsite.catalog.claims.table import KINDS
from learnsite.systems.notes import managed_blocks
from learnsite.text.markdown.document import parse

# For each kind, a list with the fields of `Words`. A number stands for the passage.
# The store needs the exact type, so it is made from the table.
_WordsByKind: Any = tuple[*(list[tuple[int, int, int, kind.subject, str]] for kind in KINDS)]  # type: ignore[misc, name-defined]


class _Found(NamedTuple):
    passages: list[Passage]
    words: _WordsByKind


@cached_for_reloads
def claims_of(speaker: Speaker, packages: Packages) -> list[list[Claim[Any]]]:
    """Return a note's claims, by kind. A managed block makes none: it repeats other notes."""
    entry = speaker.entry
    found = _find(entry.body, managed_blocks.lines_in(entry.source, entry.body), packages)
    return [
        [Claim(speaker, Words(found.passages[number], *rest)) for number, *rest in of_kind]
        for of_kind in found.words
    ]


@stored
def _find(text: str, managed: frozenset[int], packages: Packages) -> _Found:
    own = [passage for passage in passages.of(parse(text)) if passage.line not in managed]
    numbers: dict[Passage, int] = {}
    by_kind = [
        [
            (numbers.setdefault(passage, len(numbers)), *words[1:])
            for passage in own
            for words in kind.find(passage, packages)
        ]
        for kind in KINDS
    ]
    return _Found(list(numbers), by_kind)
