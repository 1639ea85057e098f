"""Which lines a private mark withholds. Lines count from 0, and a range excludes its end."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.token import Token

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_LISTS_TABLES_AND_FENCES = ("fence", "table_open", "bullet_list_open", "ordered_list_open")
_ITEMS_AND_ROWS = ("list_item_open", "tr_open")


@dataclass
class _Block:
    """A block at the top level of a note."""

    lines: range  # the block itself; for a heading, without its section
    whole: range  # including dependent lines, such as a heading's section or a tag's element
    type: str
    level: int = 0  # of a heading
    parts: list[range] = field(default_factory=list)  # a list's items, or a table's rows

    def part_at(self, line: int) -> range:
        """Return the list item or table row on this line. A header row gives the whole table."""
        index = bisect_right(self.parts, line, key=lambda part: part.start) - 1
        is_header = index == 0 and self.type == "table_open"
        return self.whole if index < 0 or is_header else self.parts[index]


class Scopes:
    """An index of one note's blocks, for looking up the lines that each mark withholds."""

    def __init__(
        self, lines: list[str], keys: list[int], tokens: Iterable[Token], elements: Iterable[range]
    ) -> None:
        """Index the note's top-level blocks.

        `keys` has the first line of each front matter key, followed by the front matter's closing
        line. `elements` has the lines of each HTML element, from its opening tag to its closing
        tag.
        """
        self._keys = keys
        self.lines = lines
        self._blocks: list[_Block] = []
        for token in tokens:
            self._add(token)
        self._close_sections()
        self._join_lead_ins()
        for element in elements:
            for line in (element.start, element.stop - 1):
                block = self._block_at(line)
                if block and block.type == "html_block":
                    start, stop = block.whole.start, block.whole.stop
                    block.whole = range(min(start, element.start), max(stop, element.stop))

    def of(self, line: int) -> list[range]:
        """Return the lines that a mark on this line withholds."""
        if line < self._keys[-1]:
            return [self._in_front_matter(line)]
        index = self._index_at(line)
        block = self._block_at(line)
        if block is None:
            return self._between_blocks(line, index)
        found = [block.part_at(line)]
        # A mark that starts a line splits its paragraph, so withhold the adjacent blocks too.
        if self.lines[line].lstrip(" \t>").startswith("<!--"):
            if block.type == "html_block" and index > 0:
                found += self._if_adjacent(self._blocks[index - 1], block.lines.start)
            if line == block.lines.stop - 1 and index + 1 < len(self._blocks):
                found += self._if_adjacent(self._blocks[index + 1], line)
        return found

    def _in_front_matter(self, line: int) -> range:
        """Return the lines of the key whose value has the mark; outside any value, all lines."""
        index = bisect_right(self._keys, line)
        if index == 0 or self.lines[line].startswith(("<", "#")):
            return range(len(self.lines))
        return range(self._keys[index - 1], self._keys[index])

    def _between_blocks(self, line: int, index: int) -> list[range]:
        """Return the lines withheld by a mark between blocks. `index` is the block above it."""
        above = self._blocks[index] if index >= 0 else None
        below = self._blocks[index + 1] if index + 1 < len(self._blocks) else None
        found = self._if_adjacent(above, line) if above else []
        adjacent_below = self._if_adjacent(below, line) if below else []
        if below and adjacent_below and not found and below.type in _LISTS_TABLES_AND_FENCES:
            return adjacent_below
        if above is None:
            return [range(len(self.lines))]
        if below is None or (
            not (found or adjacent_below) and below.level
        ):  # at the end of a section
            return [above.whole, *([below.whole] if below else [])]
        if above.level:
            return [above.whole, *adjacent_below]
        if not adjacent_below:
            return found or [below.whole]
        if found and above.parts and above.type == below.type:  # between two items of one list
            return [above.parts[-1], below.parts[0]]
        return found + adjacent_below

    def _if_adjacent(self, block: _Block, line: int) -> list[range]:
        """Return the block's `whole` range in a list, or [] if a blank line is in between."""
        between = range(min(block.lines.stop, line), max(block.lines.start, line))
        return [block.whole] if all(self.lines[number].strip() for number in between) else []

    def _add(self, token: Token) -> None:
        if not token.map or token.type == "inline":
            return
        start, end = token.map
        while end > start + 1 and not self.lines[end - 1].strip():
            end -= 1
        lines = range(start, end)
        if token.level == 0 and token.type != "hr" and not self._is_only_comments(token, lines):
            level = int(token.tag[1]) if token.type == "heading_open" else 0
            self._blocks.append(_Block(lines, lines, token.type, level))
        elif token.type in _ITEMS_AND_ROWS and self._blocks:
            block = self._blocks[-1]
            if token.level == (2 if block.type == "table_open" else 1):
                block.parts.append(lines)

    def _is_only_comments(self, token: Token, lines: range) -> bool:
        if token.type not in ("html_block", "code_block", "paragraph_open"):
            return False
        if not self.lines[lines.start].lstrip().startswith("<!--"):
            return False
        return not _COMMENT.sub("", "\n".join(self.lines[lines.start : lines.stop])).strip()

    def _close_sections(self) -> None:
        opened: list[_Block] = []
        for heading in (block for block in self._blocks if block.level):
            while opened and opened[-1].level >= heading.level:
                closed = opened.pop()
                closed.whole = range(closed.lines.start, heading.lines.start)
            heading.whole = range(heading.lines.start, len(self.lines))
            opened.append(heading)

    def _join_lead_ins(self) -> None:
        """Extend a paragraph's scope over the list, table or fence that it introduces.

        A paragraph introduces the next block if it ends with a colon, or if no blank line follows
        it.
        """
        for lead, block in pairwise(self._blocks):
            if lead.type == "paragraph_open" and block.type in _LISTS_TABLES_AND_FENCES:
                last_line = _COMMENT.sub("", self.lines[lead.lines.stop - 1]).rstrip(" *_")
                if lead.lines.stop == block.lines.start or last_line.endswith(":"):
                    lead.whole = range(lead.lines.start, block.lines.stop)

    def _index_at(self, line: int) -> int:
        """Return the index of the last block that starts on this line or above it."""
        return bisect_right(self._blocks, line, key=lambda block: block.lines.start) - 1

    def _block_at(self, line: int) -> _Block | None:
        index = self._index_at(line)
        return self._blocks[index] if index >= 0 and line in self._blocks[index].lines else None
