"""Small things done to a line of text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff]+")
_WORD = re.compile(r"[^\W_]+")
_REACH = 160


def slug(text: str) -> str:
    """The anchor GitHub gives a heading."""
    kept = (
        c for c in text.lower() if c.isalnum() or c in " -_" or unicodedata.category(c)[0] == "M"
    )
    return "".join(kept).replace(" ", "-")


def short_slug(text: str) -> str:
    """A name for the URL of something that has only a title."""
    name = re.sub(r"-{2,}", "-", slug(re.sub(r"[/:.]", " ", text)))[:80]
    return name.encode()[:160].decode(errors="ignore").strip("-") or "entry"


def title_from_name(stem: str) -> str:
    words = re.sub(r"[-_]+", " ", stem).strip() or stem
    return words[:1].upper() + words[1:]


def one_line(text: str) -> str:
    return " ".join(text.split())


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(one_line(text), maxsplit=1)[0]


def shorten(text: str, limit: int) -> str:
    """Cut at a word, and never inside a code span."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    end = space if space > 0 else limit
    for span in CODE_SPAN.finditer(text, 0, 4 * limit):
        if span.start() < end < span.end():
            end = span.start() or span.end()
    return text[:end].rstrip(" ,;:—-(") + "…"


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Apply a change to everything but the code spans."""
    parts, position = [], 0
    for span in CODE_SPAN.finditer(text):
        parts += [change(text[position : span.start()]), span[0]]
        position = span.end()
    return "".join([*parts, change(text[position:])])


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence_at(text: str, position: int) -> str:
    """The sentence around a position, within its line; with the one before, if it is only a few words."""
    window = max(0, position - _REACH)
    before, after = (
        text[window:position].rpartition("\n"),
        text[position : position + _REACH].partition("\n"),
    )
    end = _SENTENCE_END.search(after[0])
    tail = after[0][: end.start()] if end else after[0]
    starts = [match.end() for match in _SENTENCE_END.finditer(before[2])]
    start = next((at for at in reversed(starts) if len(before[2]) - at + len(tail) >= 25), 0)
    head = before[2][start:]
    if window and not start and not before[1]:
        head = "…" + head.partition(" ")[2]
    if not end and not after[1] and position + _REACH < len(text):
        tail = (tail.rpartition(" ")[0] or tail) + "…"
    return one_line(head + tail)


def as_label(text: str) -> str:
    """Text to stand between the brackets of a Markdown link."""
    return outside_code(text, lambda part: re.sub(r"([\[\]\\])", r"\\\1", part))


def character_pairs(text: str, *, whole: bool = True) -> list[str]:
    """Search engines split words at spaces, which Chinese and Japanese lack, so those are indexed as pairs.

    Other words that touch such a run come too. For a query, `whole` is off: a run's last character alone adds nothing.
    """
    if text.isascii() or not _UNSPACED.search(text):
        return []
    words = [word for word in text.split() if _UNSPACED.search(word)]
    runs = [run for word in words for run in _UNSPACED.findall(word)]
    pairs = (
        run[i : i + 2] for run in runs for i in range(len(run) if whole else max(1, len(run) - 1))
    )
    others = (part for word in words for part in re.findall(r"\w+", _UNSPACED.sub(" ", word)))
    return list(dict.fromkeys([*pairs, *others]))


def lower_words(text: str) -> list[str]:
    """Its runs of letters and digits. Most stand between spaces, which is far cheaper to find out than to match."""
    found = []
    for word in text.lower().split():
        if word.isalnum():
            found.append(word)
        else:
            found += _WORD.findall(word)
    return found
