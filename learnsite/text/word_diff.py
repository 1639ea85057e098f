"""A readable, word-by-word diff of two versions of a note."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, NamedTuple

from learnsite.cache import cached
from learnsite.text import similarity
from learnsite.text.markdown.outline import block_tokens
from learnsite.text.markdown.parser import plain
from learnsite.text.search_terms import ALPHABETS, IDEOGRAPHS, unspaced_run
from learnsite.text.strings import lower_words

Role = Literal["heading", "text", "item", "code"]
Change = Literal["same", "old", "new"]

_UNSPACED = IDEOGRAPHS + ALPHABETS
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|\s+|."
_COMMENT = re.compile(r"<!--.*?(-->|$)", re.DOTALL)
# A blank line before a heading, or the start of a fence or a comment.
_HEADING_FENCE_OR_COMMENT = re.compile(r"\n(?:\n(?=#{1,6} )|[ \t]*(?P<fence>```+|~~~+))|<!--")
# Above these sizes, difflib's `autojunk` skips the commonest words or blocks, to save time.
_AUTOJUNK_WORDS = 1000
_AUTOJUNK_BLOCKS = 3000
_MIN_SHARED_WORDS = 0.4  # blocks that share more of their words than this are a rewording
_LOOKAHEAD = 8  # how many new blocks are searched for an old block's rewording
_CONTEXT = 100  # characters of unchanged text on each side of a change


class _Block(NamedTuple):
    role: Role
    source: str


class Run(NamedTuple):
    """A stretch of text that is unchanged, removed ("old") or added ("new")."""

    change: Change
    text: str


class Line(NamedTuple):
    """One line of the diff: a changed block, or the heading above changed blocks."""

    role: Role
    runs: list[Run]


def between(old: str, new: str) -> Iterator[Line]:
    """Yield the changed blocks, each after its nearest heading. Changes to markup are ignored."""
    old_parts, new_parts = _split_at_headings(old), _split_at_headings(new)
    same = set(old_parts) & set(new_parts)
    before = [block for part in old_parts if part not in same for block in _cached_blocks(part)]
    after = [block for part in new_parts if part not in same for block in _cached_blocks(part)]
    heading = None
    for tag, old_start, old_end, start, end in _opcodes(before, after):
        if tag == "equal":
            headings = (block for block in reversed(after[start:end]) if block.role == "heading")
            heading = next(headings, heading)
            continue
        for line in _diff_blocks(before[old_start:old_end], after[start:end]):
            if heading and line.role != "heading":
                yield Line("heading", [Run("same", _plain_text(heading))])
            heading = None
            yield line


def _split_at_headings(text: str) -> list[str]:
    """Split a text before each heading that follows a blank line, outside fences and comments.

    Parts that two versions have in common then need no parsing or comparing.
    """
    cuts = [0]
    position = 0
    padded = f"\n{text}"  # so that the first line also follows a newline
    while found := _HEADING_FENCE_OR_COMMENT.search(padded, position):
        position = found.end()
        if found[0] == "\n\n":
            cuts.append(position - 1)
            continue
        closing = found["fence"] or "-->"
        position = padded.find(closing, position) + len(closing)
        if position < len(closing):  # the fence or comment is never closed
            break
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _opcodes(before: list[_Block], after: list[_Block]) -> Sequence[tuple[str, int, int, int, int]]:
    is_long = len(before) + len(after) > _AUTOJUNK_BLOCKS
    return SequenceMatcher(None, before, after, autojunk=is_long).get_opcodes()


@cached  # the new side of one diff is the old side of the next
def _cached_blocks(text: str) -> list[_Block]:
    return list(_blocks(text))


def _blocks(text: str) -> Iterator[_Block]:
    tokens = block_tokens(f"<!---->\n\n{text}")  # so a leading `---` is not read as front matter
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
def _plain_text(block: _Block) -> str:
    return block.source if block.role == "code" else plain(block.source)


def _diff_blocks(before: list[_Block], after: list[_Block]) -> Iterator[Line]:
    """Yield the diff lines for the blocks `before` being replaced by the blocks `after`."""
    done = 0
    for block in before:
        near = range(done, min(done + _LOOKAHEAD, len(after)))
        place = next((place for place in near if _are_alike(block, after[place])), None)
        if place is None:
            yield from _whole_block_lines("old", [block])
            continue
        yield from _whole_block_lines("new", after[done:place])
        done = place + 1
        old, new = _plain_text(block), _plain_text(after[place])
        if old != new:
            yield Line(after[place].role, _with_less_context(_diff_words(old, new)))
    yield from _whole_block_lines("new", after[done:])


def _whole_block_lines(change: Change, blocks: list[_Block]) -> Iterator[Line]:
    return (
        Line(block.role, [Run(change, _plain_text(block))])
        for block in blocks
        if _plain_text(block)
    )


def _are_alike(one: _Block, other: _Block) -> bool:
    """Return whether two blocks share enough words to count as a rewording."""
    words, other_words = _vocabulary(one.source), _vocabulary(other.source)
    shorter, longer = sorted((words, other_words), key=len)
    return similarity.contained(shorter, longer) > _MIN_SHARED_WORDS


@cached
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(filter(str.isalnum, _words(text)) if unspaced_run(text) else lower_words(text))


def _diff_words(old: str, new: str) -> list[Run]:
    """Return the word-level diff of two texts."""
    before, after = _words(old), _words(new)
    is_long = len(before) + len(after) > _AUTOJUNK_WORDS
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=is_long)
    runs = []
    for tag, old_start, old_end, start, end in _merge_close_changes(matcher.get_opcodes(), after):
        if tag != "equal":
            runs.append(Run("old", "".join(before[old_start:old_end])))
        runs.append(Run("same" if tag == "equal" else "new", "".join(after[start:end])))
    return [run for run in runs if run.text]


def _words(text: str) -> list[str]:
    return re.findall(_WORD, text, re.DOTALL)


def _merge_close_changes(
    opcodes: Sequence[tuple[str, int, int, int, int]], after: list[str]
) -> list[tuple[str, int, int, int, int]]:
    """Merge changes that are separated only by spaces or punctuation."""
    joined: list[tuple[str, int, int, int, int]] = []
    for number, (tag, old_start, old_end, start, end) in enumerate(opcodes):
        is_gap = 0 < number < len(opcodes) - 1 and not any(map(str.isalnum, after[start:end]))
        is_change = tag != "equal" or is_gap
        if is_change and joined and joined[-1][0] != "equal":
            _, old_start, _, start, _ = joined.pop()
        joined.append(("replace" if is_change else tag, old_start, old_end, start, end))
    return joined


def _with_less_context(runs: list[Run]) -> list[Run]:
    """Shorten each long unchanged run to the text next to a change."""
    shown = []
    for number, (change, text) in enumerate(runs):
        if change == "same" and len(text) > 3 * _CONTEXT:
            head = text[:_CONTEXT].rpartition(" ")[0] or text[:_CONTEXT]
            tail = text[-_CONTEXT:].partition(" ")[2] or text[-_CONTEXT:]
            text = f"{head if number else ''} … {tail if number < len(runs) - 1 else ''}"
        shown.append(Run(change, text))
    return shown
