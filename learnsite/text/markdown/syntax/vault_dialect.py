"""Parser rules that apply only in an Obsidian vault.

They add `==highlights==`, `#tags` and inline footnotes, and turn off strikethrough with a single
tilde.
"""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_inline

OPTION = "is_vault"  # the parser option that is set for this dialect

_HIGHLIGHT = re.compile(r"(?<!=)==(?!=)")
_TAG = re.compile(r"(?<!\S)#(?=[\d/-]*[^\W\d])([\w/-]+)")  # `#123` is not a tag


def plugin(md: MarkdownIt) -> None:
    md.options[OPTION] = True
    md.options["strikethrough_single_tilde"] = False
    md.inline.ruler.after("image", "footnote_inline", footnote_inline)
    md.core.ruler.push("vault_marks", _highlights_and_tags)


def _highlights_and_tags(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline" and token.children:
            if "==" in token.content:
                token.children = _with_highlights(token.children)
            if "#" in token.content:
                token.children = _with_tags(token.children)


def _text_token(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _with_highlights(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each `==text==` turned into a `<mark>` element.

    Both `==` must touch the text and be at the same nesting depth, so `a == b` is unchanged.
    """
    result: list[Token] = []
    opened: dict[int, Token] = {}  # by depth
    depth = 0
    for index, token in enumerate(tokens):
        if token.type != "text":
            if token.nesting < 0:
                opened.pop(depth, None)
            depth += token.nesting if token.type != "tag" else 0
            result.append(token)
            continue
        first, *parts = _HIGHLIGHT.split(token.content)
        result.append(_text_token(first))
        for part in parts:
            follows_text = not result[-1].content[-1:].isspace()
            ends_all = not part and index == len(tokens) - 1
            mark = _text_token("==")
            if depth in opened and follows_text:
                _make_mark(opened.pop(depth), nesting=1)
                _make_mark(mark, nesting=-1)
            elif not (part[:1].isspace() or ends_all):
                opened[depth] = mark
            result += [mark, _text_token(part)]
    return result


def _make_mark(token: Token, nesting: int) -> None:
    token.type = "mark_open" if nesting > 0 else "mark_close"
    token.tag = "mark"
    token.nesting = 1 if nesting > 0 else -1
    token.content = ""


def _with_tags(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    link_depth = 0
    for token in tokens:
        link_depth += token.nesting if token.tag == "a" else 0
        if token.type != "text" or link_depth:
            result.append(token)
            continue
        for index, part in enumerate(_TAG.split(token.content)):
            is_tag = index % 2 == 1
            result.append(
                Token("hashtag", "", 0, content=f"#{part}") if is_tag else _text_token(part)
            )
    return result
