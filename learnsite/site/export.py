"""Our pages as files that any MkDocs-like engine builds.

Each holds its finished HTML. As Markdown, the notes would go through Python-Markdown, which drops list items that
GitHub shows and lets raw HTML run.
"""

from __future__ import annotations

import re
from html import escape

import yaml

from learnsite.site.page import Page

_LINE_BREAKS = str.maketrans({"\n": "&#10;", "\t": "&#9;", "\r": "", "\f": ""})


def source_name(page: Page) -> str:
    return page.file.removesuffix(".html") + ".md"


def source_text(page: Page) -> str:
    # On one line, so that no code fence inside it is seen as one. Themes do not escape titles.
    html = re.sub(r"<[^>]*>|[^<]+", lambda part: _on_one_line(part[0]), page.render().strip())
    head = yaml.safe_dump(
        {"title": escape(page.title), "hide": ["toc"]}, allow_unicode=True, width=10_000
    )
    return f"---\n{head}---\n\n<div>{html}</div>\n"


def _on_one_line(part: str) -> str:
    return " ".join(part.split("\n")) if part.startswith("<") else part.translate(_LINE_BREAKS)
