"""Parsing a typed query into the FTS5 expressions to look up."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from learnsite.recall.search.full_text import FullTextTable, phrase, tokenizable
from learnsite.text import search_terms

_MAX_WORDS = 64  # the start of a pasted log is enough to find it
_PREFIX_WEIGHT = 0.5
_PART_WEIGHT = 0.5
_SHORTEST_PREFIX = 3
_SHORTEST_STEM = 4
_LONGEST_ENDING = 2
_PUNCTUATION = "\"'`()[]{}<>,.;:!?*“”«»¿¡，。！？、"
_HYPHENATED = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)+|[^\W\d_]+/[^\W\d_]+")


class Term(NamedTuple):
    """One word of a query, and the forms in which it can match."""

    word: str
    forms: dict[str, float]  # the weight of each FTS5 expression, closest form first


class Query(NamedTuple):
    """A parsed query."""

    text: str  # with its typos corrected
    is_corrected: bool
    terms: list[Term]
    pairs: list[str]  # a phrase expression for each pair of adjacent words
    whole: str  # the whole query as a phrase expression; "" for a single word, unless camel case
    unknown: list[str]  # the words that are not in the index

    def occurs_in(self, text: str) -> bool:
        """Return whether a text contains the query's exact words as a phrase, unstemmed."""
        words = map(re.escape, re.findall(r"[^\W_]+", self.text))
        pattern = r"(?<![A-Za-z0-9])" + r"[\W_]*".join(words) + r"(?![A-Za-z0-9])"
        return re.search(pattern, text, re.IGNORECASE) is not None


def parse_query(typed: str, words: FullTextTable, correct: Callable[[str], str | None]) -> Query:
    """Parse a query. `correct` returns the correction of a misspelt word, or None."""
    typed = unicodedata.normalize("NFKC", typed)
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

    spelled = [tokenizable(word, is_query=True) for word in _words_of(text)]
    pairs = [phrase(pair) for pair in pairwise(spelled) if not any(map(_is_stop_word, pair))]
    has_parts = len(spelled) > 1 or search_terms.split_camel_case(text) != text
    whole = phrase(spelled) if has_parts else ""
    return Query(text, text != typed, list(found.values()), pairs, whole, unknown)


def _words_of(text: str) -> list[str]:
    if search_terms.unspaced_run(text):
        text = re.sub(search_terms.UNSPACED, r" \g<0> ", text)
    found = (word.strip(_PUNCTUATION) for word in text.replace("’", "'").split())
    return [word for word in found if any(map(str.isalnum, word))][:_MAX_WORDS]


def _is_stop_word(word: str) -> bool:
    return word.lower() in search_terms.STOP_WORDS


def _indexed_terms(word: str, words: FullTextTable) -> Iterator[Term]:
    """Yield the terms for a word that the index contains.

    These are the word itself and the parts of a hyphenated word. In a script without spaces, a word
    that is not found whole gives its n-grams.
    """
    word = word.removesuffix("'s")
    whole = _term_if_indexed(word, _forms(word), words)
    yield from whole
    if run := search_terms.unspaced_run(word):
        if not whole:
            yield from _ngram_terms(run, words)
    elif _HYPHENATED.fullmatch(word):
        for part in re.split("[-/]", word):
            if not _is_stop_word(part):
                yield from _term_if_indexed(part, {phrase([part]): _PART_WEIGHT}, words)


def _ngram_terms(run: re.Match[str], words: FullTextTable) -> list[Term]:
    """Return a term for each indexed n-gram of a run of text without spaces.

    Such a run may be a whole question, which no note contains word for word.
    """
    pieces = list(dict.fromkeys(search_terms.grams(run, to_the_end=False)))[:_MAX_WORDS]
    known = [term for gram in pieces for term in _term_if_indexed(gram, {phrase([gram]): 1}, words)]
    enough = min(len(pieces[0]), len(pieces) / 2)
    return known if len(known) >= enough else []  # fewer matches would be coincidence


def _term_if_indexed(word: str, forms: dict[str, float], words: FullTextTable) -> list[Term]:
    """Return a list of one term, with only the forms that the index contains, or an empty list."""
    indexed = {form: weight for form, weight in forms.items() if words.has(form)}
    return [Term(word.lower(), indexed)] if indexed else []


def _forms(word: str) -> dict[str, float]:
    """Return the FTS5 expressions that can match a word, each with its weight."""
    spelled = tokenizable(word, is_query=True)
    if search_terms.unspaced_run(word):
        return {phrase([spelled], as_prefix=True): 1}  # it may be shorter than an n-gram
    forms = {phrase([spelled]): 1.0, phrase([search_terms.split_camel_case(spelled)]): 1.0}
    if len(word) >= _SHORTEST_PREFIX:
        forms[phrase([spelled], as_prefix=True)] = _PREFIX_WEIGHT
    if word.isalpha() and not word.isascii() and len(word) > _SHORTEST_STEM:
        # Only English is stemmed. In most other languages, a word's end is what changes.
        stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
        forms[phrase([stem], as_prefix=True)] = _PREFIX_WEIGHT
    return forms
