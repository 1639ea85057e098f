"""Converts generated pages to Markdown files that any MkDocs-like engine can build.

Each file contains the page's finished HTML. If notes were exported as Markdown, they would go
through Python-Markdown, which drops list items that GitHub shows and lets raw HTML run.
"""

from __future__ import annotations

import re
from html import escape

import yaml

from learnsite.site.page import Page

_TAG_OR_TEXT = re.compile(r"<[^>]*>|[^<]+")
_YAML_WIDTH = 10_000  # so that a long title is not wrapped
_LINE_BREAKS = str.maketrans({"\n": "&#10;", "\t": "&#9;", "\r": "", "\f": ""})


def source_name(page: Page) -> str:
    """Return the name of the Markdown file from which an engine makes the page."""
    return page.file.removesuffix(".html") + ".md"


def source_text(page: Page) -> str:
    """Return the content of a page's Markdown file: front matter, then the page's HTML."""
    # Put the HTML on one line, so that the engine cannot find a code fence inside it.
    html = _TAG_OR_TEXT.sub(_on_one_line, page.render().strip())
    meta = {"title": escape(page.title), "hide": ["toc"]}  # themes do not escape titles
    head = yaml.safe_dump(meta, allow_unicode=True, width=_YAML_WIDTH)
    return f"---\n{head}---\n\n<div>{html}</div>\n"


def _on_one_line(match: re.Match[str]) -> str:
    part = match[0]
    if part.startswith("<"):
        return part.replace("\n", " ")
    return part.translate(_LINE_BREAKS)
