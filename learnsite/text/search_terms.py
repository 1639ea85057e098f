"""Splitting text into search terms, for both the search command and the site's search.

A search engine splits text at spaces and punctuation. That loses `C++`, the parts of
`ShardBalancer`, and every word of a script that has no spaces. This module makes terms for those.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from learnsite.text.strings import between_ascii_signs, lower_words

# These are dropped from a query, unless it has no other words.
STOP_WORDS = frozenset(
    """
    a about am an and any are aren't as at be because been being but by can can't cannot could
    couldn't did didn't do does doesn't doing don't for from had has hasn't have haven't he her his
    how i i'm i've if in into is isn't it it's its just me my of on or our really she should
    shouldn't so some than that that's the their them then there there's these they this those to
    us very was wasn't we we're were weren't what what's when where which while who whom whose why
    will with won't would wouldn't you your
    """.split()  # noqa: SIM905
)

MAX_QUERY_WORDS = (
    32  # the start of a pasted log is enough, and on a site each word costs a download
)

# The scripts without spaces, as ranges of a character class.
IDEOGRAPHS = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"  # and kana
ALPHABETS = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"  # Thai and similar
UNSPACED = f"([{IDEOGRAPHS}]+)|[{ALPHABETS}]+"  # not compiled here: that is slow, and rarely needed

# The symbols that end a name such as `C++` or `F#`. Matching the symbol first is faster.
_SIGNS = re.compile(r"(?:\+\+(?<=[A-Za-z]\+\+)|#(?<=\b[A-Za-z]#))(?![A-Za-z+#])")
_SIGN_NAMES = {"++": "plusplus ", "#": "sharp "}
_CAMEL_CASE_BOUNDARY = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_HAS_CAMEL_CASE = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|[A-Z][a-z]{2})")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_TWO_JOINED = re.compile(r"(?<![\w/.-])[A-Za-z]+-[A-Za-z]+(?![\w/-])")
NOTE_EXTENSION = r"\.(?:mdx?|mdc|markdown)"
_NOTE_SUFFIX = re.compile(rf"{NOTE_EXTENSION}(?=\W*$)", re.IGNORECASE)
_NOT_IN_NAME = re.compile(r"[\W_]+")
_SPELL_CHECKED_LENGTHS = range(3, 25)


def with_signs_named(text: str) -> str:
    """Return the text with `C++` as `Cplusplus`, and `C#` as `Csharp`."""
    if "++" not in text and "#" not in text:
        return text
    return _SIGNS.sub(lambda signs: _SIGN_NAMES[signs[0]], text)


def signed_names(text: str) -> list[str]:
    """Return the spelled-out form of each name like `C++` in the text, such as `Cplusplus`."""
    named = with_signs_named(text)
    if named == text:
        return []
    return re.findall(r"\b[A-Za-z]+(?:plusplus|sharp)\b", named)


def split_camel_case(text: str) -> str:
    """Split camel case into words: `HTTPServerError` becomes `HTTP Server Error`."""
    return re.sub(_CAMEL_CASE_BOUNDARY, " ", text)


def camel_case_words(text: str) -> list[str]:
    """Return the camel-case words of a text."""
    lines = filter(_HAS_CAMEL_CASE.search, text.split("\n"))  # for speed: most lines have none
    return [
        word for line in lines for word in _ASCII_WORD.findall(line) if _HAS_CAMEL_CASE.search(word)
    ]


def joined_words(text: str) -> list[str]:
    """Return each word with one hyphen as it is also spelt: `preflight` for `pre-flight`."""
    return [word.replace("-", "") for word in _TWO_JOINED.findall(text)]


def unspaced_run(text: str) -> re.Match[str] | None:
    """Return the first run of characters from a script without spaces, or None."""
    first = None if text.isascii() else _unspaced_character().search(text)
    return first and re.compile(UNSPACED).match(text, first.start())


@cache
def _unspaced_character() -> re.Pattern[str]:
    """Return a pattern for one character of a script without spaces. It is faster than UNSPACED."""
    return re.compile(f"[{IDEOGRAPHS}{ALPHABETS}]")


def grams(run: re.Match[str], *, to_the_end: bool = True) -> list[str]:
    """Split a match of `UNSPACED` into n-grams: pairs of ideographs, or triples of letters.

    With `to_the_end`, the shorter n-grams at the end are included, so that one starts at every
    position. A query omits them, since the index has them only at the end of a run.
    """
    size = 2 if run[1] else 3
    letters = run[0] if run[1] else _without_combining_marks(run[0])
    starts = len(letters) if to_the_end else max(1, len(letters) - size + 1)
    return [letters[start : start + size] for start in range(starts)]


def _without_combining_marks(text: str) -> str:
    """Return the text without its combining vowels and tones, which Pagefind drops."""
    return "".join(
        character for character in text if not unicodedata.category(character).startswith("M")
    )


def exact_form(name: str) -> str:
    """Normalize a title, id or query by removing case, accents, spaces and punctuation."""
    named = with_signs_named(name).lower()
    if not named.isascii():
        named = _without_combining_marks(unicodedata.normalize("NFKD", named))
    return _NOT_IN_NAME.sub("", named)


def sought_name(query: str) -> str:
    """Return the exact form of a title, an id or a path, which may be typed with its `.md`."""
    return exact_form(_NOTE_SUFFIX.sub("", query))


def exact_names(names: Iterable[str], path: str) -> list[str]:
    """Return the exact forms under which a note is indexed. `path` is its own file, or "".

    Only the whole path keeps its `.md`. So `README.md` is two names of the file at the root, and
    one of its namesakes.
    """
    forms = [*map(sought_name, [*names, *file_names(path)]), exact_form(path)]
    return list(dict.fromkeys(filter(None, forms)))


def file_names(path: str) -> list[str]:
    """Return the names of a note's file: its bare name first, and then each longer tail."""
    parts = _NOTE_SUFFIX.sub("", path).split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def is_spell_checkable(word: str) -> bool:
    """Return whether a word can be spell-checked. A number or a hash cannot."""
    return word.isalpha() and len(word) in _SPELL_CHECKED_LENGTHS and not unspaced_run(word)


class Vocabulary:
    """The words of a set of texts, as candidates for correcting a misspelt word."""

    def __init__(self) -> None:
        self._text_counts: Counter[bytes] = Counter()  # how many texts contain each word

    def add(self, text: str) -> None:
        self._text_counts.update(set(between_ascii_signs(text)))

    def words(self) -> list[str]:
        """Return the words in lower case, the commonest first."""
        counts = self.counts()
        return sorted(counts, key=lambda word: (-counts[word], word))

    def counts(self) -> Counter[str]:
        """Return how many texts have each word. Each spelling in a text counts."""
        counts = Counter[str]()
        for encoded, texts in self._text_counts.items():
            typed = encoded.decode()
            parts = split_camel_case(typed) if _HAS_CAMEL_CASE.search(typed) else ""
            for word in filter(is_spell_checkable, set(lower_words(f"{typed} {parts}"))):
                counts[word] += texts
        return counts
