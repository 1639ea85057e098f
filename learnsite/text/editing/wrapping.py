"""Telling a line that was wrapped from a line that someone added below it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

_NARROWEST = 50  # columns; nobody wraps at fewer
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
