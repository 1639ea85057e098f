"""Separating the text that an index copied from a source from the text that a person added.

Text is "traced" to a source if it contains all words of one of the source's wordings, in order,
with only asides between them. For example, "Use UTC" is traced in "Use (always!) UTC", but not in
"Use only UTC".

Line wrapping, escapes and punctuation are ignored, because formatters change them. Comments and
reworded sentences always count as hand-written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from html import unescape
from itertools import groupby, pairwise

from learnsite.cache import cached
from learnsite.text.strings import CODE_SPAN, sentences

_TOKEN = re.compile(r"<!--.*?-->|&#?\w+;|[^\W_]+|\\?(\S)\1*", re.DOTALL)
_SYMBOLS = r"\u2190-\u2bff\U0001f000-\U0001faff"  # arrows, signs and emoji
_MORE_THAN_PUNCTUATION = re.compile(rf"[^\W_]|<!--|[{_SYMBOLS}]")
# An aside opens with a bracket, emphasis, a dash, a symbol or a comment.
_ASIDE = re.compile(rf"[\s,]*(?:[(\[*_—–{_SYMBOLS}]|<!--)")


def contains_wording(text: str, wording: str) -> bool:
    """Return whether the whole wording can be traced in the text. Other words may surround it."""
    return bool(_trace(text, wording))


def replace_wording(
    text: str, new: str, earlier: Sequence[str], separator: str | None = None
) -> str:
    """Return the text with an `earlier` wording replaced by `new`, keeping all other words.

    Passing a `separator` forces an update: if no wording can be traced, `new` and the separator
    are put in front of the text.
    """
    if separator:
        # A sync that lacked the history, as in a shallow clone, may have left "<new> <earlier>".
        earlier = [*earlier, *(f"{new} {one}" for one in earlier if " " in one)]
    for _ in range(len(earlier) + 1):  # the rest may contain another earlier wording
        before, text = text, _replace_once(text, new, earlier, separator)
        if text == before:
            break
    return text


def _replace_once(text: str, new: str, earlier: Sequence[str], separator: str | None) -> str:
    force = separator is not None
    present = _trace(text, new)
    traced = max((_trace(text, wording) for wording in earlier), key=len, default=frozenset[int]())
    if present and len(present) >= len(traced):
        only_punctuation_differs = (
            force and len(present) < len(_tokens(new)) and not _untraced_pieces(text, present)[1:]
        )
        return _replace_tokens(text, present, new) if only_punctuation_differs else text
    if not traced and force:  # the text may be partly reworded, so trace single sentences
        parts = (sentence for wording in (new, *earlier) for sentence in sentences(wording))
        traced = traced.union(*(_trace(text, part) for part in parts if " " in part))
    if traced:
        return _replace_tokens(text, traced, new)
    if not (force and new):
        return text
    return new + (f"{separator}{text}" if text[:1].strip() else text)


def _replace_tokens(text: str, traced: frozenset[int], new: str) -> str:
    """Return the text with the traced tokens removed, and `new` in place of the first."""
    before, *after = _untraced_pieces(text, traced)
    if before.strip() and not (after or _MORE_THAN_PUNCTUATION.search(before)):
        before = ""
    rest = "".join(f" {piece}" if piece[0].isalnum() else piece for piece in after)
    ending = text[len(text.rstrip()) :]
    return (f"{before}{new}" if new else before.rstrip()) + rest + ending


def _untraced_pieces(text: str, traced: frozenset[int]) -> list[str]:
    """Return the text before the first traced token, then each later hand-written piece."""
    tokens = _tokens(text)
    pieces = [text[: tokens[min(traced)].start()]]
    for is_traced, run in groupby(range(min(traced), len(tokens)), traced.__contains__):
        numbers = list(run)
        piece = text[tokens[numbers[0] - 1].end() : tokens[numbers[-1]].end()]
        if not is_traced and _MORE_THAN_PUNCTUATION.search(piece):
            pieces.append(piece)
    return pieces


@cached
def _trace(text: str, wording: str) -> frozenset[int]:
    """Return the indexes of the text's tokens that match the wording.

    The set is empty if a word is missing, or if anything but an aside separates the words.
    """
    tokens = _tokens(text)
    have, wanted = _normalized(tokens), _normalized(_tokens(wording))
    words = [token for token in wanted if token.isalnum()] or wanted
    if not set(words) <= set(have):
        return frozenset()
    runs = SequenceMatcher(None, have, wanted, autojunk=False).get_matching_blocks()
    found = [number for run in runs for number in range(run.a, run.a + run.size)]
    matched = [have[number] for number in found]
    is_whole = words in (matched, [token for token in matched if token.isalnum()])
    if not (found and is_whole):
        return frozenset()
    between = (text[tokens[one].end() : tokens[other].start()] for one, other in pairwise(found))
    is_reworded = any(map(_is_rewording, between))
    return frozenset(() if is_reworded else found)


def _is_rewording(words: str) -> bool:
    return bool(_MORE_THAN_PUNCTUATION.search(words)) and not _ASIDE.match(words)


def _tokens(text: str) -> list[re.Match[str]]:
    """Split a text into words, symbols and comments. `<!--` in a code span opens no comment."""
    return list(_TOKEN.finditer(CODE_SPAN.sub(lambda span: span[0].replace("<!--", "<¡--"), text)))


def _normalized(tokens: Iterable[re.Match[str]]) -> list[str]:
    """Return the tokens as comparable strings: unescaped, and with `_` changed to `*`."""
    return [unescape(token[0]).lstrip("\\").replace("_", "*") or "\\" for token in tokens]
