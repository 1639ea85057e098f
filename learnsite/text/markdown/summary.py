"""What a note says first about its subject, past its header lines and its tools' boilerplate."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from markdown_it.token import Token

from learnsite.text.editing.block_names import LISTS_OF_FILES, LISTS_OF_TOPICS
from learnsite.text.frontmatter import headers
from learnsite.text.markdown.parser import plain, plain_text
from learnsite.text.words import shorten

_LENGTH = 240
_IN_AN_ITEM = 3  # the depth of its text, in a list at the top level
# The header lines that say what a note is about.
_TELLING_KEYS = ("summary", "goal", "purpose", "objective", "description", "tl;dr", "input")
_REQUEST = re.compile(r"""(?:user description:\s*)?["“](.+)["”]""", re.IGNORECASE)  # spec-kit's

_NOT_PROSE = re.compile(
    r"([\w-]+( [\w-]+)?: ?\S{0,60}|\W*)$"  # a `Key: value` line, or one without words
    r"|(last (updated|verified)|sources?|tags|keywords)::?"
    r"|(?:#[^\s#,]++[\s,]*+)++$"  # tags
    r"|(?:@\S++\s*+)++$"  # imports
    r"|\+\+\+",  # front matter in TOML
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(
    r"This (file|document) provides (guidance|context|instructions) (to|for) "
    r"|.{0,40}REQUIRED SUB-SKILL"
    r"|TBD - created by archiving"
    r"|Auto-generated from all feature plans"
    r"|\W*(User description:\s*)?\W*\$ARGUMENTS\W*$"
    r"|I am Cline, an expert software engineer"
    # The rest are from spec-kit's templates.
    r"|(Design documents|Feature specification) from "
    r"|GATE: Must pass before"
    r"|IMPORTANT: The /plan command"
    r"|\[(P|Story)\]: "
    r"|Include exact file paths"
    r"|\(\d{3}-[\w-]+\)$",  # a feature that names none of its "Active Technologies"
    re.IGNORECASE,
)
# The blocks that a tool installs or keeps in an instruction file.
_TOOL_MARKER = re.compile(
    r"<!--\s*((begin|end) )?"
    rf"(openspec|speckit|backlog\.md|beads|{LISTS_OF_FILES}|{LISTS_OF_TOPICS})",
    re.IGNORECASE,
)
_SIDE = re.compile(r"\b(start|begin|end)\b", re.IGNORECASE)


def summary_of(tokens: Sequence[Token]) -> str:
    """Return the first prose of the first section that has any, from the top level if it can."""
    nested = ""
    for index in _paragraphs_and_headings(tokens):
        opening = tokens[index]
        if opening.type == "heading_open":
            if nested:
                break
        elif opening.level == 0:
            text = _with_its_list(_said(tokens[index + 1]), tokens, index + 3)
            if _is_prose(text):
                return shorten(text, _LENGTH)
        elif not nested and _is_prose(text := _said(tokens[index + 1])):
            nested = text
    return shorten(nested, _LENGTH)


def opens_a_tools_block(html: str) -> bool | None:
    """Return True for a tool's opening marker, False for its closing one, and otherwise None."""
    side = _TOOL_MARKER.match(html.lstrip()) and _SIDE.search(html)
    return side[0].lower() != "end" if side else None


def _paragraphs_and_headings(tokens: Sequence[Token]) -> Iterator[int]:
    """Yield where each opens, less the paragraphs of a `Status` section or of a tool's block."""
    is_status = False
    is_tools = False
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            is_status = headers.is_status_heading(tokens[index + 1])
            yield index
        elif (opens := opens_a_tools_block(token.content)) is not None:
            is_tools = opens
        elif token.type == "paragraph_open" and not (is_status or is_tools):
            yield index


def _with_its_list(text: str, tokens: Sequence[Token], start: int) -> str:
    """Return a paragraph with the items of the list at `start`, if it only leads into that."""
    if not (text.endswith((":", "：")) and start < len(tokens) and "_list_" in tokens[start].type):
        return text
    inside = takewhile(lambda token: token.level > 0, islice(tokens, start + 1, None))
    firsts = (token for token in inside if token.type == "inline" and token.level == _IN_AN_ITEM)
    items = (plain_text(token.children or [], code_mark="`").rstrip(".:") for token in firsts)
    return f"{text} {'; '.join(items)}"


def _said(inline: Token) -> str:
    """Return a paragraph's words. Of header lines, only one that tells of the subject counts."""
    lines = headers.of_paragraph(inline)
    telling = [line for line in lines if line.key in _TELLING_KEYS]
    if telling:
        text = plain(telling[0].value, code_mark="`")
        request = _REQUEST.fullmatch(text)
        return request[1] if request else text
    if len(lines) > 1 or (lines and lines[0].key in headers.KNOWN_KEYS):
        return ""
    return plain_text(inline.children or [], code_mark="`")


def _is_prose(text: str) -> bool:
    return not (_NOT_PROSE.match(text) or _BOILERPLATE.match(text))
