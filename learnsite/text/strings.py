"""Small string helpers: slugs, sentences, shortening and splitting into words.

The edit hook imports this module, so it must not import the Markdown parser.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])")
# In technical prose a sentence may start in lower case, with a path or a name.
_ANY_SENTENCE_END = re.compile(
    r"(?<=[\w)\]*`/+][.!?])(?<!\b\w\.\w\.)(?<!\betc\.)(?<!\bvs\.)\s+|(?<=[。！？])"
)
_ASCII_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_SEPARATORS_TO_SPACES = bytes.maketrans(_ASCII_SEPARATORS, b" " * len(_ASCII_SEPARATORS))
_WORD = re.compile(r"[^\W_]+")
_NOT_IN_SLUG = re.compile(r"[^\w -]")
_ACRONYM = re.compile(r"\b(ai|api|ci|cli|http|json|llm|mcp|qa|rss|sdk|sql|uat|ui|url|ux)\b", re.I)
_SLUG_CHARACTERS = 80
_SLUG_BYTES = 160
_CONTEXT_REACH = 160  # characters on each side of a position
_SHORTEST_CONTEXT = 25
_CODE_SPAN_REACH = 4  # `shorten` looks for code spans up to this multiple of its limit


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, replacements: Iterable[Replacement]) -> str:
    """Apply replacements to the text. They must be sorted and must not overlap."""
    parts = []
    done = 0
    for start, end, new in replacements:
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def heading_slug(text: str) -> str:
    """Return the anchor that GitHub gives a heading. Like GitHub, it drops `²` and `½`."""
    if not text.isascii():
        text = "".join(sign for sign in text if unicodedata.category(sign) != "No")
    return slug(text)


def slug(text: str) -> str:
    return _NOT_IN_SLUG.sub(_if_combining_mark, text.lower()).replace(" ", "-")


def _if_combining_mark(character: re.Match[str]) -> str:
    return character[0] if unicodedata.category(character[0]).startswith("M") else ""


def short_slug(text: str) -> str:
    """Return a non-empty slug of limited length, for the URL of something with only a title."""
    name = slug(re.sub(r"[/:.]", " ", text))
    name = re.sub(r"-{2,}", "-", name)[:_SLUG_CHARACTERS]
    name = name.encode()[:_SLUG_BYTES].decode(errors="ignore")
    return name.strip("-") or "entry"


def title_from_name(stem: str) -> str:
    words = re.sub(r"[-_]+", " ", stem).strip() or stem
    return words[:1].upper() + words[1:]


def with_acronyms(title: str) -> str:
    """Put the common acronyms of a title that was made from a name in capitals."""
    return _ACRONYM.sub(lambda word: word[0].upper(), title)


def folded(name: str) -> str:
    """Normalize a name's letter case and Unicode form, for comparison."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name.casefold())


def key_form(name: str) -> str:
    """Normalize a front matter or header key: `Last-Updated` becomes `last_updated`."""
    return "_".join(name.lower().replace("-", " ").split())


def lines_with(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Return the start and end of each line that has one of these ASCII words, in any case."""
    lowered = text.encode("ascii", "replace").lower()  # one byte per character keeps the offsets
    lines = set()
    for word in map(str.encode, words):
        end = 0
        while (found := lowered.find(word, end)) >= 0:
            end = lowered.find(b"\n", found)
            if end < 0:
                end = len(lowered)
            lines.add((lowered.rfind(b"\n", 0, found) + 1, end))
    return sorted(lines)


def one_line(text: str) -> str:
    return " ".join(text.split())


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(one_line(text))


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(one_line(text), maxsplit=1)[0]


def shorten(text: str, limit: int) -> str:
    """Return the text, cut at a word if it is too long, and never inside a code span."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    end = space if space > 0 else limit
    for span in CODE_SPAN.finditer(text, 0, _CODE_SPAN_REACH * limit):
        if span.start() < end < span.end():
            end = span.start() if span.start() > 0 else span.end()
    return text[:end].rstrip(" ,;:—-(") + "…"


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Apply a change to everything but the code spans."""
    parts = []
    done = 0
    for span in CODE_SPAN.finditer(text):
        parts += [change(text[done : span.start()]), span[0]]
        done = span.end()
    return "".join([*parts, change(text[done:])])


def count(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, as in `1 note` and `1,200 notes`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def sentence_at(text: str, position: int) -> str:
    """Return the sentence around a position, within its line.

    If the sentence is only a few words long, the previous sentence is included.
    """
    window_start = max(0, position - _CONTEXT_REACH)
    window_end = position + _CONTEXT_REACH
    _, break_before, before = text[window_start:position].rpartition("\n")
    after, break_after, _ = text[position:window_end].partition("\n")

    sentence_end = _SENTENCE_END.search(after)
    tail = after[: sentence_end.start()] if sentence_end else after
    start = 0
    for earlier_end in _SENTENCE_END.finditer(before):
        if len(before) - earlier_end.end() + len(tail) >= _SHORTEST_CONTEXT:
            start = earlier_end.end()
    head = before[start:]

    # Where the window cut the sentence, it may have cut a word too.
    if window_start > 0 and start == 0 and not break_before:
        head = "…" + head.partition(" ")[2]
    if window_end < len(text) and not sentence_end and not break_after:
        tail = (tail.rpartition(" ")[0] or tail) + "…"
    return one_line(head + tail)


def sentence_around(text: str, start: int, end: int, *, is_prose: bool = True) -> tuple[str, str]:
    """Return the parts of a sentence before and after some words in it, within their line.

    Unless `is_prose`, the whole line counts as one sentence.
    """
    before = text[max(0, start - _CONTEXT_REACH) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT_REACH].partition("\n")[0]
    if is_prose:
        before = _ANY_SENTENCE_END.split(before)[-1]
        last = text[end - 1 : end]  # a full stop is known by what stands before it
        after = _ANY_SENTENCE_END.split(last + after)[0][len(last) :]
    # Where the window cut the sentence, it may have cut a word too.
    if len(before) == _CONTEXT_REACH:
        before = "…" + before.partition(" ")[2]
    if len(after) == _CONTEXT_REACH:
        after = after.rpartition(" ")[0] + "…"
    return before, after


def as_literal(text: str) -> str:
    """Escape plain text, so that it shows as it is in a line of Markdown."""
    return re.sub(r"[\\`*\[\]<&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def as_label(text: str) -> str:
    """Escape the text for use as the label of a Markdown link."""
    return outside_code(text, lambda part: re.sub(r"([\[\]\\])", r"\\\1", part))


def between_ascii_signs(text: str) -> list[bytes]:
    """Split a text at ASCII spaces and punctuation, and return the pieces as UTF-8 bytes."""
    return text.encode(errors="replace").translate(_SEPARATORS_TO_SPACES).split()


def lower_words(text: str) -> list[str]:
    """Return a text's runs of letters and digits, in lower case."""
    # Splitting is much faster than a regular expression, which only a few words then need.
    words = text.lower().encode(errors="replace").translate(_SEPARATORS_TO_SPACES).decode().split()
    if text.isascii():
        return words
    runs: list[str] = []
    for word in words:
        if word.isalnum():
            runs.append(word)
        else:
            runs += _WORD.findall(word)
    return runs


def natural_sort_key(text: str) -> list[str]:
    """Return a key for natural sorting, in which `2` comes before `10`."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [part.zfill(18) if index % 2 else part for index, part in enumerate(parts)]
