"""Telling a line that was wrapped from a line that someone added below it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from learnsite.text.words import CODE_SPAN, one_line, outside_code

_NARROWEST = 50  # columns; nobody wraps at fewer
_COMMENT = re.compile(r" ?<!--[^<>]*-->")
_ENDS_SENTENCE = re.compile(r"""[.!?。！？]["'”’)*_`]*$""")
# A bold label, a quote, a comment, a list item, a table row or a fence.
_STARTS_ANEW = re.compile(r"\*\*|>|<!--|[-*+]\s|\d+[.)]\s|\||```|~~~")


def statements(lines: Sequence[str], numbers: Iterable[int]) -> list[range]:
    """Divide these lines into runs that are each one wrapped line. Blank lines belong to none."""
    found: list[range] = []
    for number in numbers:
        if not lines[number].strip():
            continue
        follows_run = bool(found) and found[-1].stop == number
        if follows_run and _continues(lines[found[-1].start : number], lines[number]):
            found[-1] = range(found[-1].start, number + 1)
        else:
            found.append(range(number, number + 1))
    return found


def same_words(one: str, other: str) -> bool:
    """Return whether two texts differ only in comments, or in what a formatter changes."""
    return _normalized(one) == _normalized(other)


def comments_in(text: str) -> str:
    """Return the comments in a derived line. Someone added them, since no summary can hold one."""
    return "".join(_COMMENT.findall(CODE_SPAN.sub("", text)))


def _normalized(text: str) -> str:
    """Return the text without comments, wrapping or escapes, and with one mark for emphasis."""
    bare = outside_code(text, lambda part: _COMMENT.sub("", part))
    return one_line(bare).replace("\\", "").replace("_", "*")


def _continues(above: Sequence[str], line: str) -> bool:
    words = line.strip()
    if _STARTS_ANEW.match(words):
        return False
    last = above[-1].rstrip()
    width_with_next_word = len(f"{last} {words.split()[0]}")
    if not _ENDS_SENTENCE.search(last):
        return words[0].islower() or width_with_next_word >= _NARROWEST
    # After a full stop, only the lines above can show that there was no room for more.
    if len(above) == 1:
        return False
    widest = max(len(earlier) for earlier in above[:-1])
    return width_with_next_word > max(_NARROWEST, widest)
