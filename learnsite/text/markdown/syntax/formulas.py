"""Markdown rules for formulas between dollar signs. Prices and shell variables stay text."""

from __future__ import annotations

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

LANGUAGE = "math"  # a `$$` block is parsed as a code fence with this language

_MAX_LINES = 200  # in one `$$` block
_INLINE = re.compile(
    r"(?<![A-Za-z0-9$])(?:"
    r"\$\$(?P<display>(?:\\.|[^$`\\]){1,2000}+)\$\$"
    r"|\$`(?P<quoted>[^`]{1,2000}+)`\$"  # GitHub's form, which protects Markdown characters
    r"|\$(?!\s)(?P<plain>(?:\\.|[^$`\\]){1,2000}+)(?<![\s(])\$"
    r")(?![A-Za-z0-9_${(])",  # excludes `$5-$10` and `$HOME/$USER`
    re.DOTALL,
)
_TWO_WORDS = re.compile(r"\b[^\W\d_]{3,}\s+[^\W\d_]{3}")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "formula", _inline)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("table", "formula", _block, {"alt": interrupts})


def replaced(text: str, draw: Callable[[str], str]) -> str:
    """Return plain text with each formula replaced by `draw(latex)`."""
    return _INLINE.sub(lambda match: draw(latex) if (latex := _latex(match)) else match[0], text)


def _latex(match: re.Match[str]) -> str | None:
    """Return a formula's LaTeX, or None if the match is just prose between two dollar signs."""
    latex = match["display"] or match["quoted"] or match["plain"]
    return None if _is_prose(latex) and not match["quoted"] else latex


def _is_prose(text: str) -> bool:
    """Return whether the text has two words in a row and no LaTeX command."""
    return "\\" not in text and _TWO_WORDS.search(text) is not None


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "$":
        return False
    match = _INLINE.match(state.src, state.pos, state.posMax)
    latex = match and _latex(match)
    if not match or not latex:
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content = match[0]
        token.meta = {"latex": latex, "is_display": bool(match["display"])}
    state.pos = match.end()
    return True


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a block that starts and ends with `$$` and contains no blank line."""
    if not state.src.startswith("$$", state.bMarks[start] + state.tShift[start]):
        return False
    if state.is_code_block(start):
        return False
    lines = []
    for number in range(start, min(end, start + _MAX_LINES)):
        line = state.src[
            state.bMarks[number] + state.tShift[number] : state.eMarks[number]
        ].rstrip()
        if not line:
            return False
        lines.append(line[2:] if number == start else line)
        if "$$" in lines[-1]:
            break
    latex, closing, rest = "\n".join(lines).partition("$$")
    if not closing or rest or not latex.strip() or (lines[0] and _is_prose(latex)):
        return False
    if not silent:
        token = state.push("fence", "code", 0)
        token.info = LANGUAGE
        token.content = latex
        state.line = start + len(lines)
        token.map = [start, state.line]
    return True
