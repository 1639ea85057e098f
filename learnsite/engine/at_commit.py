"""Showing the knowledge of an earlier commit, as `--at` asks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape

from learnsite.source.config.options import Options
from learnsite.source.git.commits import Found

# MkDocs makes the plugin from mkdocs.yml alone, so the command leaves its choice here.
_chosen: ContextVar[Found | None] = ContextVar("the commit that learnsite shows", default=None)
_BODY = re.compile(r"<body\b[^>]*>")


@contextmanager
def showing(commit: Found | None) -> Iterator[None]:
    """Let the builds in this thread show a commit, or with None the work tree."""
    token = _chosen.set(commit)
    try:
        yield
    finally:
        _chosen.reset(token)


def applied(options: Options) -> Options:
    """Return the options for the commit that is to be shown, if there is one."""
    commit = _chosen.get()
    return options.as_of(commit) if commit else options


def with_banner(html: str, commit: Found, *, is_own_page: bool) -> str:
    """Return a finished page that says which moment it shows."""
    when = f'<time datetime="{commit.day}">{commit.day}</time> (commit {escape(commit.hash[:7])})'
    text = f"This is the knowledge as it stood on {when}."
    if is_own_page:
        text = f"This page is today's. The notes are as they stood on {when}."
    banner = f'<aside class="ls-banner" aria-label="Earlier version">{text}</aside>'
    return _BODY.sub(lambda body: body[0] + banner, html, count=1)
