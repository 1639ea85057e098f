"""Telling a line that was wrapped from a line that someone added below it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from learnsite.text.words import CODE_SPAN, one_line, outside_code

_NARROWEST = 50  # columns; nobody wraps at fewer
_COMMENT = re.compile(r" ?<!--[^<>]*-->")
_ENDS_SENTENCE = re.compile(r"""[.!?。！？]["'”’)*_`]*$""")
_STARTS_ANEW = re.compile(r"\*\*|>|<!--|[-*+]\s|\d+[.)]\s|\||```|~~~")


def statements(lines: Sequence[str], numbers: Iterable[int]) -> list[range]:
    """Divide these lines into runs, each of which is one wrapped line. Blank lines belong to none."""
    found: list[range] = []
    for number in numbers:
        if not lines[number].strip():
            continue
        if (
            found
            and found[-1].stop == number
            and _continues(lines[found[-1].start : number], lines[number])
        ):
            found[-1] = range(found[-1].start, number + 1)
        else:
            found.append(range(number, number + 1))
    return found


def same_words(one: str, other: str) -> bool:
    """Return whether two texts differ only in comments, or as a formatter changes wrapping, escapes and emphasis."""
    bare = (outside_code(text, lambda part: _COMMENT.sub("", part)) for text in (one, other))
    first, second = (one_line(text).replace("\\", "").replace("_", "*") for text in bare)
    return first == second


def comments_in(text: str) -> str:
    """Return the comments in a derived line. Someone has added them, since no summary can hold one."""
    return "".join(_COMMENT.findall(CODE_SPAN.sub("", text)))


def _continues(above: Sequence[str], line: str) -> bool:
    words, last = line.strip(), above[-1].rstrip()
    if _STARTS_ANEW.match(words):
        return False
    if not _ENDS_SENTENCE.search(last) and words[0].islower():
        return True
    with_next_word = len(last) + 1 + len(words.split()[0])
    if not _ENDS_SENTENCE.search(last):
        return with_next_word >= _NARROWEST
    # After a full stop, only the lines above can show that there was no room for more.
    return len(above) > 1 and with_next_word > max(_NARROWEST, *map(len, above[:-1]))
