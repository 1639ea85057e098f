"""Telling the words that an index took from a source from those that a person added.

Words are traced if they are a whole wording of the source, with nothing but asides between them.
Wrapping, escapes and punctuation do not count, since formatters change them. A comment is always a
person's, and so is a sentence that someone has reworded.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from html import unescape
from itertools import groupby, pairwise

from learnsite.cache import cached
from learnsite.text.words import CODE_SPAN, sentences

_TOKEN = re.compile(r"<!--.*?-->|&#?\w+;|[^\W_]+|\\?(\S)\1*", re.DOTALL)
_SYMBOLS = r"\u2190-\u2bff\U0001f000-\U0001faff"  # arrows, signs and emoji
_MORE_THAN_PUNCTUATION = re.compile(rf"[^\W_]|<!--|[{_SYMBOLS}]")
# An aside opens with a bracket, emphasis, a dash, a symbol or a comment.
_ASIDE = re.compile(rf"[\s,]*(?:[(\[*_—–{_SYMBOLS}]|<!--)")


def holds(typed: str, wording: str) -> bool:
    """Return whether all of a wording stands in a text, with any other words around it."""
    return bool(_traced(typed, wording))


def retold(typed: str, new: str, earlier: Sequence[str], joint: str | None = None) -> str:
    """Return a text with the new wording in place of an earlier one. All other words stay.

    With a `joint`, a text that holds no wording gets the new one at its start, and then that joint.
    """
    if joint:  # as it was left where nobody knew that wording, such as in a shallow clone
        earlier = [*earlier, *(f"{new} {one}" for one in earlier if " " in one)]
    for _ in range(len(earlier) + 1):  # what is left may spell another earlier wording
        before, typed = typed, _retold_once(typed, new, earlier, joint)
        if typed == before:
            break
    return typed


def _retold_once(typed: str, new: str, earlier: Sequence[str], joint: str | None) -> str:
    insists = joint is not None
    present = _traced(typed, new)
    traced = max(
        (_traced(typed, wording) for wording in earlier), key=len, default=frozenset[int]()
    )
    if present and len(present) >= len(traced):
        is_requoted = insists and len(present) < len(_tokens(new)) and not _own(typed, present)[1:]
        return _replaced(typed, present, new) if is_requoted else typed
    if not traced and insists:  # someone has reworded a part of it
        parts = (sentence for wording in (new, *earlier) for sentence in sentences(wording))
        traced = traced.union(*(_traced(typed, part) for part in parts if " " in part))
    if traced:
        return _replaced(typed, traced, new)
    if not (insists and new):
        return typed
    return new + (f"{joint}{typed}" if typed[:1].strip() else typed)


def _replaced(typed: str, traced: frozenset[int], new: str) -> str:
    """Return a text with the new wording where the first of these tokens was, and without them."""
    before, *after = _own(typed, traced)
    if before.strip() and not (after or _MORE_THAN_PUNCTUATION.search(before)):
        before = ""
    rest = "".join(f" {piece}" if piece[0].isalnum() else piece for piece in after)
    ending = typed[len(typed.rstrip()) :]
    return (f"{before}{new}" if new else before.rstrip()) + rest + ending


def _own(typed: str, traced: frozenset[int]) -> list[str]:
    """Return what stands before the traced tokens, and then each further piece of a person's."""
    tokens = _tokens(typed)
    pieces = [typed[: tokens[min(traced)].start()]]
    for is_traced, run in groupby(range(min(traced), len(tokens)), traced.__contains__):
        numbers = list(run)
        piece = typed[tokens[numbers[0] - 1].end() : tokens[numbers[-1]].end()]
        if not is_traced and _MORE_THAN_PUNCTUATION.search(piece):
            pieces.append(piece)
    return pieces


@cached
def _traced(typed: str, wording: str) -> frozenset[int]:
    """Return the numbers of the text's tokens that spell a wording; none if it lacks a word."""
    tokens = _tokens(typed)
    have, wanted = _spelled(tokens), _spelled(_tokens(wording))
    words = [token for token in wanted if token.isalnum()] or wanted
    if not set(words) <= set(have):
        return frozenset()
    runs = SequenceMatcher(None, have, wanted, autojunk=False).get_matching_blocks()
    found = [number for run in runs for number in range(run.a, run.a + run.size)]
    spelled = [have[number] for number in found]
    is_whole = words in (spelled, [token for token in spelled if token.isalnum()])
    if not (found and is_whole):
        return frozenset()
    between = (typed[tokens[one].end() : tokens[other].start()] for one, other in pairwise(found))
    is_reworded = any(map(_is_no_aside, between))
    return frozenset(() if is_reworded else found)


def _is_no_aside(words: str) -> bool:
    return bool(_MORE_THAN_PUNCTUATION.search(words)) and not _ASIDE.match(words)


def _tokens(text: str) -> list[re.Match[str]]:
    """Return a text's words, signs and comments. A comment's marks in a code span are signs."""
    return list(_TOKEN.finditer(CODE_SPAN.sub(lambda span: span[0].replace("<!--", "<¡--"), text)))


def _spelled(tokens: Iterable[re.Match[str]]) -> list[str]:
    """Return tokens without their escapes, and with one sign for emphasis."""
    return [unescape(token[0]).lstrip("\\").replace("_", "*") or "\\" for token in tokens]
