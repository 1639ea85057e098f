"""Showing an MDX component without its code: as a callout, a labelled box or just its content."""

from __future__ import annotations

from markdown_it import MarkdownIt
from markdown_it.token import Token

from learnsite.text.markdown.syntax import callouts, rawhtml

_CALLOUTS_WITH_A_TYPE = ("callout", "admonition", "aside", "alert")
# The attributes that may say what a component is about, the best first.
_LABELS = ("title", "label", "summary", "caption", "name", "path", "query", "body", "value")


def plugin(md: MarkdownIt) -> None:
    md.options[rawhtml.MDX_OPTION] = True
    md.disable("code")  # in MDX, indentation never makes code


def is_mdx(md: MarkdownIt) -> bool:
    return bool(md.options.get(rawhtml.MDX_OPTION))


def frame(tag: str, line: int) -> tuple[list[Token], list[Token]]:
    """Return the tokens that go before and after the content of the component that a tag opens."""
    if not rawhtml.is_component(tag):
        return [], []
    name = rawhtml.name_of(tag)
    attributes = rawhtml.attributes_of(tag)
    label = next(filter(None, map(attributes.get, _LABELS)), "")
    opening = Token("callout_open", "div", 1, block=True)
    closing = Token("callout_close", "div", -1, block=True)
    if name in callouts.STYLES or name in _CALLOUTS_WITH_A_TYPE:
        word = name if name in callouts.STYLES else attributes.get("type", "note")
        callout = callouts.Callout(word)
        callout.style(opening)
        title_open, title, title_close = callout.title_tokens(line)
        title.content = ""
        title.children = _label_tokens(label or word.capitalize(), None)
        return [opening, title_open, title, title_close], [closing]
    if not label:
        return [], []
    opening.type, closing.type = "box_open", "box_close"
    opening.attrs["class"] = "ls-box"
    children = _label_tokens(label, attributes.get("href"))
    title_tokens = [
        Token("box_title_open", "p", 1, attrs={"class": "ls-box__title"}, block=True),
        Token("inline", "", 0, map=[line, line + 1], children=children),
        Token("box_title_close", "p", -1, block=True),
    ]
    return [opening, *title_tokens], [closing]


def _label_tokens(label: str, href: str | None) -> list[Token]:
    text = Token("text", "", 0, content=label)
    if not href:
        return [text]
    return [Token("link_open", "a", 1, attrs={"href": href}), text, Token("link_close", "a", -1)]
