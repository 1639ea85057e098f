"""A markdown-it plugin that skips the rules that cannot match. The tokens stay the same.

By itself, the parser tries each rule at the start of every line, at every punctuation mark, and at
every `w`. Skipping them saves over a tenth of a cold `check` of real notes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from string import digits

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType as BlockRule
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# The characters that can start a line, for each rule. Any other rule is always tried.
_BLOCK_STARTS = {
    "formula": "$",
    "fence": "`~",
    "blockquote": ">",
    "hr": "*-_",
    "list": f"*-+{digits}",
    "footnote_def": "[",
    "reference": "[",
    "html_block": "<",
    "wrapper": "<",
    "colon_callout": ":",
    "indented_callout": "!?=",
    "heading": "#",
}
# Finds where an inline rule can match. Starting with one character class makes the search quick.
_END_OF_TEXT = re.compile(
    r"[\n$&*<@\[\\\]_`~!^:w](?:"
    r"(?<![!^:w])"
    r"|(?<=[!^])(?=\[)"  # an image, an embed or a footnote
    r"|(?<=:)(?=\S)"  # a URL
    r"|(?<=w)(?=ww\.)"
    r")"
)
_UNDERLINE = re.compile(r"\n[ \t>]*+[-=]++[ \t]*+(?![^\n])")
_HAS_UNDERLINE = "has_underline"  # a key of the parser's `env`


def plugin(md: MarkdownIt) -> None:
    """Install the shortcuts. Use this plugin last, since it wraps only the rules added so far."""
    md.inline.terminator_re = _END_OF_TEXT
    md.core.ruler.at("inline", _inline)
    md.block.ruler.at("lheading", _underlined_heading)

    ruler = md.block.ruler
    names = dict(zip(ruler.getRules(), ruler.get_active_rules(), strict=True))
    rules_of = ruler.getRules

    @cache
    def as_one_rule(chain: str = "") -> list[BlockRule]:
        return [_by_first_character(rules_of(chain), names.__getitem__)]

    ruler.getRules = as_one_rule  # type: ignore[method-assign]


def _by_first_character(rules: Sequence[BlockRule], name: Callable[[BlockRule], str]) -> BlockRule:
    """Return one rule that tries, in order, the rules that fit a line's first character."""
    for_others = [rule for rule in rules if name(rule) not in _BLOCK_STARTS]
    for_character = {
        character: [rule for rule in rules if character in _BLOCK_STARTS.get(name(rule), character)]
        for character in "".join(_BLOCK_STARTS.values())
    }

    def first_match(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        for rule in for_character.get(state.src[start : start + 1], for_others):
            if rule(state, line, end, silent):
                return True
        return False

    return first_match


def _underlined_heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Run the parser's setext heading rule, but only if the document has an underline.

    That rule reads each paragraph to its end, and few documents have such a heading.
    """
    if _HAS_UNDERLINE not in state.env:
        state.env[_HAS_UNDERLINE] = any(map(_follows_text, _UNDERLINE.finditer(state.src)))
    return state.env[_HAS_UNDERLINE] and rules_block.lheading(state, line, end, silent)


def _follows_text(underline: re.Match[str]) -> bool:
    return not underline.string.endswith("\n", 0, underline.start())


def _inline(state: StateCore) -> None:
    """Parse the inline text of each block. Text without markup becomes one token directly."""
    for token in state.tokens:
        if token.type != "inline":
            continue
        token.children = token.children or []
        if _END_OF_TEXT.search(token.content):
            state.md.inline.parse(token.content, state.md, state.env, token.children)
        elif token.content:
            token.children.append(Token("text", "", 0, content=token.content))
