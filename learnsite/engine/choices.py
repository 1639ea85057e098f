"""What a command has chosen beyond mkdocs.yml, from which alone MkDocs creates the plugin."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from learnsite.source.config.options import Listed, Options
from learnsite.source.git.commits import ResolvedCommit


class Choices(NamedTuple):
    commit: ResolvedCommit | None = None  # to show in place of the work tree
    repositories: tuple[Listed, ...] | None = None  # in place of those in mkdocs.yml


_chosen: ContextVar[Choices | None] = ContextVar("what the command has chosen", default=None)


@contextmanager
def using(choices: Choices) -> Iterator[None]:
    """Make the builds in this thread follow these choices."""
    token = _chosen.set(choices)
    try:
        yield
    finally:
        _chosen.reset(token)


def applied_to(options: Options) -> Options:
    """Return the options as the choices set by `using` change them."""
    commit, repositories = _chosen.get() or Choices()
    if repositories is not None:
        options = options.with_repositories(repositories)
    return options.as_of(commit) if commit else options
