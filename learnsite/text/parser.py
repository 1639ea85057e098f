"""The Markdown dialect: GitHub's, with Obsidian's additions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from learnsite.cache import cached
from learnsite.text import obsidian, rawhtml
from learnsite.text.words import first_sentence, shorten

_HEADLINE_LENGTH = 110


@cache
def markdown() -> MarkdownIt:
    md = MarkdownIt("commonmark", {"xhtmlOut": False, "maxNesting": 100})
    md.use(gfm_plugin).use(obsidian.plugin).use(rawhtml.plugin)
    md.options["alerts"] = False  # callouts cover them
    return md


@cache
def blocks_only() -> MarkdownIt:
    """Plain GitHub blocks, as other tools see the file; several times faster, since no inline text is parsed."""
    return (
        MarkdownIt("commonmark", {"maxNesting": 100})
        .use(rawhtml.plugin)
        .enable("table")
        .disable(["inline", "text_join", "raw_html"])
    )


def shown(token: Token, code_mark: str = "") -> str:
    """The words that an inline token shows."""
    if token.type == "code_inline":
        return f"{code_mark}{token.content}{code_mark}"
    if token.type in ("text", "literal_tag", "wikilink"):
        return token.content
    return " " if token.type.endswith("break") or token.tag == "br" else ""


def plain_text(tokens: Iterable[Token], *, code_mark: str = "") -> str:
    return " ".join("".join(shown(token, code_mark) for token in tokens).split())


@cached  # a summary is shown in several forms
def inline_tokens(text: str) -> list[Token]:
    return markdown().parseInline(text)[0].children or []


def plain(text: str, *, code_mark: str = "") -> str:
    """One line of Markdown, without its markup."""
    return plain_text(inline_tokens(text), code_mark=code_mark)


def headline(text: str) -> str:
    """A title for what has none: its first sentence, or of a long one the first clause."""
    sentence = first_sentence(plain(text, code_mark="`"))
    if len(sentence) > _HEADLINE_LENGTH:
        clause = re.match(
            r"((?:`[^`]*`|[^`]){25,}?)(?:[;:]|, so| —) ", sentence[: 2 * _HEADLINE_LENGTH]
        )
        sentence = clause[1] if clause else sentence
    return shorten(sentence, _HEADLINE_LENGTH).rstrip(".")
