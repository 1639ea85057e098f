"""Parser rules for callouts, as GitHub, Obsidian, Docusaurus, VitePress and MkDocs write them.

All of them become Material's admonitions.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from learnsite.text.markdown.syntax import containers

TITLE_OPEN = "callout_title_open"  # a token type

# `[!type]`, then `+` or `-` if it folds, then its title.
_IN_QUOTE = re.compile(r"\[!([A-Za-z][\w-]*)\]([+-]?)(?:[ \t]+(.*))?(?:\n|$)")
# `:::type Title` or `:::type[Title]`, perhaps with `{attributes}`.
_COLONS = re.compile(
    r":{3,}+[ \t]*+(?P<word>[A-Za-z][\w-]*+)"
    r"(?:\[(?P<label>.*)\])?(?:\{.*\})?(?:[ \t]++(?P<title>.*))?"
)
_COLONS_LINE = re.compile(r"^[ \t>]*+:{3,}+[ \t]*+(?P<rest>.*)", re.MULTILINE)
# `!!! type "Title"`, the same with `???` if it folds, or a tab: `=== "Title"`.
_ABOVE_INDENTED = re.compile(
    r'(?:(?P<mark>!!!|\?\?\?\+?) ?(?P<word>[A-Za-z][\w-]*+)(?: (?:inline|end))*|===[+!]?(?= +"))'
    r'(?: +"(?P<title>.*)")?[ \t]*+(?:<!--.*)?'
)
_CONTENT_INDENT = 4

# Maps each callout type to one of Material's admonition styles.
STYLES = {
    word: style
    for style, words in {
        "abstract": "abstract summary tldr",
        "bug": "bug",
        "danger": "danger error caution",
        "example": "example important",
        "failure": "failure fail missing",
        "info": "info todo updated",
        "note": "note",
        "question": "question help faq",
        "quote": "quote cite",
        "success": "success check done",
        "tip": "tip hint",
        "warning": "warning attention conflict",
    }.items()
    for word in words.split()
}


class Callout(NamedTuple):
    word: str  # its type, such as `warning`
    title: str = ""  # inline Markdown
    fold: str = ""  # `-` if it starts folded, and `+` if it can be folded

    def style(self, opening: Token) -> None:
        """Make a token open this callout."""
        style = STYLES.get(self.word.lower(), "note")
        opening.tag = "details" if self.fold else "div"
        opening.attrs = {"class": style if self.fold else f"admonition {style}"}
        if self.fold == "+":
            opening.attrs["open"] = ""

    def title_tokens(self, line: int) -> list[Token]:
        title = self.title or self.word.capitalize()
        if re.match(r"\d{4}-\d", title):  # a date alone does not say what happened
            title = f"{self.word.capitalize()} {title}"
        tag = "summary" if self.fold else "p"
        opening = Token(TITLE_OPEN, tag, 1, block=True, meta={"typed": self.title})
        if not self.fold:
            opening.attrs["class"] = "admonition-title"
        return [
            opening,
            Token("inline", "", 0, content=title, map=[line, line + 1], children=[], level=2),
            Token("callout_title_close", tag, -1, block=True),
        ]


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("inline", "callouts", _in_quotes)
    interrupts = containers.INTERRUPTS
    md.block.ruler.before("fence", "colon_callout", _between_colons, {"alt": interrupts})
    md.block.ruler.before("fence", "indented_callout", _above_indented, {"alt": interrupts})


def _between_colons(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse a callout from `:::type` to `:::`. One that is never closed stays text."""
    opening = _COLONS.fullmatch(state.src, containers.text_start(state, line), state.eMarks[line])
    if not opening or not containers.may_open(state, line):
        return False
    last = _closing_lines(state).get(line, end)
    if last >= end or not containers.stays_inside(state, line, last + 1):
        return False
    if not silent:
        title = (opening["label"] or opening["title"] or "").strip()
        fold = "-" if opening["word"] == "details" else ""
        _push(state, Callout(opening["word"], title, fold), range(line + 1, last), last + 1)
    return True


def _closing_lines(state: StateBlock) -> dict[int, int]:
    """Return the line of the `:::` that closes each callout, by the line that opens it."""
    if "closing_colons" not in state.env:
        closing = {}
        opened = []
        for found in _COLONS_LINE.finditer(containers.outside_code(state)):
            line = bisect_left(state.eMarks, found.end())
            if found["rest"]:
                opened.append(line)
            elif opened:
                closing[opened.pop()] = line
        state.env["closing_colons"] = closing
    lines: dict[int, int] = state.env["closing_colons"]
    return lines


def _above_indented(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse a callout of MkDocs, whose content is indented below its first line."""
    start = containers.text_start(state, line)
    opening = _ABOVE_INDENTED.fullmatch(state.src, start, state.eMarks[line])
    if not opening or not containers.may_open(state, line):
        return False
    after = line + 1
    for number in range(line + 1, end):
        if not state.isEmpty(number):
            if state.sCount[number] < state.sCount[line] + _CONTENT_INDENT:
                break
            after = number + 1
    if after == line + 1 and not opening["title"]:  # as in `!!! important`, which is emphasis
        return False
    if not silent:
        fold = {"???": "-", "???+": "+"}.get(opening["mark"], "")
        callout = Callout(opening["word"] or "note", (opening["title"] or "").strip(), fold)
        _push(state, callout, range(line + 1, after), after)
    return True


def _push(state: StateBlock, callout: Callout, content: range, end: int) -> None:
    """Add a callout's tokens. It opens on the line above its content, and ends before `end`."""
    opening = state.push("callout_open", "", 1)
    opening.map = [content.start - 1, end]
    callout.style(opening)
    state.tokens += callout.title_tokens(content.start - 1)
    containers.parse_content(state, content.start, content.stop)
    state.push("callout_close", opening.tag, -1)
    state.line = end


def _in_quotes(state: StateCore) -> None:
    if "[!" not in state.src:
        return
    tokens: list[Token] = []
    open_quotes: list[Token] = []
    for index, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type == "blockquote_close":
            token.tag = open_quotes.pop().tag
        elif token.type == "blockquote_open":
            open_quotes.append(token)
            if state.tokens[index + 1].type == "paragraph_open":
                tokens += _restyle_quote(token, *state.tokens[index + 1 : index + 4])
    state.tokens = tokens


def _restyle_quote(quote: Token, opening: Token, inline: Token, closing: Token) -> list[Token]:
    """Restyle a blockquote that is a callout, and return its title's tokens (otherwise []).

    `opening`, `inline` and `closing` are the quote's first paragraph. The title line is removed
    from that paragraph.
    """
    match = _IN_QUOTE.match(inline.content)
    if not match:
        return []
    word, fold, title = match.groups("")
    callout = Callout(word, title, fold)
    callout.style(quote)

    start, end = inline.map or (0, 0)
    inline.content = inline.content[match.end() :]
    inline.map = [start + 1, end]
    opening.hidden = closing.hidden = not inline.content
    return callout.title_tokens(start)
