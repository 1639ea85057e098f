"""Helpers for the parser rules whose blocks hold other blocks, such as `:::note` and `<tasks>`."""

from __future__ import annotations

import re

from markdown_it.rules_block import StateBlock

from learnsite.text.strings import CODE_SPAN

# The blocks that a container ends without a blank line in between.
INTERRUPTS = ["paragraph", "reference", "blockquote"]

_MAX_DEPTH = 20
_DEPTH = "container_depth"  # a key of the parser's `env`
_CODE_OR_COMMENT = re.compile(
    rf"{CODE_SPAN.pattern}"
    r"|^[ \t>*+\d.)-]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)"
    r"(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*$|\Z)"
    r"|<!--(?s:(?!<!--).)*?-->",
    re.MULTILINE,
)


def outside_code(state: StateBlock) -> str:
    """Return the source with spaces in place of fences, code spans and comments.

    A container must find its last line before the parser has read that far.
    """
    if "outside_code" not in state.env:
        state.env["outside_code"] = _CODE_OR_COMMENT.sub(_as_spaces, state.src)
    return str(state.env["outside_code"])


def _as_spaces(match: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in match[0].split("\n"))


def text_start(state: StateBlock, line: int) -> int:
    """Return the offset of a line's first character after its indentation."""
    return state.bMarks[line] + state.tShift[line]


def may_open(state: StateBlock, line: int) -> bool:
    """Return whether a container may open here: not in indented code, nor nested too deeply."""
    return not state.is_code_block(line) and state.env.get(_DEPTH, 0) < _MAX_DEPTH


def parse_content(state: StateBlock, start: int, end: int) -> None:
    """Parse these lines as blocks. The indentation that all of them share does not make code."""
    indents = (state.sCount[line] for line in range(start, end) if not state.isEmpty(line))
    outer = state.blkIndent, state.lineMax
    state.blkIndent = min(indents, default=0)
    state.lineMax = end
    state.env[_DEPTH] = state.env.get(_DEPTH, 0) + 1
    state.md.block.tokenize(state, start, end)
    state.env[_DEPTH] -= 1
    state.blkIndent, state.lineMax = outer


def stays_inside(state: StateBlock, start: int, end: int) -> bool:
    """Return whether these lines all belong to the list item or the quote that is being parsed."""
    lines = (line for line in range(start, end) if not state.isEmpty(line))
    least = state.blkIndent if state.level else 0
    return all(state.sCount[line] >= least for line in lines)
