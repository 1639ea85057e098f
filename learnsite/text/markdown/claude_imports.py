"""How Claude Code reads an instruction file: it follows `@path` imports, and drops comments."""

from __future__ import annotations

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from learnsite.cache import cached
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, join_link

# A path runs to the next space that no backslash escapes, so it includes any punctuation.
_IMPORT = re.compile(r"(?<!\S)@([\w.-](?:\\ |[^\s\\])*)")
_ESCAPED_SPACE = "\\ "
_LITERAL_BACKSLASH = ("\\", _ESCAPED_SPACE)  # the markup of a backslash that escapes no sign
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
# Without `text_join`, an escaped `\@` stays a token of its own, and so starts no import.
_INLINE = MarkdownIt("commonmark").disable("text_join")


class Import(NamedTuple):
    typed: str  # as written, with its `@`
    path: str  # relative to the repository's root
    line: int  # from 0


@cached
def imports_in(path: str, text: str) -> list[Import]:
    """Return each `@path` outside code and comments whose target is inside the repository.

    The target need not exist, so a result may really be a user name such as `@ada`.
    """
    found = []
    first_line = 0
    for token in Outline(text).tokens if "@" in text else ():
        first_line = token.map[0] if token.map else first_line
        offset = 0
        for match in _IMPORT.finditer(_prose(token)):
            offset = max(offset, token.content.find(match[0], offset))
            target = join_link(
                folder_of(path), match[1].partition("#")[0].replace(_ESCAPED_SPACE, " ")
            )
            if not target.startswith(".."):
                line = first_line + token.content.count("\n", 0, offset)
                found.append(Import(match[0], target, line))
    return found


def _prose(token: Token) -> str:
    """Return the text of a block in which an import may stand, with a space for all markup."""
    if "@" not in token.content:
        return ""
    if token.type != "inline":  # words may follow a comment on its last line
        return _COMMENT.sub("", token.content) if _is_comment(token) else ""
    children = _INLINE.parseInline(token.content)[0].children or ()
    return "".join(
        child.content if child.type == "text" or child.markup in _LITERAL_BACKSLASH else " "
        for child in children
    )


def _is_comment(token: Token) -> bool:
    return token.type == "html_block" and token.content.lstrip().startswith("<!--")


@cached
def dropped_lines(text: str) -> frozenset[int]:
    """Return the numbers of the lines that hold only a comment, which Claude Code does not load."""
    tokens = Outline(text).tokens if "<!--" in text else ()
    comments = (token for token in tokens if token.level == 0 and _is_comment(token))
    return frozenset(
        number
        for token in comments
        if token.map and not _COMMENT.sub("", token.content).strip()
        for number in range(*token.map)
    )


def as_loaded(text: str) -> str:
    """Return a file's text without the lines that Claude Code drops."""
    dropped = dropped_lines(text)
    return "\n".join(line for number, line in enumerate(text.split("\n")) if number not in dropped)
