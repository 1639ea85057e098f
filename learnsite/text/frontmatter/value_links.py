"""Finding links in a property's value, and removing e-mail addresses from it.

A value is plain text, but people put links in it anyway.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text.markdown.parser import inline_spans
from learnsite.text.markdown.spans import InlineLink, Wikilink

_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]']")
_EMAIL = re.compile(r"\s*[<(]?(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}\b[>)]?")


class Piece(NamedTuple):
    """A part of a value: a link if `target` is set, and otherwise plain text."""

    text: str
    target: str = ""
    is_wikilink: bool = False


@cached
def pieces(value: str) -> list[Piece]:
    """Split a value into its links, wikilinks and URLs, and the text between them."""
    found: list[Piece] = []
    done = 0
    for span in inline_spans(value) if "[" in value else ():
        if isinstance(span, InlineLink | Wikilink) and span.start >= done:
            found += _with_urls(value[done : span.start])
            label = value[span.label_start : span.label_end]
            found.append(Piece(label or span.target, span.target, isinstance(span, Wikilink)))
            done = span.end
    return [*found, *_with_urls(value[done:])]


def _with_urls(text: str) -> Iterator[Piece]:
    done = 0
    for url in _URL.finditer(text):
        if url.start() > done:
            yield Piece(text[done : url.start()])
        yield Piece(url[0], url[0])
        done = url.end()
    if done < len(text):
        yield Piece(text[done:])


def without_emails(text: str) -> str:
    """Return a text without e-mail addresses, so that `Ada <ada@example.org>` is `Ada`."""
    return _EMAIL.sub("", text).strip(" ,;") if "@" in text else text
