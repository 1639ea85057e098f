"""Renders code blocks as syntax-highlighted HTML."""

from __future__ import annotations

from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from learnsite.cache import cached, prefetch, stored
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import Code

MAX_HIGHLIGHTED = 50_000  # characters; some lexers take quadratic time
_FORMATTER = HtmlFormatter(nowrap=True)
_ALIASES = {
    "jsonc": "json",
    "jsonl": "json",
    "ndjson": "json",
    "yml": "yaml",
    "env": "bash",
    "dotenv": "bash",
}


@cached
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(_ALIASES.get(language, language), stripnl=False)
    except ClassNotFound:
        return None


def highlight_in_background(markdown: str) -> None:
    """Start highlighting a text's code blocks in worker processes, if there are any."""
    for slot in parse(markdown).slots:
        if isinstance(slot, Code):
            prefetch(code_html, slot)


@cached
@stored
def code_html(code: Code) -> str:
    """Return a code block's HTML. Worker processes call this too."""
    if code.language == "mermaid":  # Material draws it
        return f'<pre class="mermaid"><code>{escape(code.text)}</code></pre>'
    lexer = _lexer(code.language) if code.language and len(code.text) <= MAX_HIGHLIGHTED else None
    html = highlight(code.text, lexer, _FORMATTER) if lexer else escape(code.text, quote=False)
    language = f' class="language-{code.language}"' if code.language else ""
    return f'<div class="highlight"><pre><code{language}>{html}</code></pre></div>'
