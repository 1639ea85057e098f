"""Paths in a repository. They use slashes, and start from its root, which is the empty path."""

from __future__ import annotations

from collections.abc import Iterator

MARKDOWN = (".md", ".markdown")
MAX_DEPTH = 100  # folders


def join(*parts: str) -> str:
    return "/".join(filter(None, parts))


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that hold a path, the deepest first and the root last."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_local(path: str) -> bool:
    """Return whether this is someone's personal note, such as `CLAUDE.local.md`."""
    return path.lower().endswith((".local.md", ".local.markdown"))


def without_extension(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path
