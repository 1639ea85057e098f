"""A wrapper around an SQLite FTS5 full-text table, and helpers for its query syntax."""

from __future__ import annotations

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from learnsite.text import search_terms

# Combining marks (M*) count as part of a word. Otherwise Hindi would be split at each vowel.
_TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
_INSTANCES = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS temp.instances USING fts5vocab(main, words, instance)"
)
_PLACES = "SELECT json_group_array(doc + offset) FROM instances WHERE term BETWEEN ? AND ?"
_LAST_CHARACTER = "\U0010ffff"
_WORD = re.compile(r"[^\W_]+")


class Form(NamedTuple):
    """One way in which a text can have a word of a query."""

    words: str  # one, or several in a row
    is_prefix: bool = False  # the last may be only the start of a word

    @property
    def expression(self) -> str:
        return phrase([self.words]) + ("*" if self.is_prefix else "")


class FullTextTable:
    """A contentless FTS5 table: it stores which words each row contains, but not the text."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def create(self) -> None:
        columns = f"text, content = '', tokenize = \"{_TOKENIZER}\""
        self._database.execute(f"CREATE VIRTUAL TABLE words USING fts5({columns})")

    def add(self, row: int, text: str) -> int:
        """Add a row, and return about how many words it has."""
        indexed = _indexed(text)
        self._database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (row, indexed))
        return len(_WORD.findall(indexed))

    def remove(self, row: int, text: str) -> None:
        """Remove a row. The table lacks its text, so it must be given as it was added."""
        command = "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)"
        self._database.execute(command, (row, _indexed(text)))

    def has(self, form: Form) -> bool:
        """Return whether any row matches."""
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return self._database.execute(query, (form.expression,)).fetchone() is not None

    def has_word_starting(self, start: str) -> bool:
        """Return whether a stem starts with these very letters, which a `Form` would stem first."""
        self._database.execute(_INSTANCES)
        query = "SELECT 1 FROM instances WHERE term BETWEEN ? AND ? LIMIT 1"
        found = self._database.execute(query, (start, start + _LAST_CHARACTER))
        return found.fetchone() is not None

    def rows(self, form: Form) -> set[int]:
        """Return the rows that match."""
        query = "SELECT rowid FROM words WHERE words MATCH ?"
        return {row for (row,) in self._database.execute(query, (form.expression,))}

    def places(self, form: Form) -> set[int]:
        """Return where each match starts: its row's id, plus the number of words before it."""
        *stems, last = _stems(form.words)
        found = self._places_of(last, last + _LAST_CHARACTER if form.is_prefix else last)
        for stem in reversed(stems):
            found = self._places_of(stem, stem) & {place - 1 for place in found}
        return found

    def _places_of(self, first_stem: str, last_stem: str) -> set[int]:
        self._database.execute(_INSTANCES)
        (found,) = self._database.execute(_PLACES, (first_stem, last_stem)).fetchone()
        return set(json.loads(found))


class KnownWords:
    """Says which words any of some tables has."""

    def __init__(self, databases: Iterable[sqlite3.Connection]) -> None:
        self._tables = list(map(FullTextTable, databases))

    def has(self, form: Form) -> bool:
        return any(table.has(form) for table in self._tables)

    def has_word_starting(self, start: str) -> bool:
        return any(table.has_word_starting(start) for table in self._tables)


@lru_cache  # each index of a hub is asked for the same words
def _stems(text: str) -> list[str]:
    """Return a text's words as FTS5 indexes them. Only a table can ask its tokenizer."""
    with closing(sqlite3.connect(":memory:")) as database:
        FullTextTable(database).create()
        database.execute("INSERT INTO words VALUES (?)", (text,))
        database.execute(_INSTANCES)
        return [stem for (stem,) in database.execute("SELECT term FROM instances ORDER BY offset")]


def _indexed(text: str) -> str:
    """Return a text with the parts of its `CamelCase` words, and its `hyphen-ated` ones joined."""
    parts = map(search_terms.split_camel_case, search_terms.camel_case_words(text))
    return " ".join([tokenizable(text), *parts, *search_terms.joined_words(text)])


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


def phrase(words: Iterable[str]) -> str:
    """Return the FTS5 expression for these words as a phrase, quoted so none is an operator."""
    quoted = " ".join(words).replace('"', '""')
    return f'"{quoted}"'
