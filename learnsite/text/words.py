"""Small things done to a line of text. The edit hook imports this, so it needs no parser."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_ASCII_SIGNS_TO_SPACES = bytes.maketrans(_ASCII_SIGNS, b" " * len(_ASCII_SIGNS))
_WORD = re.compile(r"[^\W_]+")
_NOT_IN_SLUG = re.compile(r"[^\w -]")
_SLUG_CHARACTERS = 80
_SLUG_BYTES = 160
_CONTEXT_REACH = 160  # characters on each side of a position
_SHORTEST_CONTEXT = 25
_CODE_SPAN_REACH = 4  # how many times the limit `shorten` reads, to find where a code span ends


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, replacements: Iterable[Replacement]) -> str:
    """Return the text with these replacements, which are in order and do not overlap."""
    parts = []
    done = 0
    for start, end, new in replacements:
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def heading_slug(text: str) -> str:
    """Return the anchor that GitHub gives a heading. It takes `²` and `½` for signs."""
    if not text.isascii():
        text = "".join(sign for sign in text if unicodedata.category(sign) != "No")
    return slug(text)


def slug(text: str) -> str:
    return _NOT_IN_SLUG.sub(_if_combining_mark, text.lower()).replace(" ", "-")


def _if_combining_mark(character: re.Match[str]) -> str:
    return character[0] if unicodedata.category(character[0]).startswith("M") else ""


def short_slug(text: str) -> str:
    """Return a name for the URL of something that has only a title."""
    name = slug(re.sub(r"[/:.]", " ", text))
    name = re.sub(r"-{2,}", "-", name)[:_SLUG_CHARACTERS]
    name = name.encode()[:_SLUG_BYTES].decode(errors="ignore")
    return name.strip("-") or "entry"


def title_from_name(stem: str) -> str:
    words = re.sub(r"[-_]+", " ", stem).strip() or stem
    return words[:1].upper() + words[1:]


def folded(name: str) -> str:
    """Return a name so that letter case does not count, nor whether its accents are composed."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name.casefold())


def key_form(name: str) -> str:
    """Return a key of front matter or of a header line, so that its spellings are the same."""
    return "_".join(name.lower().replace("-", " ").split())


def lines_with(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Return the start and end of each line that has one of these ASCII words, in any case."""
    lowered = text.encode("ascii", "replace").lower()  # in which each character keeps its place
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

    If it is only a few words, the sentence before comes too.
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


def as_label(text: str) -> str:
    """Return the text, escaped to stand between the brackets of a Markdown link."""
    return outside_code(text, lambda part: re.sub(r"([\[\]\\])", r"\\\1", part))


def between_ascii_signs(text: str) -> list[bytes]:
    """Return a text's pieces between ASCII spaces and signs, in UTF-8."""
    return text.encode(errors="replace").translate(_ASCII_SIGNS_TO_SPACES).split()


def lower_words(text: str) -> list[str]:
    """Return a text's runs of letters and digits, in lower case."""
    # Splitting is far cheaper than matching, and leaves little to match.
    words = text.lower().encode(errors="replace").translate(_ASCII_SIGNS_TO_SPACES).decode().split()
    if text.isascii():
        return words
    runs: list[str] = []
    for word in words:
        if word.isalnum():
            runs.append(word)
        else:
            runs += _WORD.findall(word)
    return runs


def natural(text: str) -> list[str]:
    """Return a text so that `2` sorts before `10`."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [part.zfill(18) if index % 2 else part for index, part in enumerate(parts)]
