"""Markdown rules for raw HTML: harmless tags work, comments go, and the rest shows as the text it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

VOID_TAGS = frozenset({"br", "hr", "img", "wbr"})
_PAIRED_TAGS = """
    a abbr b blockquote caption center cite code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 i
    ins kbd li mark ol p picture pre q rp rt ruby s samp small source span strike strong sub summary sup table tbody
    td tfoot th thead tr tt u ul var
"""
TAGS = VOID_TAGS | frozenset(_PAIRED_TAGS.split())
ATTRIBUTES = frozenset(
    {"align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width"}
)

# HTML lets these go unclosed inside their container.
_CONTAINER = {
    "li": ("ul", "ol"),
    "dd": ("dl",),
    "dt": ("dl",),
    "source": ("picture",),
} | dict.fromkeys(("td", "th", "tr", "thead", "tbody", "tfoot"), ("table",))
_MAX_DEPTH = 100  # for each tag; an HTML parser takes time with the square of it
_NAME = re.compile(r"</?([A-Za-z][A-Za-z0-9-]*)(?=[\s/>]|$)")
_MARKUP = re.compile(f"(<!--.*?-->|{open_tag}|{close_tag})", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.core.ruler.push("raw_html", _sort_tags)


def _is_markup(text: str, state: StateBlock | StateCore) -> bool:
    """Is this a harmless tag that is used as one? The `<a>` of `agents/<a>/` is never closed, so it is not."""
    if "paired_tags" not in state.env:
        source = state.src.lower()
        opened, closed = (
            set(re.findall(r"<(\w+)[\s/>]", source)),
            set(re.findall(r"</(\w+)\s*>", source)),
        )
        implied = {tag for tag, containers in _CONTAINER.items() if closed.intersection(containers)}
        state.env["paired_tags"] = (opened & closed | implied | VOID_TAGS) & TAGS
    name = _NAME.match(text)
    if name and name[1].lower() == "a" and re.search(r"\s(name|id)\s*=", text):
        return True
    return bool(name and name[1].lower() in state.env["paired_tags"])


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    position = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", position):
        return False
    if state.src.startswith("<!--", position):
        if "last_comment_end" not in state.env:
            state.env["last_comment_end"] = state.src.rfind("-->")
        allowed = state.env["last_comment_end"] > position
    else:
        allowed = _is_markup(state.src[position : state.eMarks[start]], state)
    return allowed and html_block(state, start, end, silent)


def _sort_tags(state: StateCore) -> None:
    """Turn raw HTML into `tag`, `literal_tag` and text tokens."""
    for token in state.tokens:
        if token.type == "html_block":
            token.children = list(_pieces(token.content, state))
        elif token.children and any(child.type == "html_inline" for child in token.children):
            token.children = [
                piece
                for child in token.children
                for piece in (
                    _piece(child.content, state) if child.type == "html_inline" else [child]
                )
            ]
    _unpair_strays(
        child for token in state.tokens for child in token.children or () if child.type == "tag"
    )


def _unpair_strays(tags: Iterable[Token]) -> None:
    """`Use the <details> tag` is prose, even in a note that also uses one."""
    unclosed: dict[str, list[Token]] = {}
    for token in tags:
        opened = unclosed.setdefault(token.tag, [])
        if token.nesting < 0:
            if opened and opened.pop().type == "literal_tag":
                _as_text(token)
        elif token.tag not in VOID_TAGS and token.tag not in _CONTAINER:
            opened.append(token)
            if len(opened) > _MAX_DEPTH:
                _as_text(token)
    for token in (token for opened in unclosed.values() for token in opened if not token.attrs):
        _as_text(token)


def _as_text(token: Token) -> None:
    token.type, token.content = "literal_tag", token.meta["typed"]


def _pieces(html: str, state: StateCore) -> Iterator[Token]:
    for index, part in enumerate(_MARKUP.split(html)):
        if index % 2:
            yield from _piece(part, state)
        elif part:
            yield Token("text", "", 0, content=unescape(part))


def _piece(markup: str, state: StateCore) -> Iterator[Token]:
    name = _NAME.match(markup)
    if markup.startswith("<!--"):
        yield Token("comment", "", 0, meta={"lines": markup.count("\n")})
    elif name and _is_markup(markup, state):
        token = Token("tag", name[1].lower(), -1 if markup[1] == "/" else 1, meta={"typed": markup})
        token.attrs = {
            key.lower(): unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(markup)
        }
        yield token
    else:
        yield Token("literal_tag", "", 0, content=markup)
