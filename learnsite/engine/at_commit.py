"""Support for `--at`, which builds the site from the notes of an earlier commit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape

from learnsite.source.config.options import Options
from learnsite.source.git.commits import ResolvedCommit

# MkDocs creates the plugin from mkdocs.yml alone, so the command passes the commit through this.
_chosen: ContextVar[ResolvedCommit | None] = ContextVar(
    "the commit that learnsite shows", default=None
)
_BODY = re.compile(r"<body\b[^>]*>")


@contextmanager
def showing(commit: ResolvedCommit | None) -> Iterator[None]:
    """Make the builds in this thread show the commit, or the work tree if it is None."""
    token = _chosen.set(commit)
    try:
        yield
    finally:
        _chosen.reset(token)


def with_chosen_commit(options: Options) -> Options:
    """Return the options for reading the commit set by `showing`, or unchanged if none is set."""
    commit = _chosen.get()
    return options.as_of(commit) if commit else options


def with_banner(html: str, commit: ResolvedCommit, *, is_own_page: bool) -> str:
    """Return a page's HTML with a banner that says which commit the site shows."""
    when = f'<time datetime="{commit.day}">{commit.day}</time> (commit {escape(commit.hash[:7])})'
    text = f"This is the knowledge as it stood on {when}."
    if is_own_page:
        text = f"This page is today's. The notes are as they stood on {when}."
    banner = f'<aside class="ls-banner" aria-label="Earlier version">{text}</aside>'
    return _BODY.sub(lambda body: body[0] + banner, html, count=1)
