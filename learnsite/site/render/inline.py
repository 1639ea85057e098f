"""Renders titles and summaries, which are one line each, as HTML or plain text."""

from __future__ import annotations

from html import escape, unescape

from markdown_it.token import Token
from markupsafe import Markup

from learnsite.cache import cached
from learnsite.site.render.mathml import formula_html
from learnsite.text.markdown.parser import inline_tokens
from learnsite.text.markdown.slots import Formula
from learnsite.text.markdown.syntax import formulas
from learnsite.text.markdown.syntax.emojis import with_emoji
from learnsite.text.strings import CODE_SPAN, outside_code

_TEXT_TOKENS = ("text", "literal_tag", "wikilink")
_EMPHASIS_TAGS = ("em", "strong", "s")


@cached
def title_html(title: str) -> Markup:
    """Return a title as HTML. Code spans, formulas and emoji are rendered, and no other markup."""
    text = outside_code(escape(title, quote=False), _with_emoji_and_formulas)
    return Markup(CODE_SPAN.sub(r"<code>\2</code>", text))


def _with_emoji_and_formulas(html: str) -> str:
    def draw(latex: str) -> str:
        return formula_html(Formula(unescape(latex), is_display=False))

    return formulas.replaced(with_emoji(html), draw)


def title_text(title: str) -> str:
    """Return a title without the backticks of its code spans."""
    if "`" not in title:
        return with_emoji(title)
    return CODE_SPAN.sub(r"\2", outside_code(title, with_emoji))


@cached
def inline_html(markdown: str) -> Markup:
    """Return a summary as HTML. It keeps emphasis and code, and shows links as their labels."""
    return Markup("".join(map(_token_html, inline_tokens(markdown))))


def _token_html(token: Token) -> str:
    if token.type == "code_inline":
        return f"<code>{escape(token.content)}</code>"
    if token.type in _TEXT_TOKENS:
        return escape(with_emoji(token.content), quote=False)
    if token.type == "formula":
        return formula_html(Formula(token.meta["latex"], is_display=False))
    if token.type.endswith("break"):
        return " "
    if token.type != "tag" and token.tag in _EMPHASIS_TAGS:
        return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"
    return ""
