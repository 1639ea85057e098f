"""Helpers for repository paths, which use slashes and are relative to the root (the empty path)."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from learnsite.model.hosts import HOSTS

MDX = ".mdx"
MARKDOWN = (".md", ".markdown", MDX)  # the endings that make a file a Markdown file
# Agents' rule files contain Markdown too, but only their own layout reads them.
_RULE_FILE_ENDINGS = tuple(
    ending
    for host in HOSTS
    if host.rules
    for ending in (host.rules.suffix, host.rules.single_file)
    if ending
)
# Task Master's PRDs and Cline's rules may be Markdown in a `.txt` file.
_TEXT_NOTE = re.compile(
    r"(^|/)((\.taskmaster/docs|\.clinerules|\.cline/rules)/.+|scripts/prd)\.txt$"
)
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp", ".ico")
MAX_DEPTH = 100  # folders


def join(*parts: str) -> str:
    return "/".join(filter(None, parts))


def join_link(folder: str, target: str) -> str:
    """Resolve the target of a link in a file of this folder to a repository path.

    A leading slash means the root, as on GitHub. The root itself is `.`, and a path outside it
    starts with `..`.
    """
    return posixpath.normpath(posixpath.join(folder, target).lstrip("/") or ".")


def is_inside(path: str) -> bool:
    """Return whether a relative path stays below the folder that it starts from, on any system."""
    parts = path.replace("\\", "/").split("/")
    return bool(parts[0]) and ":" not in parts[0] and ".." not in parts


def folders_above(path: str) -> Iterator[str]:
    """Yield a path's parent folders, the deepest first and the root last."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_note(path: str) -> bool:
    """Return whether the file is Markdown by its extension, or by an agent's convention."""
    path = path.lower()
    if path.endswith(".txt"):
        return bool(_TEXT_NOTE.search(path))
    return path.endswith(MARKDOWN + _RULE_FILE_ENDINGS)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def is_local(path: str) -> bool:
    """Return whether this is someone's personal note, such as `CLAUDE.local.md`."""
    stem = without_extension(path)
    return stem != path and stem.lower().endswith(".local")


def stem_of(name: str) -> str:
    """Return the name of a file or folder without its dots and extensions, in lower case."""
    return name.lstrip(".").partition(".")[0].lower()


def without_extension(path: str) -> str:
    return path.rpartition(".")[0] if path.lower().endswith((*MARKDOWN, ".mdc")) else path
