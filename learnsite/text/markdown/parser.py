"""The Markdown parsers (GitHub's dialect with Obsidian's additions), and Markdown as plain text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from learnsite.cache import cached
from learnsite.text.markdown import shortcuts, spans
from learnsite.text.markdown.dialects import FormerText, MdxText, VaultText
from learnsite.text.markdown.syntax import (
    callouts,
    components,
    formulas,
    obsidian,
    rawhtml,
    vault_dialect,
    wrappers,
)
from learnsite.text.strings import first_sentence, shorten

_MAX_NESTING = 100
_HEADLINE_LENGTH = 110
# At least 25 characters or code spans, up to a mark that ends a clause.
_FIRST_CLAUSE = re.compile(r"((?:`[^`]*`|[^`]){25,}?)(?:[;:]|, so| —) ")


@cache
def markdown(dialect: type[str] = str) -> MarkdownIt:
    """Return the full parser for notes. A text's type is its `dialect`."""
    md = MarkdownIt("commonmark", {"xhtmlOut": False, "maxNesting": _MAX_NESTING})
    md.use(gfm_plugin).use(obsidian.plugin).use(rawhtml.plugin).use(spans.plugin)
    md.use(formulas.plugin).use(callouts.plugin).use(wrappers.plugin)
    if dialect is FormerText:
        md.disable(["wrapper", "colon_callout", "indented_callout"])
    if issubclass(dialect, VaultText):
        md.use(vault_dialect.plugin)
    if dialect is MdxText:
        md.use(components.plugin)
    md.options["alerts"] = False  # our callouts include GitHub's alerts
    return md.use(shortcuts.plugin)


@cache
def blocks_only() -> MarkdownIt:
    """Return a parser of plain GitHub blocks, which is how other tools see a file.

    It parses no inline text, so it is several times faster than `markdown()`.
    """
    md = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    md.use(rawhtml.plugin).enable("table").disable(["inline", "text_join", "raw_html"])
    return md.use(shortcuts.plugin)


def mdx_blocks() -> MarkdownIt:
    """Return a new parser of the blocks of MDX, to which the caller may add rules."""
    md = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    md.use(rawhtml.plugin).use(callouts.plugin).use(wrappers.plugin).use(components.plugin)
    return md.enable("table").disable(["inline", "text_join", "raw_html"])


def shown(token: Token, code_mark: str = "") -> str:
    """Return the visible text of an inline token. Code is wrapped in `code_mark`."""
    if token.type == "code_inline":
        return f"{code_mark}{token.content}{code_mark}"
    if token.type in ("text", "literal_tag", "wikilink", "formula", "hashtag"):
        return token.content
    return " " if token.type.endswith("break") or token.tag == "br" else ""


def plain_text(tokens: Iterable[Token], *, code_mark: str = "") -> str:
    return " ".join("".join(shown(token, code_mark) for token in tokens).split())


@cached  # a summary is shown in several forms
def inline_tokens(text: str) -> list[Token]:
    return markdown().parseInline(text)[0].children or []


@cached
def inline_spans(text: str) -> tuple[spans.Span, ...]:
    """Return the links and comments of a line of Markdown, in order."""
    env: dict[str, Any] = {spans.TEXT: text}
    markdown().parseInline(text, env)
    return tuple(env[spans.SPANS])


def plain(text: str, *, code_mark: str = "") -> str:
    """Return one line of Markdown without its markup."""
    return plain_text(inline_tokens(text), code_mark=code_mark)


def headline(text: str) -> str:
    """Return a title made from the text's first sentence, or its first clause if that is long."""
    sentence = first_sentence(plain(text, code_mark="`"))
    if len(sentence) > _HEADLINE_LENGTH:
        clause = _FIRST_CLAUSE.match(sentence[: 2 * _HEADLINE_LENGTH])
        sentence = clause[1] if clause else sentence
    return shorten(sentence, _HEADLINE_LENGTH).rstrip(".")
