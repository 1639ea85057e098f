"""Parsing a typed query into the terms to look up. The site's search-query.js does the same."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from learnsite.recall.search.full_text import Form, KnownWords, tokenizable
from learnsite.text import search_terms
from learnsite.text.search_terms import MAX_QUERY_WORDS, NOTE_EXTENSION
from learnsite.text.search_weights import WEIGHTS

_SHORT = 3  # letters; up to this, a word that exists is not also taken for the start of others
_SHORTEST_STEM = 4
_LONGEST_ENDING = 2
_LINE_OF_NOTE = re.compile(rf"({NOTE_EXTENSION}):\d+", re.IGNORECASE)  # as results show it
_HYPHENATED = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)+|[^\W\d_]+/[^\W\d_]+")


class Term(NamedTuple):
    """One word of a query, and the forms in which the index has it."""

    word: str
    forms: tuple[Form, ...]
    is_part: bool = False  # of a hyphenated word

    @property
    def weight(self) -> float:
        return WEIGHTS.part if self.is_part else 1


class Query(NamedTuple):
    """A parsed query."""

    text: str  # with its typos corrected
    is_corrected: bool
    terms: list[Term]
    whole: Form | None  # the query as a phrase; None for a single word, unless it has parts
    unknown: list[str]  # the words that are not in the index

    @property
    def is_one_word(self) -> bool:
        """Whether it has only one word that counts."""
        return len(self.terms) + len(self.unknown) == 1

    def occurs_in(self, text: str) -> bool:
        """Return whether a text contains the query's exact words as a phrase, unstemmed."""
        words = map(re.escape, re.findall(r"[^\W_]+", self.text))
        pattern = r"(?<![A-Za-z0-9])" + r"[\W_]*".join(words) + r"(?![A-Za-z0-9])"
        return re.search(pattern, text, re.IGNORECASE) is not None


def parse_query(typed: str, words: KnownWords, correct: Callable[[str], str | None]) -> Query:
    """Parse a query. `correct` returns the correction of a misspelt word, or None."""
    typed = _LINE_OF_NOTE.sub(r"\1", unicodedata.normalize("NFKC", typed))
    text = typed
    all_words = _words_of(text)
    keywords = [word for word in all_words if not _is_stop_word(word)] or all_words
    found: dict[str, Term] = {}
    unknown = []
    for word in dict.fromkeys(keywords):
        word_terms = list(_indexed_terms(word, words))
        if not word_terms and (correction := correct(word.lower())):
            text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", correction, text)
            word_terms = list(_indexed_terms(correction, words))
        if not word_terms:
            unknown.append(word)
        for term in word_terms:
            found.setdefault(term.word, term)

    spelled = " ".join(tokenizable(word, is_query=True) for word in _words_of(text))
    has_parts = not search_terms.split_camel_case(spelled).strip().isalnum()
    whole = Form(spelled) if has_parts else None
    return Query(text, text != typed, list(found.values()), whole, unknown)


def _words_of(text: str) -> list[str]:
    if search_terms.unspaced_run(text):
        text = re.sub(search_terms.UNSPACED, r" \g<0> ", text)
    words = map(_without_signs_around, text.replace("’", "'").split())
    return list(filter(None, words))[:MAX_QUERY_WORDS]


def _without_signs_around(word: str) -> str:
    """Return a word from its first letter or digit to its last, with the signs of a `C++`."""
    if not any(map(str.isalnum, word)):
        return ""
    inside = [at for at, sign in enumerate(word) if unicodedata.category(sign)[0] in "LNM"]
    end = inside[-1] + 1
    signs = re.match(r"\+\+|#", word[end:])
    return word[inside[0] : end] + (signs[0] if signs else "")


def _is_stop_word(word: str) -> bool:
    return word.lower() in search_terms.STOP_WORDS


def _indexed_terms(word: str, words: KnownWords) -> Iterator[Term]:
    """Yield the terms for a word that the index contains.

    These are the word itself and the parts of a hyphenated word. In a script without spaces, a word
    that is not found whole gives its n-grams.
    """
    word = word.removesuffix("'s")
    whole = _term_if_indexed(word, words)
    yield from whole
    if run := search_terms.unspaced_run(word):
        if not whole:
            yield from _ngram_terms(run, words)
    elif _HYPHENATED.fullmatch(word):
        for part in re.split("[-/]", word):
            if len(part) > 1 and not _is_stop_word(part):
                yield from (term._replace(is_part=True) for term in _term_if_indexed(part, words))


def _ngram_terms(run: re.Match[str], words: KnownWords) -> list[Term]:
    """Return a term for each indexed n-gram of a run of text without spaces.

    Such a run may be a whole question, which no note contains word for word.
    """
    pieces = list(dict.fromkeys(search_terms.grams(run, to_the_end=False)))[:MAX_QUERY_WORDS]
    known = [Term(gram, (Form(gram),)) for gram in pieces if words.has(Form(gram))]
    enough = min(len(pieces[0]), len(pieces) / 2)
    return known if len(known) >= enough else []  # fewer matches would be coincidence


def _term_if_indexed(word: str, words: KnownWords) -> list[Term]:
    """Return a list of one term, with only the forms that the index contains, or an empty list."""
    indexed = tuple(filter(words.has, dict.fromkeys(_forms(word, words))))
    return [Term(word.lower(), indexed)] if indexed else []


def _forms(word: str, words: KnownWords) -> Iterator[Form]:
    """Yield the forms that can match a word."""
    spelled = tokenizable(word, is_query=True)
    yield Form(spelled)
    if search_terms.unspaced_run(word):
        yield Form(spelled, is_prefix=True)  # it may be shorter than an n-gram
        return
    yield Form(search_terms.split_camel_case(spelled))
    yield from map(Form, search_terms.joined_words(spelled) if _HYPHENATED.fullmatch(word) else [])
    if _may_start_others(spelled, words):
        yield Form(spelled, is_prefix=True)
    if word.isalpha() and not word.isascii() and len(word) > _SHORTEST_STEM:
        # Only English is stemmed. In most other languages, a word's end is what changes.
        yield Form(word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)], is_prefix=True)


def _may_start_others(word: str, words: KnownWords) -> bool:
    """Return whether a word also stands for the longer ones that start with it."""
    if len(word) <= _SHORT and words.has(Form(word)):
        return False
    is_stemmed = word.isascii() and word.isalpha()
    # `postgres` starts `postgresql`. But only the stem of `redis` starts `redirect`.
    return not is_stemmed or words.has_word_starting(word.lower())
