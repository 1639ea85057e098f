"""Small things done to a line of text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)")


def slug(text: str) -> str:
    """The anchor GitHub gives a heading."""
    kept = (c for c in text.lower() if c.isalnum() or c in " -_" or unicodedata.category(c)[0] == "M")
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
    return re.split(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])", one_line(text), maxsplit=1)[0]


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
