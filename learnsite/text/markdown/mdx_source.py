"""Taking the JavaScript out of an MDX file, before the gate screens it. Line numbers stay.

Imports and exports become blank lines. A `{/* comment */}` becomes an HTML comment, so that the
gate needs to know only one kind of comment and of private mark.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from learnsite.cache import cached
from learnsite.text import frontmatter
from learnsite.text.markdown import parser
from learnsite.text.markdown.dialects import MdxText
from learnsite.text.markdown.offsets import Lines
from learnsite.text.markdown.syntax import containers
from learnsite.text.paths import MDX
from learnsite.text.privacy import marks
from learnsite.text.strings import CODE_SPAN, Replacement, spliced

# Docusaurus reads `.md` files as MDX too. An import from one of its aliases shows such a file.
_DOCUSAURUS_IMPORT = re.compile(r"""\nimport [^\n]* from ['"]@(?:theme|site|docusaurus)/""")
_STATEMENT = re.compile(
    r"""import\s+(?:['"{*]|[\w$]+\s*(?:,|from\b))"""
    r"|export\s+(?:[{*]|(?:const|let|var|default|function|async|class)\b)"
)
_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""")
_COMMENT = re.compile(r"\{(?:\s*+(?:/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*+))++(?:\s*+\})?")
# Finds the comments, and steps over whatever may quote one.
_CODE_OR_COMMENT = re.compile(
    rf"{CODE_SPAN.pattern}|\\.|<!--(?s:(?!<!--).)*?-->|(?P<comment>{_COMMENT.pattern})"
)
_COMMENT_DELIMITER = re.compile(r"/\*|\*/|<!--|--!?>")
_HEADING_ID = re.compile(r"\{/\* *(#[\w:.-]+) *\*/\}")
_UNWRAPPED_FENCE = "mdx-code-block"  # Docusaurus reads the content of this fence as MDX


@cached  # the gate asks several times for each note
def as_read(path: str, text: str) -> str:
    """Return an MDX file as an `MdxText`, and any other file unchanged. Twice does no harm."""
    if isinstance(text, MdxText) or path.lower().endswith(MDX):
        return _translated(text)
    has_import = _DOCUSAURUS_IMPORT.search(f"\n{text}") and _has_statement(text)
    if has_import or _has_mark(text):
        return _translated(text)
    return text


def _has_mark(text: str) -> bool:
    """Return whether a text has a private mark in MDX's form, outside code."""
    return "{/*" in text and any(marks.START.match(one[2]) for one in _html_comments(text))


@cached
def _has_statement(text: str) -> bool:
    return any(kind == "statement" for kind, _ in _blocks(text))


@cached
def _translated(text: str) -> MdxText:
    unwrapped = (lines for kind, lines in _blocks(text) if kind == _UNWRAPPED_FENCE)
    text = _with_blank_lines(text, [line for lines in unwrapped for line in (lines[0], lines[-1])])
    statements = (lines for kind, lines in _blocks(text) if kind == "statement")
    text = _with_blank_lines(text, [line for lines in statements for line in lines])
    return MdxText(spliced(text, _html_comments(text)))


def _with_blank_lines(text: str, numbers: list[int]) -> str:
    lines = text.split("\n")
    for number in numbers:
        lines[number] = ""
    return "\n".join(lines)


def _html_comments(text: str) -> Iterator[Replacement]:
    """Yield the replacement for each comment outside code."""
    source = Lines(text)
    fences = [lines for kind, lines in _blocks(text) if kind != "statement"]
    code = [(source.starts[lines[0]], source.end_of(lines[-1])) for lines in reversed(fences)]
    position = 0
    while found := _CODE_OR_COMMENT.search(text, position):
        while code and code[-1][1] <= found.start():
            code.pop()
        if code and code[-1][0] <= found.start():
            position = code.pop()[1]
            continue
        position = found.end()
        if found["comment"]:
            yield Replacement(*found.span(), _as_html(found))


def _as_html(comment: re.Match[str]) -> str:
    """Return a comment as HTML, or as `{#id}` if it is the id of a heading."""
    if heading_id := _HEADING_ID.fullmatch(comment[0]):
        line_start = comment.string.rfind("\n", 0, comment.start()) + 1
        if comment.string[line_start : comment.start()].lstrip().startswith("#"):
            return f"{{{heading_id[1]}}}"
    words = _COMMENT_DELIMITER.sub(" ", comment[0][1:].removesuffix("}"))
    return f"<!-- {words.strip(' ')} -->"


@cached
def _blocks(text: str) -> list[tuple[str, range]]:
    """Return the kind and the lines of each statement and each fence."""
    _, body, body_line = frontmatter.split(text)
    found = []
    for token in _parser().parse("\n" * (body_line - 1) + body):
        if token.map and token.type in ("fence", "statement"):
            is_unwrapped = token.info.strip() == _UNWRAPPED_FENCE
            found.append((_UNWRAPPED_FENCE if is_unwrapped else token.type, range(*token.map)))
    return found


@cache
def _parser() -> MarkdownIt:
    md = parser.mdx_blocks()
    md.block.ruler.before("table", "statement", _statement)
    md.block.ruler.before("table", "comment", _comment, {"alt": containers.INTERRUPTS})
    return md


def _statement(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse imports and exports. They end at a blank line outside all brackets."""
    if state.level or not _STATEMENT.match(state.src, state.bMarks[line]):
        return False
    depth = 0
    after = line
    while after < end and not (state.isEmpty(after) and _ends_here(state, after, depth)):
        code = _STRING.sub("", state.src[state.bMarks[after] : state.eMarks[after]])
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        after = state.skipEmptyLines(after) if state.isEmpty(after) else after + 1
    state.push("statement", "", 0).map = [line, after]
    state.line = after
    return True


def _ends_here(state: StateBlock, blank_line: int, depth: int) -> bool:
    """Return whether a statement ends at a blank line.

    Brackets can be miscounted, as in a regular expression. So it goes on only if code seems to.
    """
    following = state.skipEmptyLines(blank_line)
    is_code = state.sCount[following] or state.src.startswith(tuple(")]}"), state.bMarks[following])
    return depth <= 0 or not is_code


def _comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Skip a comment that starts a line, so that a fence inside it opens no code."""
    comment = _COMMENT.match(state.src, containers.text_start(state, line))
    if comment and not silent:
        state.line = min(end, line + comment[0].count("\n") + 1)
    return bool(comment)
