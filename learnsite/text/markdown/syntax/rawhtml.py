"""Parser rules for raw HTML: keep harmless tags, drop comments, and show the rest as text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

VOID_TAGS = frozenset({"br", "hr", "img", "wbr"})
_PAIRED_TAGS = """
    a abbr b blockquote caption center cite code dd del details div dl dt em figcaption figure
    h1 h2 h3 h4 h5 h6 i ins kbd li mark ol p picture pre q rp rt ruby s samp small source span
    strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var
"""
TAGS = VOID_TAGS | frozenset(_PAIRED_TAGS.split())
_BLOCK_TAGS = "blockquote center details div dl figure h1 h2 h3 h4 h5 h6 li ol p summary table ul"
BLOCK_TAGS = frozenset(_BLOCK_TAGS.split())
ATTRIBUTES = frozenset(
    {"align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width"}
)
TARGET_ATTRIBUTES = {"a": "href", "img": "src"}
MDX_OPTION = "is_mdx"  # the parser option that is set for MDX
IS_WRAPPER = "is_wrapper"  # in a token's `meta`: its tags are those of a wrapper

# Tags that need no closing tag, each with the containers in which it may appear.
_CONTAINERS = {
    "li": ("ul", "ol"),
    "dd": ("dl",),
    "dt": ("dl",),
    "source": ("picture",),
    "td": ("table",),
    "th": ("table",),
    "tr": ("table",),
    "thead": ("table",),
    "tbody": ("table",),
    "tfoot": ("table",),
}
_MAX_DEPTH = 100  # per tag name; HTML parsers take time quadratic in the nesting depth
_MAX_BRACES = 8  # how deeply the braces in a JSX attribute may nest
_NAME = re.compile(r"</?([A-Za-z][\w.-]*)(?=[\s/>]|$)", re.ASCII)
_BRACES = r"\{(?:[^{}]++|" * _MAX_BRACES + "(?!)" + r")*+\}" * _MAX_BRACES
# A name, and its value in double quotes, in single quotes, in braces or in none.
_ATTRIBUTE = re.compile(
    rf"""\s([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|({_BRACES})|([^\s>]+)))?"""
)
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^\s"'=<>`]++)"""
# A tag of HTML, XML or JSX.
ANY_TAG = re.compile(
    rf"<[A-Za-z][\w.-]*+(?:\s++(?:[\w:.-]++(?:\s*+=\s*+{_VALUE})?+|{_BRACES}))*+\s*+/?>"
    r"|</[A-Za-z][\w.-]*+\s*+>"
)
_TAG = re.compile(f"{open_tag}|{close_tag}|{ANY_TAG.pattern}", re.DOTALL)
_COMMENT_OR_TAG = re.compile(f"<!--.*?-->|{_TAG.pattern}", re.DOTALL)
_HIDING_STYLE = re.compile(r"(display|visibility)\s*:\s*\W?(none|hidden)", re.IGNORECASE)


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.core.ruler.push("raw_html", _classify_html)


def markup_in(html: str) -> Iterator[re.Match[str]]:
    """Yield the tags and comments of a block of HTML."""
    last_comment_end = html.rfind("-->")
    position = 0
    while (start := html.find("<", position)) >= 0:
        # Searching for the end of each unclosed comment would take quadratic time.
        pattern = _COMMENT_OR_TAG if start < last_comment_end else _TAG
        position = start + 1
        if markup := pattern.match(html, start):
            yield markup
            position = markup.end()


def token_of(markup: str, state: StateCore, *, is_wrapper: bool = False) -> Token:
    """Return the token for one piece of markup.

    Its type is `comment`, `component`, `tag` for harmless HTML, or else one of the two that show as
    text: `wrapper_tag` and `literal_tag`.
    """
    if markup.startswith("<!--"):
        return Token("comment", "", 0, meta={"lines": markup.count("\n")})
    if state.md.options.get(MDX_OPTION) and is_component(markup):
        token = Token("component", "", 0, meta={"lines": markup.count("\n")})
    elif _starts_with_real_tag(markup, state):
        nesting: Literal[-1, 1] = -1 if markup.startswith("</") else 1
        token = Token("tag", name_of(markup), nesting, meta={"typed": markup})
    else:
        return Token("wrapper_tag" if is_wrapper else "literal_tag", "", 0, content=markup)
    token.attrs.update(attributes_of(markup))
    return token


