"""The sentence of a section that best answers a query."""

from __future__ import annotations

import re
import sqlite3
from contextlib import closing
from typing import NamedTuple

from learnsite.recall.search.full_text import Words
from learnsite.recall.search.query import Query
from learnsite.recall.search.ranking import Matches
from learnsite.text.words import one_line, shorten

_LENGTH = 240
_LEAD = 80  # characters before the match, in a sentence that is too long to show
_SHORTEST = 60  # or else the paragraph's next sentence comes too
_ROOT_LENGTH = 4  # of a word; so much is the same in its other forms
_MOST_SENTENCES = 2000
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
    terms: int = 0  # how many of the query's it has


class _Sentence(NamedTuple):
    text_number: int
    place: int  # among the sentences of that text
    text: str


def best(texts: list[str], query: Query) -> list[Excerpt | None]:
    """Return the sentence of each text that matches best, or None where none does."""
    spans = [_sentences(text)[:_MOST_SENTENCES] for text in texts]
    rows = [
        _Sentence(number, place, texts[number][start:end])
        for number, sentences in enumerate(spans)
        for place, (start, end) in enumerate(sentences)
    ]
    with closing(sqlite3.connect(":memory:")) as database:
        words = Words.create(database)
        for sentence in rows:
            words.add(sentence.text)
        matches = Matches(query, words, lambda row: rows[row - 1].text)

    def merit(row: int) -> tuple[bool, int, float, int]:
        return row in matches.with_phrase, len(matches.terms[row]), matches.scores[row], -row

    best_rows = {rows[row - 1].text_number: row for row in sorted(matches.scores, key=merit)}
    found: list[Excerpt | None] = [None] * len(texts)
    for number, row in best_rows.items():
        had = matches.terms[row]
        excerpt = _excerpt(texts[number], spans[number][rows[row - 1].place :], had)
        found[number] = excerpt._replace(terms=len(had))
    return found


def opening(text: str) -> Excerpt:
    """Return the start of a text."""
    return _excerpt(text, _sentences(text) or [(0, 0)], set())


def _sentences(text: str) -> list[tuple[int, int]]:
    spans = []
    start = len(text) - len(text.lstrip())
    for gap in _BREAK.finditer(text, start):
        spans += _parted(text, start, gap.start())
        start = gap.end()
    spans += _parted(text, start, len(text))
    texts = (text[start:end].strip() for start, end in spans)
    return [
        span for span, one in zip(spans, texts, strict=True) if one and not _FENCE.fullmatch(one)
    ]


def _parted(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Return a span; or two, if its first line is a block by itself."""
    line = _WHOLE_LINE.match(text, start, end)
    return [(start, line.end()), (line.end() + 1, end)] if line else [(start, end)]


def _excerpt(text: str, spans: list[tuple[int, int]], words: set[str]) -> Excerpt:
    """Return the first of these sentences, cut down to the first of the words if it is long."""
    if text.startswith("#", spans[0][0]) and len(spans) > 1:  # the result names its heading
        heading = spans[0][0]
        below = _excerpt(text, spans[1:2], words)
        has_word = any(word in below.text.lower() for word in words)
        return below if has_word else below._replace(offset=heading)
    start, end = spans[0]
    match = _first(words, text, start, end)
    if end - start < _SHORTEST and len(spans) > 1 and "\n" not in text[end : spans[1][0]]:
        end = spans[1][1]
    if end - start <= _LENGTH or match - start <= _LEAD:
        shown = one_line(text[start:end])
        markup = _LEADING_MARKUP.match(shown)
        return Excerpt(shorten(shown[markup.end() if markup else 0 :], _LENGTH), match)
    space = text.find(" ", match - _LEAD, match)
    shown = one_line(text[space if space >= 0 else match - _LEAD // 2 : end])
    return Excerpt(f"…{shorten(shown, _LENGTH)}", match)


def _first(words: set[str], text: str, start: int, end: int) -> int:
    """Return where the first of the words stands in a sentence, or else its start."""
    for roots in (words, {word[:_ROOT_LENGTH] for word in words}):
        pattern = re.compile("|".join(map(re.escape, roots)), re.IGNORECASE)
        if found := pattern.search(text, start, end):
            return found.start()
    return start
