"""The extra files that are written beside Pagefind's index, for the browser's search scripts."""

from __future__ import annotations

import json
import struct
import zlib
from collections import defaultdict
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from learnsite.site.search import search_record
from learnsite.site.search.search_record import Record
from learnsite.text import search_terms
from learnsite.text.dictionary import english_words
from learnsite.text.search_weights import WEIGHTS

SETTINGS = "learnsite.json"


class SideFiles:
    """Collects data from records, and writes the search settings and the word lists.

    The word lists are for correcting typos. For each first letter, one file has the site's words,
    and one has the checksums of the English words, which are never corrected.
    """

    def __init__(self) -> None:
        self._vocabulary = search_terms.Vocabulary()
        self._filters: dict[str, set[str]] = defaultdict(set)

    def add(self, record: Record) -> None:
        self._vocabulary.add(record.text.partition(search_record.HIDDEN_MARK)[0])
        for name, value in record.filters.items():
            self._filters[name].add(value)

    def write(self, folder: Path) -> None:
        by_initial = defaultdict(list)
        for word in self._vocabulary.words():
            by_initial[word[0]].append(word)
        (folder / "words").mkdir(exist_ok=True)
        for initial, words in by_initial.items():
            (folder / f"words/{ord(initial)}.txt").write_text(" ".join(words), "utf-8")
        for initial, checksums in _english_checksums().items():
            (folder / f"words/{ord(initial)}.english").write_bytes(checksums)
        settings = self._settings(initials="".join(sorted(by_initial)))
        (folder / SETTINGS).write_text(json.dumps(settings, separators=(",", ":")), "utf-8")

    def _settings(self, initials: str) -> dict[str, object]:
        filters = {
            name: {value: search_record.filter_word(name, value) for value in sorted(values)}
            for name, values in sorted(self._filters.items())
        }
        return {
            "weights": WEIGHTS._asdict(),
            "maxQueryWords": search_terms.MAX_QUERY_WORDS,
            "filters": filters,
            "initials": initials,
            "stopWords": sorted(search_terms.STOP_WORDS),
            "ideographs": search_terms.IDEOGRAPHS,
            "alphabets": search_terms.ALPHABETS,
            "hiddenMark": search_record.HIDDEN_MARK,
            "exactEnding": search_record.EXACT_ENDING,
            "exactLength": search_record.EXACT_LENGTH,
        }


@cache  # `serve` writes them again with each new index
def _english_checksums() -> dict[str, bytes]:
    """Return the CRC-32 of each English word, packed by first letter."""
    packed = {}
    for initial, words in groupby(sorted(english_words()), itemgetter(0)):
        checksums = [zlib.crc32(word.encode()) for word in words]
        packed[initial] = struct.pack(f"<{len(checksums)}I", *checksums)
    return packed
