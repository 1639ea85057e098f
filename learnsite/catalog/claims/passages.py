"""A note as passages of plain text, in which each kind of claim is looked for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from operator import attrgetter

from learnsite.model.claims import Quote
from learnsite.text.markdown.document import Document
from learnsite.text.markdown.slots import Code
from learnsite.text.markdown.text_blocks import Mark
from learnsite.text.strings import sentence_around

_SHELLS = ("sh", "bash", "zsh", "shell", "console", "fish", "powershell", "ps1", "pwsh", "cmd")
_PLAIN = ("", "text", "txt", "plain", "plaintext", "tree", "env", "dotenv")
# These show a text to write or a change to make, and say nothing about the code.
_NOT_CHECKED = ("markdown", "md", "mdx", "diff", "patch", "mermaid", "gitignore")
_CELL_BORDER = " | "
_LINE_OF_DATA = re.compile("(?m)^.{1000,}")  # nobody types so long a command
_LINE_END = re.compile("\n")


@dataclass(slots=True, eq=False)
class Passage:
    """A paragraph, a heading, a table row or a code block."""

    text: str
    line: int  # from 0
    breaks: tuple[int, ...] = ()  # the offsets at which further lines of the source start
    marks: tuple[Mark, ...] = ()
    language: str | None = None  # of a code block; None for any other passage
    headings: str = ""  # those above it, except the title
    lead: str = ""  # the sentence that introduces its list or code block

    @property
    def is_prose(self) -> bool:
        return self.language is None

    @property
    def is_source_code(self) -> bool:
        """Whether it is a code block in a programming language, as opposed to commands or text."""
        return self.language not in (None, *_SHELLS, *_PLAIN)

    @property
    def is_plain_block(self) -> bool:
        return self.language in _PLAIN

    def line_at(self, offset: int) -> int:
        return self.line + bisect_right(self.breaks, offset)

    def start_of_line(self, offset: int) -> int:
        index = bisect_right(self.breaks, offset)
        return self.breaks[index - 1] if index else 0

    def code_at(self, offset: int) -> Mark | None:
        """Return the code span that contains an offset, if there is one."""
        spans = (mark for mark in self.marks if mark.form == "code")
        return next((span for span in spans if span.start <= offset < span.end), None)

    def forms_at(self, offset: int) -> set[str]:
        """Return the forms of the marks that contain an offset."""
        return {mark.form for mark in self.marks if mark.start <= offset < mark.end}

    def code_lines(self) -> Iterator[tuple[int, str]]:
        """Yield the offset and the text of each code span, or of each line of a code block."""
        if self.is_prose:
            spans = (mark for mark in self.marks if mark.form == "code")
            yield from ((span.start, self.text[span.start : span.end]) for span in spans)
        else:
            yield from zip((0, *self.breaks), self.text.split("\n"), strict=True)

    def quote(self, start: int, end: int) -> Quote:
        """Return the sentence around some words. In a code block, that is their line."""
        before, after = sentence_around(self.text, start, end, is_prose=self.is_prose)
        return Quote(before, self.text[start:end], after)


def of(document: Document) -> Iterator[Passage]:
    """Yield a note's passages in order, each with the headings and the sentence that lead to it."""
    headings: dict[int, str] = {}
    leads: dict[int, str] = {}  # by depth, the last paragraph, if it ends with a colon
    fences = (_fence(line, code) for line, code in document.fences)
    depths = {block.line: (block.kind, block.depth) for block in document.blocks}
    previous = ""
    for passage in merge(_prose(document), fences, key=attrgetter("line")):
        kind, depth = depths.get(passage.line, ("code", 0))
        if kind == "heading":
            headings = {level: text for level, text in headings.items() if level < depth}
            leads = {}
        leads = {level: text for level, text in leads.items() if level < depth}
        lead = previous if kind == "code" else next(reversed(leads.values()), "")
        if passage.language not in _NOT_CHECKED:
            passage.headings, passage.lead = "\n".join(headings.values()), _last_sentence(lead)
            yield passage
        previous = passage.text.rstrip() if kind == "prose" else ""
        if kind == "heading" and depth > 1:
            headings[depth] = passage.text
        elif previous.endswith(":"):
            leads[depth] = previous


def _last_sentence(text: str) -> str:
    return text and sentence_around(text, len(text) - 1, len(text))[0] + text[-1]


def _fence(line: int, code: Code) -> Passage:
    text = _LINE_OF_DATA.sub("", code.text)
    breaks = tuple(line_end.end() for line_end in _LINE_END.finditer(text))
    return Passage(text, line, breaks, language=code.language)


def _prose(document: Document) -> list[Passage]:
    """Return the passages outside code blocks, by line. The cells of a row are one passage."""
    found: list[Passage] = []
    for block in document.blocks:
        text = block.text.replace("\n", " ").replace("\xa0", " ")
        if block.kind == "cell" and found and found[-1].line == block.line:
            row = found.pop()
            shift = len(row.text + _CELL_BORDER)
            marks = (Mark(one.start + shift, one.end + shift, *one[2:]) for one in block.marks)
            found.append(
                Passage(row.text + _CELL_BORDER + text, row.line, (), (*row.marks, *marks))
            )
        else:
            found.append(Passage(text, block.line, block.breaks, block.marks))
    return sorted(found, key=attrgetter("line"))  # footnotes come last in a document
