"""Entries that say nearly the same thing, found by sketches so that no two are compared without cause."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from learnsite.model import Entry, Problem
from learnsite.text.document import parse
from learnsite.text.words import lower_words

_UNSPACED = re.compile(r"[\u3040-\u9fff]")  # each of these counts as a word
_MIN_WORDS, _MAX_WORDS = 8, 600
_SKETCH, _MAX_BUCKET = 12, 12
_SAME_WORDS, _SAME_PAIRS = 0.7, 0.45


def _words(text: str) -> list[str]:
    return lower_words(_UNSPACED.sub(r" \g<0> ", text[: _MAX_WORDS * 12]))[:_MAX_WORDS]


@lru_cache(maxsize=100_000)
def _sketch(text: str) -> tuple[int, ...]:
    """The lowest hashes of its pairs of words; none for a text too short to judge."""
    words = " ".join(_words(text)).encode().split()
    hashes = set(map(crc32, map(b" ".join, pairwise(words)))) if len(words) >= _MIN_WORDS else ()
    return tuple(sorted(hashes)[:_SKETCH])


def _overlap(one: set[object], other: set[object]) -> float:
    return len(one & other) / len(one | other)


def _alike(one: str, other: str) -> bool:
    a, b = _words(one), _words(other)
    return _overlap({*a}, {*b}) >= _SAME_WORDS and _overlap({*pairwise(a)}, {*pairwise(b)}) >= _SAME_PAIRS


def find(entries: list[Entry]) -> Iterator[Problem]:
    """Whole texts are compared, and also a page's opening with a short entry such as a bullet."""
    buckets: dict[int, list[tuple[Entry, str, bool]]] = {}
    for entry in entries:
        if entry.layer != "current":
            continue
        whole, match = parse(entry.body).text, None
        for text, is_opening in ((whole, False), *([(entry.summary, True)] if entry.whole_file else [])):
            sketch = _sketch(text)
            near = Counter(other for key in sketch for other in buckets.get(key, ()))
            for (other, other_text, other_opening), shared in near.most_common(3):
                fair = not (is_opening or other_opening) or not (entry.whole_file and other.whole_file)
                related = (other.parent or other) is (entry.parent or entry)  # siblings follow one template
                if match is None and shared >= 2 and fair and not related and _alike(text, other_text):
                    match = other
            for key in sketch:
                if len(bucket := buckets.setdefault(key, [])) < _MAX_BUCKET:
                    bucket.append((entry, text, is_opening))
        if match:
            message = f"This says nearly the same as {match.source}:{match.line}."
            yield Problem("info", "near-duplicate", entry.source, entry.line, message, "Keep one, and link to it.")
