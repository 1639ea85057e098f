"""From what someone typed to the terms that are looked up."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from learnsite.recall.search.full_text import Words, phrase, spelled_out
from learnsite.text import terms

_MAX_WORDS = 64  # a pasted log is known by its start
_PREFIX_WEIGHT = 0.5
_PART_WEIGHT = 0.5
_SHORTEST_PREFIX = 3
_SHORTEST_ROOT = 4
_LONGEST_ENDING = 2
_AROUND_A_WORD = "\"'`()[]{}<>,.;:!?*“”«»¿¡，。！？、"
_HYPHENATED = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)+|[^\W\d_]+/[^\W\d_]+")


class Term(NamedTuple):
    """One word of a query, and the ways in which a text may have it."""

    word: str
    forms: dict[str, float]  # each expression of FTS5's, the closest first, with how much it counts


class Query(NamedTuple):
    text: str  # with its typos corrected
    is_corrected: bool
    terms: list[Term]
    pairs: list[str]  # an expression for each two words that stand side by side
    whole: str  # one for all of them as a phrase, if there are several, or a name has parts
    unknown: list[str]  # the words that nothing has

    def stands_in(self, text: str) -> bool:
        """Return whether a text has these very words in a row, and not only their stems."""
        words = map(re.escape, re.findall(r"[^\W_]+", self.text))
        pattern = r"(?<![A-Za-z0-9])" + r"[\W_]*".join(words) + r"(?![A-Za-z0-9])"
        return re.search(pattern, text, re.IGNORECASE) is not None


def understand(typed: str, words: Words, likely: Callable[[str], str | None]) -> Query:
    """Return what to look up. `likely` gives the word that a misspelt one stands for."""
    typed = unicodedata.normalize("NFKC", typed)
    text = typed
    every = _words_of(text)
    telling = [word for word in every if not _is_stop_word(word)] or every
    found: dict[str, Term] = {}
    unknown = []
    for word in dict.fromkeys(telling):
        ways = list(_known_terms(word, words))
        if not ways and (right := likely(word.lower())):
            text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", right, text)
            ways = list(_known_terms(right, words))
        if not ways:
            unknown.append(word)
        for term in ways:
            found.setdefault(term.word, term)

    spelled = [spelled_out(word, is_query=True) for word in _words_of(text)]
    pairs = [phrase(pair) for pair in pairwise(spelled) if not any(map(_is_stop_word, pair))]
    has_parts = len(spelled) > 1 or terms.split_humps(text) != text
    whole = phrase(spelled) if has_parts else ""
    return Query(text, text != typed, list(found.values()), pairs, whole, unknown)


def _words_of(text: str) -> list[str]:
    if terms.unspaced_run(text):
        text = re.sub(terms.UNSPACED, r" \g<0> ", text)
    found = (word.strip(_AROUND_A_WORD) for word in text.replace("’", "'").split())
    return [word for word in found if any(map(str.isalnum, word))][:_MAX_WORDS]


def _is_stop_word(word: str) -> bool:
    return word.lower() in terms.STOP_WORDS


def _known_terms(word: str, words: Words) -> Iterator[Term]:
    """Yield a word as a term if some text has it, and its parts where those are words too."""
    word = word.removesuffix("'s")
    whole = _known(word, _forms(word), words)
    yield from whole
    if run := terms.unspaced_run(word):
        if not whole:
            yield from _grams(run, words)
    elif _HYPHENATED.fullmatch(word):
        for part in re.split("[-/]", word):
            if not _is_stop_word(part):
                yield from _known(part, {phrase([part]): _PART_WEIGHT}, words)


def _grams(run: re.Match[str], words: Words) -> list[Term]:
    """Return the pieces of a run that no text has whole, since it may be a whole question."""
    pieces = list(dict.fromkeys(terms.grams(run, to_the_end=False)))[:_MAX_WORDS]
    known = [term for gram in pieces for term in _known(gram, {phrase([gram]): 1}, words)]
    enough = min(len(pieces[0]), len(pieces) / 2)
    return known if len(known) >= enough else []  # fewer are there by chance


def _known(word: str, forms: dict[str, float], words: Words) -> list[Term]:
    """Return the term with those of its forms that some text has, or nothing."""
    had = {form: weight for form, weight in forms.items() if words.has(form)}
    return [Term(word.lower(), had)] if had else []


def _forms(word: str) -> dict[str, float]:
    spelled = spelled_out(word, is_query=True)
    if terms.unspaced_run(word):
        return {phrase([spelled], as_prefix=True): 1}  # it may be shorter than a gram
    forms = {phrase([spelled]): 1.0, phrase([terms.split_humps(spelled)]): 1.0}
    if len(word) >= _SHORTEST_PREFIX:
        forms[phrase([spelled], as_prefix=True)] = _PREFIX_WEIGHT
    if word.isalpha() and not word.isascii() and len(word) > _SHORTEST_ROOT:
        # Only English is stemmed. In most other languages, a word's end is what changes.
        root = word[: max(_SHORTEST_ROOT, len(word) - _LONGEST_ENDING)]
        forms[phrase([root], as_prefix=True)] = _PREFIX_WEIGHT
    return forms
