"""Markdown rules for wikilinks, embeds, block anchors, and callouts such as GitHub's alerts."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from learnsite.text.markdown import vault_dialect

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
# `[!type]`, then `+` or `-` if it folds, then its title.
_CALLOUT = re.compile(r"\[!([A-Za-z][\w-]*)\]([+-]?)(?:[ \t]+(.*))?(?:\n|$)")

# Maps each callout type to one of Material's admonition styles.
_STYLES = {
    word: style
    for style, words in {
        "abstract": "abstract summary tldr",
        "bug": "bug",
        "danger": "danger error caution",
        "example": "example important",
        "failure": "failure fail missing",
        "info": "info todo updated",
        "question": "question help faq",
        "quote": "quote cite",
        "success": "success check done",
        "tip": "tip hint",
        "warning": "warning attention conflict",
    }.items()
    for word in words.split()
}


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("block", "hide_label_pipes", _hide_label_pipes)
    md.core.ruler.after("block", "restore_label_pipes", _restore_label_pipes)
    md.core.ruler.before("inline", "callouts", _callouts)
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


def _callouts(state: StateCore) -> None:
    if "[!" not in state.src:
        return
    tokens: list[Token] = []
    open_quotes: list[Token] = []
    for index, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type == "blockquote_close":
            token.tag = open_quotes.pop().tag
        elif token.type == "blockquote_open":
            open_quotes.append(token)
            if state.tokens[index + 1].type == "paragraph_open":
                tokens += _open_callout(token, *state.tokens[index + 1 : index + 4])
    state.tokens = tokens


def _open_callout(quote: Token, opening: Token, inline: Token, closing: Token) -> list[Token]:
    """Restyle a blockquote that is a callout, and return its title's tokens (otherwise []).

    `opening`, `inline` and `closing` are the quote's first paragraph. The title line is removed
    from that paragraph.
    """
    match = _CALLOUT.match(inline.content)
    if not match:
        return []
    word, fold, title = match.groups()
    style = _STYLES.get(word.lower(), "note")
    quote.tag = "details" if fold else "div"
    quote.attrs = {"class": style if fold else f"admonition {style}"}
    if fold == "+":
        quote.attrs["open"] = ""

    start, end = inline.map or (0, 0)
    inline.content = inline.content[match.end() :]
    inline.map = [start + 1, end]
    opening.hidden = closing.hidden = not inline.content

    if not title:
        title = word.capitalize()
    elif re.match(r"\d{4}-\d", title):  # a date alone does not say what happened
        title = f"{word.capitalize()} {title}"
    return _title_tokens(title, start, folds=bool(fold))


def _title_tokens(title: str, line: int, *, folds: bool) -> list[Token]:
    tag = "summary" if folds else "p"
    opening = Token("callout_title_open", tag, 1, block=True)
    if not folds:
        opening.attrs["class"] = "admonition-title"
    return [
        opening,
        Token("inline", "", 0, content=title, map=[line, line + 1], children=[]),
        Token("callout_title_close", tag, -1, block=True),
    ]
