"""The difference between two versions of a note, word by word, as a reader would want it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, NamedTuple

from learnsite.cache import cached
from learnsite.text.chapters import chapters
from learnsite.text.markdown.outline import block_tokens
from learnsite.text.markdown.parser import plain
from learnsite.text.terms import ALPHABETS, IDEOGRAPHS, unspaced_run
from learnsite.text.words import lower_words

Role = Literal["heading", "text", "item", "code"]
Change = Literal["same", "old", "new"]

_UNSPACED = IDEOGRAPHS + ALPHABETS
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|\s+|."
_COMMENT = re.compile(r"<!--.*?(-->|$)", re.DOTALL)
_MOST_WORDS = 1000  # of two blocks, past which their commonest are not matched, to save time
_MOST_BLOCKS = 3000  # likewise
_REWORDED = 0.4  # the share of its words that a block keeps, unless it was replaced
_LOOKAHEAD = 8  # blocks, among which an old one's new wording is looked for
_CONTEXT = 100  # characters of unchanged text on each side of a change


class _Block(NamedTuple):
    role: Role
    source: str


class Run(NamedTuple):
    change: Change
    text: str


class Line(NamedTuple):
    """A block that changed, or the heading above some that did."""

    role: Role
    runs: list[Run]


def between(old: str, new: str) -> Iterator[Line]:
    """Yield the blocks that differ, each under its nearest heading. Markup does not count."""
    old_parts, new_parts = chapters(old), chapters(new)
    same = set(old_parts) & set(new_parts)
    before = [block for part in old_parts if part not in same for block in _parsed(part)]
    after = [block for part in new_parts if part not in same for block in _parsed(part)]
    heading = None
    for tag, old_start, old_end, start, end in _opcodes(before, after):
        if tag == "equal":
            headings = (block for block in reversed(after[start:end]) if block.role == "heading")
            heading = next(headings, heading)
            continue
        for line in _changed(before[old_start:old_end], after[start:end]):
            if heading and line.role != "heading":
                yield Line("heading", [Run("same", _shown(heading))])
            heading = None
            yield line


def _opcodes(before: list[_Block], after: list[_Block]) -> Sequence[tuple[str, int, int, int, int]]:
    is_long = len(before) + len(after) > _MOST_BLOCKS
    return SequenceMatcher(None, before, after, autojunk=is_long).get_opcodes()


@cached  # a part is the new one of one version, and the old one of the next
def _parsed(text: str) -> list[_Block]:
    return list(_blocks(text))


def _blocks(text: str) -> Iterator[_Block]:
    tokens = block_tokens(f"<!---->\n\n{text}")  # or a rule at its start would be front matter
    cells: list[str] = []
    for before, token in pairwise(tokens):
        if token.type == "tr_close":
            yield _Block("item", " | ".join(cells))
            cells = []
        elif token.type in ("fence", "code_block"):
            yield _Block("code", token.content.rstrip())
        elif token.type == "html_block":
            yield _Block("text", " ".join(_COMMENT.sub("", token.content).split()))
        elif token.type == "inline" and before.type in ("th_open", "td_open"):
            cells.append(token.content)
        elif token.type == "inline":
            role: Role = "item" if before.hidden else "text"
            yield _Block(
                "heading" if before.type == "heading_open" else role,
                " ".join(token.content.split()),
            )


@cached
def _shown(block: _Block) -> str:
    return block.source if block.role == "code" else plain(block.source)


def _changed(before: list[_Block], after: list[_Block]) -> Iterator[Line]:
    """Yield the lines for some blocks that stand in the place of others."""
    done = 0
    for block in before:
        near = range(done, min(done + _LOOKAHEAD, len(after)))
        place = next((place for place in near if _are_alike(block, after[place])), None)
        if place is None:
            yield from _whole("old", [block])
            continue
        yield from _whole("new", after[done:place])
        done = place + 1
        old, new = _shown(block), _shown(after[place])
        if old != new:
            yield Line(after[place].role, _with_less_context(_runs(old, new)))
    yield from _whole("new", after[done:])


def _whole(change: Change, blocks: list[_Block]) -> Iterator[Line]:
    return (Line(block.role, [Run(change, _shown(block))]) for block in blocks if _shown(block))


def _are_alike(one: _Block, other: _Block) -> bool:
    """Return whether a block is another reworded, and not replaced."""
    had, has = _vocabulary(one.source), _vocabulary(other.source)
    return len(had & has) > _REWORDED * min(len(had), len(has))


@cached
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(filter(str.isalnum, _words(text)) if unspaced_run(text) else lower_words(text))


def _runs(old: str, new: str) -> list[Run]:
    """Return the runs that make one text of the other."""
    before, after = _words(old), _words(new)
    is_long = len(before) + len(after) > _MOST_WORDS
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=is_long)
    runs = []
    for tag, old_start, old_end, start, end in _joined(matcher.get_opcodes(), after):
        if tag != "equal":
            runs.append(Run("old", "".join(before[old_start:old_end])))
        runs.append(Run("same" if tag == "equal" else "new", "".join(after[start:end])))
    return [run for run in runs if run.text]


def _words(text: str) -> list[str]:
    return re.findall(_WORD, text, re.DOTALL)


def _joined(
    opcodes: Sequence[tuple[str, int, int, int, int]], after: list[str]
) -> list[tuple[str, int, int, int, int]]:
    """Return the opcodes, with two changes as one where only a space or a sign lies between."""
    joined: list[tuple[str, int, int, int, int]] = []
    for number, (tag, old_start, old_end, start, end) in enumerate(opcodes):
        is_gap = 0 < number < len(opcodes) - 1 and not any(map(str.isalnum, after[start:end]))
        is_change = tag != "equal" or is_gap
        if is_change and joined and joined[-1][0] != "equal":
            _, old_start, _, start, _ = joined.pop()
        joined.append(("replace" if is_change else tag, old_start, old_end, start, end))
    return joined


def _with_less_context(runs: list[Run]) -> list[Run]:
    """Return the runs with the middle of each long unchanged one left out."""
    shown = []
    for number, (change, text) in enumerate(runs):
        if change == "same" and len(text) > 3 * _CONTEXT:
            head = text[:_CONTEXT].rpartition(" ")[0] or text[:_CONTEXT]
            tail = text[-_CONTEXT:].partition(" ")[2] or text[-_CONTEXT:]
            text = f"{head if number else ''} … {tail if number < len(runs) - 1 else ''}"
        shown.append(Run(change, text))
    return shown
