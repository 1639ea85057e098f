"""Extracting a note's summary: its first prose, skipping header lines, boilerplate and filler."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.text.editing.block_names import LISTS_OF_FILES, LISTS_OF_TOPICS
from learnsite.text.frontmatter import headers
from learnsite.text.markdown import filler
from learnsite.text.markdown.parser import plain, plain_text
from learnsite.text.strings import shorten

_MAX_LENGTH = 240
_ITEM_TEXT_LEVEL = 3  # the token level of an item's text in a top-level list
# The header lines that say what a note is about.
_SUMMARY_KEYS = ("summary", "goal", "purpose", "objective", "description", "tl;dr", "input")
_QUALIFIED_KEYS = ("_goal", "_purpose", "_objective", "_summary")  # as in `Phase Goal`
_QUOTED_REQUEST = re.compile(
    r"""(?:user description:\s*)?["“](.+)["”]""", re.IGNORECASE
)  # spec-kit's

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
    r"|This document builds collaboratively through"  # BMAD's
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
# The marker of a block that a tool maintains in an instruction file.
_TOOL_MARKER = re.compile(
    r"<!--\s*((begin|end) )?"
    rf"(openspec|speckit|backlog\.md|beads|{LISTS_OF_FILES}|{LISTS_OF_TOPICS})",
    re.IGNORECASE,
)
_MARKER_SIDE = re.compile(r"\b(start|begin|end)\b", re.IGNORECASE)


class _Paragraph(NamedTuple):
    text: str  # plain, apart from code spans
    inline: Token
    is_nested: bool  # in a list, a quote or a callout
    section: int  # how many headings are above it
    is_warning: bool  # in a callout that warns, which seldom says what the note is about


def summary_of(tokens: Sequence[Token]) -> str:
    """Return the first paragraph that says something. A label or a warning is the last resort."""
    labels: list[_Paragraph] = []

    def statements() -> Iterator[_Paragraph]:
        for paragraph in _paragraphs(tokens):
            text = _statement_in(paragraph)
            children = paragraph.inline.children or []
            if text and (paragraph.is_warning or filler.is_label(text, children)):
                labels.append(paragraph._replace(text=text))
            elif text:
                yield paragraph._replace(text=text)

    return _first(statements()) or _first(labels)


def first_prose(tokens: Sequence[Token]) -> str:
    """Return the first paragraph that is no header line or boilerplate, even if it says little."""
    return _first(paragraph for paragraph in _paragraphs(tokens) if _is_prose(paragraph.text))


def _first(paragraphs: Iterable[_Paragraph]) -> str:
    """Return the first paragraph's text. In its section, one that is not nested is preferred."""
    nested = None
    for paragraph in paragraphs:
        if nested and nested.section != paragraph.section:
            break
        if not paragraph.is_nested:
            return shorten(paragraph.text, _MAX_LENGTH)
        nested = nested or paragraph
    return shorten(nested.text, _MAX_LENGTH) if nested else ""


def _statement_in(paragraph: _Paragraph) -> str:
    """Return the part of a paragraph that says something, or ""."""
    lines = headers.of_paragraph(paragraph.inline)
    if any(line.key in _SUMMARY_KEYS for line in lines):
        text = filler.without_pointers(paragraph.text)
    elif goals := [line for line in lines if line.key.endswith(_QUALIFIED_KEYS)]:
        text = plain(goals[0].value, code_mark="`")
    elif _is_prose(paragraph.text):
        text = filler.without_filler(paragraph.text, paragraph.inline.children or [])
    else:
        return ""
    return text if _is_prose(text) else ""


def opens_a_tools_block(html: str) -> bool | None:
    """Return True for a tool's opening marker, False for its closing one, and otherwise None."""
    side = _TOOL_MARKER.match(html.lstrip()) and _MARKER_SIDE.search(html)
    return side[0].lower() != "end" if side else None


def _paragraphs(tokens: Sequence[Token]) -> Iterator[_Paragraph]:
    """Yield each paragraph, except those in a `Status` section or in a tool's block."""
    in_status_section = False
    in_tool_block = False
    callouts = 0  # a component's callout leaves the level of its content as it is
    section = 0
    depth_in_warning = 0
    for index, token in enumerate(tokens):
        if depth_in_warning or str(token.attrs.get("class", "")).endswith(("warning", "danger")):
            depth_in_warning += token.nesting
        if token.type == "heading_open":
            in_status_section = bool(headers.section_key(tokens[index + 1]))
            section += 1
        elif token.type in ("callout_open", "callout_close"):
            callouts += token.nesting
        elif (opens := opens_a_tools_block(token.content)) is not None:
            in_tool_block = opens
        elif token.type == "paragraph_open" and not (in_status_section or in_tool_block):
            inline = tokens[index + 1]
            text = _paragraph_text(inline)
            if token.level == 0:
                text = _with_list_items(text, tokens, index + 3)
            yield _Paragraph(
                text, inline, bool(token.level or callouts), section, depth_in_warning > 0
            )


def _with_list_items(text: str, tokens: Sequence[Token], start: int) -> str:
    """Append the items of the list at token index `start`, if the text ends with a colon."""
    if not (text.endswith((":", "：")) and start < len(tokens) and "_list_" in tokens[start].type):
        return text
    inside = takewhile(lambda token: token.level > 0, islice(tokens, start + 1, None))
    item_tokens = (
        token for token in inside if token.type == "inline" and token.level == _ITEM_TEXT_LEVEL
    )
    items = (plain_text(token.children or [], code_mark="`").rstrip(".:") for token in item_tokens)
    return f"{text} {'; '.join(items)}"


def _paragraph_text(inline: Token) -> str:
    """Return a paragraph's plain text.

    For a paragraph of header lines, return the value of a key such as `Goal`, or "" if it has none.
    """
    lines = headers.of_paragraph(inline)
    summary_lines = [line for line in lines if line.key in _SUMMARY_KEYS]
    if summary_lines:
        text = plain(summary_lines[0].value, code_mark="`")
        request = _QUOTED_REQUEST.fullmatch(text)
        return request[1] if request else text
    if len(lines) > 1 or (lines and lines[0].key in headers.KNOWN_KEYS):
        return ""
    return plain_text(inline.children or [], code_mark="`")


def _is_prose(text: str) -> bool:
    return not (_NOT_PROSE.match(text) or _BOILERPLATE.match(text))