def is_component(tag: str) -> bool:
    """Return whether a tag in MDX is a component's. `<API_KEY>` is a placeholder instead."""
    name = _NAME.match(tag)
    return bool(name and name[1][0].isupper() and "_" not in name[1])


def attributes_of(tag: str) -> dict[str, str]:
    """Return a tag's attributes by their names in lower case, except those that JSX computes."""
    return {
        name.lower(): unescape(double + single + bare)
        for name, double, single, computed, bare in _ATTRIBUTE.findall(tag)
        if not computed
    }


def name_of(tag: str) -> str:
    """Return the name of an opening or a closing tag, in lower case."""
    name = _NAME.match(tag)
    return name[1].lower() if name else ""


def is_hidden(tag: str) -> bool:
    """Return whether a browser hides the element that this tag opens."""
    attributes = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(tag)}
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style", "")))


def attribute_spans(tag: str, name: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of each attribute with this name in a tag."""
    for attribute in _ATTRIBUTE.finditer(tag):
        if attribute[1].lower() == name:
            yield attribute.start(1), attribute.end()


def _starts_with_real_tag(text: str, state: StateBlock | StateCore) -> bool:
    """Return whether the text starts with a harmless tag that is really meant as HTML.

    For example, the `<a>` in `agents/<a>/` is never closed, so it is ordinary text.
    """
    match = _NAME.match(text)
    if not match:
        return False
    name = match[1].lower()
    if name == "a" and re.search(r"\s(name|id)\s*=", text):
        return True
    if "used_tags" not in state.env:
        state.env["used_tags"] = _used_tags(state.src.lower())
    return name in state.env["used_tags"]


def _used_tags(source: str) -> frozenset[str]:
    """Return the harmless tags that the source opens and closes, or that need no closing tag."""
    opened = set(re.findall(r"<(\w+)[\s/>]", source))
    closed = set(re.findall(r"</(\w+)\s*>", source))
    implied = {tag for tag, containers in _CONTAINERS.items() if closed.intersection(containers)}
    return TAGS & ((opened & closed) | implied | VOID_TAGS)


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    position = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", position):
        return False
    if state.src.startswith("<!--", position):
        if "last_comment_end" not in state.env:
            state.env["last_comment_end"] = state.src.rfind("-->")
        allowed = state.env["last_comment_end"] > position
    elif state.md.options.get(MDX_OPTION):
        allowed = False  # the content of any tag is Markdown
    else:
        allowed = _starts_with_real_tag(state.src[position : state.eMarks[start]], state)
    return allowed and html_block(state, start, end, silent)


def _classify_html(state: StateCore) -> None:
    """Turn raw HTML into text tokens, and into those that `token_of` gives."""
    if "<" not in state.src:
        return
    for token in state.tokens:
        if token.type == "html_block":
            token.children = list(_tokens_of_block(token, state))
        elif token.children and any(child.type == "html_inline" for child in token.children):
            token.children = [
                token_of(child.content, state, is_wrapper=child.meta.get(IS_WRAPPER, False))
                if child.type == "html_inline"
                else child
                for child in token.children
            ]
    _show_unpaired_as_text(
        child for token in state.tokens for child in token.children or () if child.type == "tag"
    )


def _tokens_of_block(block: Token, state: StateCore) -> Iterator[Token]:
    html = block.content
    done = 0
    for markup in markup_in(html):
        if done < markup.start():
            yield Token("text", "", 0, content=unescape(html[done : markup.start()]))
        yield token_of(markup[0], state, is_wrapper=IS_WRAPPER in block.meta)
        done = markup.end()
    if done < len(html):
        yield Token("text", "", 0, content=unescape(html[done:]))


def _show_unpaired_as_text(tags: Iterable[Token]) -> None:
    """Turn unclosed tags without attributes, and tags nested too deeply, into literal text.

    This keeps `Use the <details> tag` as prose, even in a note that also has a real `<details>`.
    """
    unclosed: dict[str, list[Token]] = {}
    for token in tags:
        opened = unclosed.setdefault(token.tag, [])
        if token.nesting < 0:
            if opened and opened.pop().type == "literal_tag":
                _show_as_text(token)
        elif token.tag not in VOID_TAGS and token.tag not in _CONTAINERS:
            opened.append(token)
            if len(opened) > _MAX_DEPTH:
                _show_as_text(token)
    for opened in unclosed.values():
        for token in opened:
            if not token.attrs:
                _show_as_text(token)


def _show_as_text(token: Token) -> None:
    token.type = "literal_tag"
    token.content = token.meta["typed"]
