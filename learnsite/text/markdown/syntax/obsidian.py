"""Markdown rules for Obsidian's wikilinks, embeds and block anchors."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from learnsite.text.markdown.syntax import vault_dialect

# Not `[[ -f x ]]`, which is shell, nor `rows[[1]]`, nor `[[1]](url)`, which is an ordinary link.
_WIKILINK_BRACKETS = (
    r"\[\[([^\s\[\]|][^\[\]\n|]*?)"  # 2: the target
    r"(?:\\?\|([^\[\]\n]*))?"  # 3: the label
    r"\]\](?!\()"
)
WIKILINK = re.compile(r"(!|(?<![A-Za-z0-9_]))" + _WIKILINK_BRACKETS)  # 1: the `!` of an embed
_VAULT_WIKILINK = re.compile(r"(!?)" + _WIKILINK_BRACKETS)  # here it may directly follow a word
# The unescaped pipe between a wikilink's target and its label.
_LABEL_PIPE = re.compile(r"(\[\[[^\s\[\]|][^\[\]\n|]*(?<![\s\\]))\|(?=[^\s|][^\[\]\n|]*\]\])")
# A `^name` that ends a line. A small number there is an exponent.
_BLOCK_ANCHOR = re.compile(r"(?:^|[ \t]+)\^(?!\d{1,4}$)([A-Za-z0-9][A-Za-z0-9_-]{0,127})[ \t]*$")


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("block", "hide_label_pipes", _hide_label_pipes)
    md.core.ruler.after("block", "restore_label_pipes", _restore_label_pipes)
    md.inline.ruler.before("link", "wikilink", _wikilink)
    md.core.ruler.push("block_anchors", _block_anchors)


def block_anchor(name: str) -> str:
    return f"block-{name.lower()}"


def _hide_label_pipes(state: StateCore) -> None:
    """Keep a table from splitting `[[note|label]]` into two cells.

    The pipe is swapped for NUL. That is safe, since the parser has already replaced any real NUL.
    """
    state.src = _LABEL_PIPE.sub("\\1\0", state.src)


def _restore_label_pipes(state: StateCore) -> None:
    if "\0" in state.src:
        for token in state.tokens:
            token.content = token.content.replace("\0", "|")
            token.info = token.info.replace("\0", "|")


def _wikilink(state: StateInline, silent: bool) -> bool:
    # A silent call measures the label of an enclosing link, where brackets must stay brackets.
    if silent or state.linkLevel:
        return False
    pattern = _VAULT_WIKILINK if state.md.options.get(vault_dialect.OPTION) else WIKILINK
    match = pattern.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    token = state.push("embed" if match[1] else "wikilink", "", 0)
    target = match[2].strip()
    label = (match[3] or "").strip()
    token.meta = {
        "target": target,
        "label": label,
        "span": match.span(),  # the same keys that `links.plugin` sets for other links
        "label_span": match.span(3) if match[3] else match.span(2),
    }
    token.content = label or target.lstrip("#").replace("#^", " › ").replace("#", " › ")
    state.pos = match.end()
    return True


def _block_anchors(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline" and "^" in token.content and token.children:
            token.children = _with_block_anchors(token.children)


def _with_block_anchors(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each `^name` that ends a line as a token of its own."""
    result: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        starts_line = not result or result[-1].type.endswith("break")
        ends_line = following is None or following.type.endswith("break")
        result.append(token)
        if token.type != "text" or not ends_line:
            continue
        match = _BLOCK_ANCHOR.search(token.content)
        if match and (starts_line or not match[0].startswith("^")):
            token.content = token.content[: match.start()]
            result.append(Token("block_anchor", "", 0, meta={"anchor": block_anchor(match[1])}))
    return result
