"""The passages of a note: the one around a mention, and the one that holds its instruction."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.recall.files.results import DEMANDS, INSTRUCTS
from learnsite.systems.layouts.lessons import labels
from learnsite.text.markdown import tables
from learnsite.text.markdown.document import Document, parse
from learnsite.text.markdown.parser import plain
from learnsite.text.markdown.slots import Reference
from learnsite.text.strings import one_line, sentence_at, sentences, shorten

_PASSAGE_LENGTH = 450
_ADVICE_LENGTH = 700
_ROW_LENGTH = 320
_LEADING_MARKUP = re.compile(r"([-*+>] |\d+[.)] |#+ |[│├└─|` ]*[├└][─ ]*)*")
_LINES_ABOVE = 200
_FOLDER = re.compile(r"(?<![\w./-])[\w.-]+/(?:[\w-]++/?)*+(?![\w./-])")
_CHANGE_OF_FOLDER = re.compile(r"\W*cd ([\w./-]+)")
# The headings and labels of what to do, the best first.
_ADVICE = (
    *labels.ADVICE,
    *("rules", "guidance", "how to apply", "solution", "decision", "decision outcome"),
    *("resolution", "workaround", "recommendation", "gotchas", "current state"),
    *("what worked", "fixes", "lessons", "takeaways"),
)
_PADDING = (
    "the",
    "key",
    "final",
    "working",
    "applied",
    "learned",
    "strategies",
    "strategy",
    "tips",
)


class Passage(NamedTuple):
    line: int  # in the source
    sentence: str
    text: str


class Passages:
    """The passages of one entry. A line counts from 0 in its body."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._at_line: dict[int, str] = {}

    def of_reference(self, reference: Reference, line: int) -> tuple[str, str]:
        """Return the sentence and the passage of a reference, given its line in the source."""
        text = self._lines[reference.line] if reference.line < len(self._lines) else ""
        if line != self._in_source(reference.line) or self._block_at(reference.line) is None:
            return reference.context, reference.context
        words = reference.label or reference.target.rpartition("/")[2]
        found = self.at(reference.line, text, words)
        is_row = bool(tables.raw_cells(text))
        return (
            found.sentence if is_row or words in found.sentence else reference.context,
            found.text,
        )

    def at(self, line: int | None, text: str, words: str) -> Passage:
        """Return the passage around some words on a line, or with None in a title or a property."""
        index = None if line is None else self._block_at(line)
        if line is None or index is None:
            shown = shorten(_without_markup(one_line(text)), _ROW_LENGTH)
            return Passage(
                self._entry.line if line is None else self._in_source(line), shown, shown
            )
        if cells := tables.raw_cells(text, keep_code=True):
            row = " | ".join(plain(tables.cell_text(cell)) for cell in cells)
            return Passage(self._in_source(line), *[shorten(row, _ROW_LENGTH)] * 2)
        block = self._document.blocks[index]
        whole = block.text
        line_start = (0, *block.breaks)[line - block.line]
        position = max(whole.find(words, line_start), line_start)
        sentence = sentence_at(whole, position)
        passage = self._with_what_it_leads(index)
        if len(self._raw(index)) > _PASSAGE_LENGTH:  # the instruction tends to follow the mention
            start = whole.rfind(sentence.lstrip("…")[:20], 0, position + 20)
            passage = shorten(whole[start:], _PASSAGE_LENGTH) if start >= 0 else sentence
        return Passage(self._in_source(line), sentence, passage)

    def is_code(self, line: int | None) -> bool:
        return line is not None and self._block_at(line) is None

    def folders_near(self, line: int | None) -> list[str]:
        """Return the folders that a line names, or else the one that it stands in.

        That is its parent in a drawn tree or a nested list, or the last that a script changed into.
        """
        if line is None:
            return []
        if named := _FOLDER.findall(self._lines[line][:_ROW_LENGTH]):
            return named
        depth = _indent(self._lines[line])
        for text in reversed(self._lines[max(0, line - _LINES_ABOVE) : line]):
            if changed := _CHANGE_OF_FOLDER.match(text):
                return [changed[1]]
            if not text.strip() or _indent(text) < depth:
                return _FOLDER.findall(text[:_ROW_LENGTH])[:1]
        return []

    def advice(self) -> str:
        """Return the part that is headed or labelled as what to do, or ""."""
        found: dict[str, int] = {}
        for index, block in enumerate(self._document.blocks):
            text = block.text[:40]
            if block.kind == "heading":  # such as `3. Prevention strategies`
                words = re.findall(r"[^\W\d]+", text.lower())
                words = [word for word in words if word not in _PADDING]
                found.setdefault(" ".join(words), index)
            else:
                found.setdefault(labels.leading(text), index)
        index_of_advice = next((found[label] for label in _ADVICE if label in found), None)
        return "" if index_of_advice is None else self._part_from(index_of_advice)

    def instructions(self, length: int) -> str:
        """Return the text that tells the reader what to do, the firmest first, or else ""."""
        texts = []
        for index, block in enumerate(self._document.blocks):
            text = self._raw(index) if block.kind == "prose" else ""
            texts += sentences(text) if len(text) > _PASSAGE_LENGTH else [text]
        found = list(dict.fromkeys(filter(INSTRUCTS.search, texts)))
        chosen = set()
        for text in sorted(found, key=lambda text: not DEMANDS.search(text)):
            if len(text) <= length:
                chosen.add(text)
                length -= len(text)
        return "\n".join(filter(chosen.__contains__, found))

    def _part_from(self, index: int) -> str:
        """Return the Markdown from a heading to the next, or from a label to the next."""
        blocks = self._document.blocks
        first = blocks[index]
        for later in range(index + 1, len(blocks)):
            is_label = first.kind != "heading" and labels.leading(self._raw(later))
            is_heading = blocks[later].kind == "heading"
            is_subheading = (
                is_heading and first.kind == "heading" and blocks[later].depth > first.depth
            )
            if (is_heading and not is_subheading) or (
                is_label and blocks[later].depth <= first.depth
            ):
                end = blocks[later].line
                break
        else:
            end = len(self._lines)
        text = "\n".join(filter(str.strip, self._lines[first.line : end]))
        return shorten(text, _ADVICE_LENGTH)

    def _with_what_it_leads(self, index: int) -> str:
        """Return a block, with the items below it or the text that it heads, as far as they fit."""
        blocks = self._document.blocks
        first = blocks[index]
        text = self._raw(index)
        is_lead = first.kind == "heading" or text.rstrip("*").endswith(":")
        if not first.depth and index + 1 < len(blocks) and not INSTRUCTS.search(text):
            is_lead |= bool(DEMANDS.search(self._raw(index + 1)))  # the problem, then the rule
        for later in range(index + 1, len(blocks)):
            is_below = blocks[later].depth > first.depth > 0 and first.kind == "prose"
            follows = is_lead and (later == index + 1 or blocks[later].depth > 0)
            if blocks[later].kind != "prose" or not (is_below or follows):
                break
            if len(text) + len(self._raw(later)) > _PASSAGE_LENGTH:
                break
            text += f"{' ' if text.rstrip('*').endswith(('.', ':')) else '; '}{self._raw(later)}"
        return text

    def _raw(self, index: int) -> str:
        """Return a block's Markdown as one line."""
        if index not in self._at_line:
            block = self._document.blocks[index]
            lines = self._lines[block.line : block.line + len(block.breaks) + 1]
            self._at_line[index] = _without_markup(one_line(" ".join(lines)))
        return self._at_line[index]

    def _block_at(self, line: int) -> int | None:
        """Return the index of the block that a line is part of, or None for a line of code."""
        place = bisect_right(
            self._by_line, line, key=lambda index: self._document.blocks[index].line
        )
        if not place:
            return None
        block = self._document.blocks[self._by_line[place - 1]]
        return self._by_line[place - 1] if line <= block.line + len(block.breaks) else None

    def _in_source(self, line: int) -> int:
        return self._entry.line if self._entry.is_on_one_line else self._entry.body_line + line

    @cached_property
    def _document(self) -> Document:
        return parse(self._entry.body)

    @cached_property
    def _lines(self) -> list[str]:
        return self._entry.body.split("\n")

    @cached_property
    def _by_line(self) -> list[int]:
        """The blocks' indexes in line order. A document has its footnotes last."""
        blocks = self._document.blocks
        return sorted(range(len(blocks)), key=lambda index: blocks[index].line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip("│├└─|+\\ \t`-"))


def _without_markup(text: str) -> str:
    markup = _LEADING_MARKUP.match(text)
    return text[markup.end() :] if markup else text
