"""The banner of a site that `--at` has built from the notes of an earlier commit."""

from __future__ import annotations

from html import escape

from learnsite.site.render.finished_page import with_first_element
from learnsite.source.git.commits import ResolvedCommit


def with_banner(html: str, commit: ResolvedCommit, *, is_own_page: bool) -> str:
    """Return a page's HTML with a banner that says which commit the site shows."""
    when = f'<time datetime="{commit.day}">{commit.day}</time> (commit {escape(commit.hash[:7])})'
    text = f"This is the knowledge as it stood on {when}."
    if is_own_page:
        text = f"This page is today's. The notes are as they stood on {when}."
    banner = f'<aside class="ls-banner" aria-label="Earlier version">{text}</aside>'
    return with_first_element(html, banner)
