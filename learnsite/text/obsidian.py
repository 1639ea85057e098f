"""Markdown rules for wikilinks, embeds, block anchors and callouts. GitHub's alerts are callouts too."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Not `[[ -f x ]]`, which is shell, nor `rows[[1]]`, nor `[[1]](url)`, which is an ordinary link.
WIKILINK = re.compile(
    r"(!|(?<![A-Za-z0-9_]))\[\[([^\s\[\]|][^\[\]\n|]*?)(?:\\?\|([^\[\]\n]*))?\]\](?!\()"
)
_LABEL_PIPE = re.compile(r"(\[\[[^\s\[\]|][^\[\]\n|]*(?<![\s\\]))\|(?=[^\s|][^\[\]\n|]*\]\])")
_BLOCK_ANCHOR = re.compile(r"(?:^|[ \t]+)\^(?!\d{1,4}$)([A-Za-z0-9][A-Za-z0-9_-]{0,127})[ \t]*$")
_CALLOUT = re.compile(r"\[!([A-Za-z][\w-]*)\]([+-]?)(?:[ \t]+(.*))?(?:\n|$)")

# Callout types, as the admonition styles that Material has.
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
    """Keep a table from splitting `[[note|label]]` into two cells. NUL is free: the parser has replaced any."""
    state.src = _LABEL_PIPE.sub("\\1\0", state.src)


def _restore_label_pipes(state: StateCore) -> None:
    if "\0" in state.src:
        for token in state.tokens:
            token.content, token.info = (
                token.content.replace("\0", "|"),
                token.info.replace("\0", "|"),
            )


def _wikilink(state: StateInline, silent: bool) -> bool:
    # A silent call measures the label of an enclosing link, where brackets must stay brackets.
    match = (
        None if silent or state.linkLevel else WIKILINK.match(state.src, state.pos, state.posMax)
    )
    if not match:
        return False
    token = state.push("embed" if match[1] else "wikilink", "", 0)
    label = (match[3] or "").strip()
    token.meta = {"target": match[2].strip(), "label": label}
    token.content = label or match[2].strip().lstrip("#").replace("#^", " › ").replace("#", " › ")
    state.pos = match.end()
    return True


def _block_anchors(state: StateCore) -> None:
    for token in state.tokens:
        if token.type != "inline" or "^" not in token.content or not token.children:
            continue
        children: list[Token] = []
        for child, following in zip(token.children, [*token.children[1:], None], strict=True):
            ends_line = child.type == "text" and (
                following is None or following.type.endswith("break")
            )
            starts_line = not children or children[-1].type.endswith("break")
            children.append(child)
            match = _BLOCK_ANCHOR.search(child.content) if ends_line else None
            if match and (starts_line or match[0][0] != "^"):
                child.content = child.content[: match.start()]
                children.append(
                    Token("block_anchor", "", 0, meta={"anchor": block_anchor(match[1])})
                )
        token.children = children


def _callouts(state: StateCore) -> None:
    if "[!" not in state.src:
        return
    tokens: list[Token] = []
    quotes: list[Token] = []
    for index, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type == "blockquote_close":
            token.tag = quotes.pop().tag
        elif token.type == "blockquote_open":
            quotes.append(token)
            paragraph = state.tokens[index + 1 : index + 4]
            if paragraph[0].type == "paragraph_open" and (
                match := _CALLOUT.match(paragraph[1].content)
            ):
                tokens += _open_callout(token, paragraph, match)
    state.tokens = tokens


def _open_callout(quote: Token, paragraph: list[Token], match: re.Match[str]) -> list[Token]:
    """Restyle the quote, take its first line out of the paragraph, and return that line as a title."""
    word, fold, title = match[1].lower(), match[2], match[3]
    style = _STYLES.get(word, "note")
    quote.tag = "details" if fold else "div"
    quote.attrs = {"class": style if fold else f"admonition {style}"}
    if fold == "+":
        quote.attrs["open"] = ""
    if title and re.match(r"\d{4}-\d", title):
        title = f"{word.capitalize()} {title}"
    start, end = paragraph[1].map or (0, 0)
    paragraph[1].content, paragraph[1].map = paragraph[1].content[match.end() :], [start + 1, end]
    paragraph[0].hidden = paragraph[2].hidden = not paragraph[1].content
    tag = "summary" if fold else "p"
    return [
        Token(
            "callout_title_open",
            tag,
            1,
            attrs={} if fold else {"class": "admonition-title"},
            block=True,
        ),
        Token(
            "inline", "", 0, content=title or word.capitalize(), map=[start, start + 1], children=[]
        ),
        Token("callout_title_close", tag, -1, block=True),
    ]
