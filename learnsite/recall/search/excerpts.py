"""Choosing the sentence of a section to show in a search result."""

from __future__ import annotations

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from typing import NamedTuple

from learnsite.recall.search.full_text import FullTextTable
from learnsite.recall.search.query import Query, Term
from learnsite.text.strings import one_line, shorten

_MAX_LENGTH = 240
_LEAD = 80  # characters shown before the match, when a sentence is too long to show whole
_MIN_LENGTH = 60  # a shorter sentence is shown together with the next one on its line
_STEM_LENGTH = 4  # the leading letters that a word is assumed to share with its other forms
_MAX_SENTENCES = 2000
_BREAK = re.compile(
    r"(?<=[.!?])(?<!\d\.)\s+(?![a-z\s])"  # the end of a sentence
    r"|(?<=[。！？])\s*"
    r"|\n(?=\s*?(?:\n|[-*+>] |\d+[.)] |[#|]|```|~~~|<))\s*"  # or the start of a block
)
_WHOLE_LINE = re.compile(r"(?:#+ |\||```|~~~).*(?=\n)")  # a heading, a table's row or a fence
_FENCE = re.compile(r"(?:```|~~~)\S*")
_LEADING_MARKUP = re.compile(r"(?:[-*+>] |\[[ xX]\] |#+ )+")


class Excerpt(NamedTuple):
    text: str
    offset: int  # of the match, in the text that it was taken from
    merit: tuple[bool, float] = (False, 0)  # whether it has the phrase, and its terms' rarity


class _Sentence(NamedTuple):
    text_number: int
    place: int  # the index among the sentences of that text
    text: str


def best(texts: list[str], query: Query, rarity: Mapping[Term, float]) -> list[Excerpt | None]:
    """Return the best-matching sentence of each text, or None for a text with no match."""
    spans = [_sentences(text)[:_MAX_SENTENCES] for text in texts]
    rows = [
        _Sentence(number, place, texts[number][start:end])
        for number, sentences in enumerate(spans)
        for place, (start, end) in enumerate(sentences)
    ]
    with closing(sqlite3.connect(":memory:")) as database:
        words = FullTextTable(database)
        words.create()
        for row, sentence in enumerate(rows, start=1):
            words.add(row, sentence.text)
        terms: dict[int, set[Term]] = defaultdict(set)
        for term in query.terms:
            for row in set().union(*map(words.rows, term.forms)):
                terms[row].add(term)
        with_stems = words.rows(query.whole) if query.whole else set()

    def merit(row: int) -> tuple[bool, float]:
        has_phrase = row in with_stems and query.occurs_in(rows[row - 1].text)
        return has_phrase, math.fsum(rarity[term] for term in terms[row])

    worst_first = sorted(terms, key=lambda row: (merit(row), -row))
    best_rows = {rows[row - 1].text_number: row for row in worst_first}
    found: list[Excerpt | None] = [None] * len(texts)
    for number, row in best_rows.items():
        matched = {term.word for term in terms[row]}
        excerpt = _excerpt(texts[number], spans[number][rows[row - 1].place :], matched)
        found[number] = excerpt._replace(merit=merit(row))
    return found


def opening(text: str) -> Excerpt:
    """Return an excerpt from the start of a text."""
    return _excerpt(text, _sentences(text) or [(0, 0)], set())


def _sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end offsets of each sentence, skipping code fence lines."""
    spans = []
    start = len(text) - len(text.lstrip())
    for gap in _BREAK.finditer(text, start):
        spans += _split_off_block(text, start, gap.start())
        start = gap.end()
    spans += _split_off_block(text, start, len(text))
    texts = (text[start:end].strip() for start, end in spans)
    return [
        span for span, one in zip(spans, texts, strict=True) if one and not _FENCE.fullmatch(one)
    ]


def _split_off_block(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Return the span, split in two if its first line is a heading, a table row or a fence."""
    line = _WHOLE_LINE.match(text, start, end)
    return [(start, line.end()), (line.end() + 1, end)] if line else [(start, end)]


def _excerpt(text: str, spans: list[tuple[int, int]], words: set[str]) -> Excerpt:
    """Return an excerpt of the first span. A long one is trimmed around the first of `words`."""
    if text.startswith("#", spans[0][0]) and len(spans) > 1:
        # A result already shows its heading, so show the sentence below the heading.
        heading = spans[0][0]
        below = _excerpt(text, spans[1:2], words)
        has_word = any(word in below.text.lower() for word in words)
        return below if has_word else below._replace(offset=heading)
    start, end = spans[0]
    match = _first_match(words, text, start, end)
    if end - start < _MIN_LENGTH and len(spans) > 1 and "\n" not in text[end : spans[1][0]]:
        end = spans[1][1]
    if end - start <= _MAX_LENGTH or match - start <= _LEAD:
        shown = one_line(text[start:end])
        markup = _LEADING_MARKUP.match(shown)
        return Excerpt(shorten(shown[markup.end() if markup else 0 :], _MAX_LENGTH), match)
    space = text.find(" ", match - _LEAD, match)
    shown = one_line(text[space if space >= 0 else match - _LEAD // 2 : end])
    return Excerpt(f"…{shorten(shown, _MAX_LENGTH)}", match)


def _first_match(words: set[str], text: str, start: int, end: int) -> int:
    """Return the offset of the first of `words` in a span, or `start` if none is there."""
    for variants in (words, {word[:_STEM_LENGTH] for word in words}):
        pattern = re.compile("|".join(map(re.escape, variants)), re.IGNORECASE)
        if found := pattern.search(text, start, end):
            return found.start()
    return start
