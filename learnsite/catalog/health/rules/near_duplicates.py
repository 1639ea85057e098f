"""Entries whose text is nearly the same.

Each text has a sketch: the lowest hashes of its word pairs (bottom-k MinHash). Only texts whose
sketches overlap are compared, which avoids comparing every pair.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from learnsite.cache import cached, stored
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem
from learnsite.text import similarity
from learnsite.text.markdown.document import parse
from learnsite.text.strings import lower_words

_UNSPACED = re.compile(r"([\u3040-\u9fff])")  # kana and CJK characters; each counts as a word
_MIN_WORDS = 8
_MAX_WORDS = 600
_MAX_CHARACTERS = 12 * _MAX_WORDS
_SKETCH_SIZE = 12
_MAX_BUCKET = 12
_CANDIDATES = 3
_MIN_SHARED_HASHES = 2
_MIN_WORD_SIMILARITY = 0.7
_MIN_PAIR_SIMILARITY = 0.45


class _Text(NamedTuple):
    entry: Entry
    words: str
    is_summary: bool  # a page's summary, which is compared with short entries such as bullets


def find(catalog: Catalog) -> Iterator[Problem]:
    buckets: dict[int, list[_Text]] = {}
    for entry in catalog.entries:
        if entry.layer != "current" or not KINDS[entry.kind].is_topic:
            continue
        texts = [_Text(entry, parse(entry.body).text, is_summary=False)]
        if entry.whole_file:
            texts.append(_Text(entry, entry.summary, is_summary=True))
        duplicate = None
        for text in texts:
            duplicate = duplicate or _find_duplicate(text, buckets)
            for key in _sketch(text.words):
                bucket = buckets.setdefault(key, [])
                if len(bucket) < _MAX_BUCKET:
                    bucket.append(text)
        if duplicate:
            message = f"This says nearly the same as {duplicate.source}:{duplicate.line}."
            remedy = "Keep one, and link to it."
            yield Problem("info", "near-duplicate", entry.source, entry.line, message, remedy)


def _find_duplicate(text: _Text, buckets: dict[int, list[_Text]]) -> Entry | None:
    """Return an earlier entry whose text is nearly the same, or None."""
    near = Counter(other for key in _sketch(text.words) for other in buckets.get(key, ()))
    for other, shared in near.most_common(_CANDIDATES):
        is_likely = shared >= _MIN_SHARED_HASHES and _are_comparable(text, other)
        if is_likely and _are_alike(text.words, other.words):
            return other.entry
    return None


def _are_comparable(one: _Text, other: _Text) -> bool:
    if (one.entry.parent or one.entry) is (other.entry.parent or other.entry):
        return False  # siblings follow one template
    are_pages = one.entry.whole_file and other.entry.whole_file
    return not (are_pages and (one.is_summary or other.is_summary))


@cached
@stored
def _are_alike(one: str, other: str) -> bool:
    first, second = _words(one), _words(other)
    if similarity.shared(set(first), set(second)) < _MIN_WORD_SIMILARITY:
        return False
    return similarity.shared(set(pairwise(first)), set(pairwise(second))) >= _MIN_PAIR_SIMILARITY


@cached
@stored
def _sketch(text: str) -> tuple[int, ...]:
    """Return the lowest hashes of a text's word pairs, or () if the text is too short."""
    words = " ".join(_words(text)).encode().split()
    if len(words) < _MIN_WORDS:
        return ()
    hashes = set(map(crc32, map(b" ".join, pairwise(words))))
    return tuple(sorted(hashes)[:_SKETCH_SIZE])


def _words(text: str) -> list[str]:
    opening = text[:_MAX_CHARACTERS]
    spaced = opening if opening.isascii() else " ".join(_UNSPACED.split(opening))
    return lower_words(spaced)[:_MAX_WORDS]
