"""A wrapper around an SQLite FTS5 full-text table, and helpers for its query syntax."""

from __future__ import annotations

import math
import re
import sqlite3
import unicodedata
from collections.abc import Iterable

from learnsite.text import search_terms

# Combining marks (M*) count as part of a word. Otherwise Hindi would be split at each vowel.
_TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
_MIN_IDF = 1e-6  # FTS5's inverse document frequency for a word in half the rows or more


class FullTextTable:
    """A contentless FTS5 table: it stores which words each row contains, but not the text."""

    def __init__(self, database: sqlite3.Connection, rows: int = 0) -> None:
        """`rows` is how many it has so far. Only `scores` needs that."""
        self._database = database
        self.rows = rows

    def create(self) -> None:
        columns = f"text, content = '', tokenize = \"{_TOKENIZER}\""
        self._database.execute(f"CREATE VIRTUAL TABLE words USING fts5({columns})")

    def add(self, row: int, text: str) -> None:
        self.rows += 1
        self._database.execute(
            "INSERT INTO words (rowid, text) VALUES (?, ?)", (row, _indexed(text))
        )

    def remove(self, row: int, text: str) -> None:
        """Remove a row. The table lacks its text, so it must be given as it was added."""
        self.rows -= 1
        command = "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)"
        self._database.execute(command, (row, _indexed(text)))

    def has(self, expression: str) -> bool:
        """Return whether any row matches."""
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return self._database.execute(query, (expression,)).fetchone() is not None

    def scores(self, expression: str, weight: float = 1) -> dict[int, float]:
        """Return the BM25 score of each row that matches a phrase."""
        query = "SELECT rowid, -bm25(words) FROM words WHERE words MATCH ?"
        found = self._database.execute(query, (expression,)).fetchall()
        # FTS5 scores a common word as almost zero, and in a small repository every word is common.
        # So replace its inverse document frequency with Lucene's, which stays above zero.
        odds = (self.rows - len(found) + 0.5) / (len(found) + 0.5)
        factor = weight * math.log(1 + odds) / max(math.log(odds), _MIN_IDF)
        return {row: score * factor for row, score in found}


def _indexed(text: str) -> str:
    parts = map(search_terms.split_camel_case, search_terms.camel_case_words(text))
    return " ".join([tokenizable(text), *parts])


def tokenizable(text: str, *, is_query: bool = False) -> str:
    """Rewrite a text so that FTS5's tokenizer finds every searchable term.

    `C++` becomes `Cplusplus`. Scripts without spaces, such as Chinese, are split into n-grams.
    """
    if text.isascii():
        return search_terms.with_signs_named(text)

    def as_grams(run: re.Match[str]) -> str:
        return f" {' '.join(search_terms.grams(run, to_the_end=not is_query))} "

    composed = unicodedata.normalize("NFKC", text)
    return re.sub(search_terms.UNSPACED, as_grams, search_terms.with_signs_named(composed))


def phrase(words: Iterable[str], *, as_prefix: bool = False) -> str:
    """Return the FTS5 expression for these words as a phrase, quoted so none is an operator."""
    quoted = " ".join(words).replace('"', '""')
    return f'"{quoted}"*' if as_prefix else f'"{quoted}"'
