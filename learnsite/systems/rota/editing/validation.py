"""Validating the values that a command is asked to write into rota's files."""

from __future__ import annotations

import json

from learnsite.errors import FieldError
from learnsite.systems.rota import metadata, tiers

_NEVER_ALLOWED = ("\n", "-->", "<!--")


def one_line_field(field: str, value: str, forbidden: str = "") -> str:
    """Return the stripped value of a one-line field.

    Raise FieldError if it is empty, or contains a newline, a comment delimiter or a `forbidden`
    character.
    """
    text = value.strip()
    if not text:
        raise FieldError(field, "it is empty.")
    for part in (*_NEVER_ALLOWED, *forbidden):
        if part in text:
            raise FieldError(field, f"it cannot hold {part!r}.")
    return text


def paths_comment(globs: tuple[str, ...]) -> str:
    """Return the `<!-- paths: [...] -->` comment for the globs, or "" if there are none."""
    if not globs:
        return ""
    for glob in globs:
        if not metadata.is_valid_glob(glob) or glob.startswith("./"):
            raise FieldError("path", f"'{glob}' is not a glob from the root, such as src/**/*.py.")
    listed = json.dumps(globs, separators=(",", ":"), ensure_ascii=False)
    return f"<!-- paths: {listed} -->"


def refuse_ambiguous_key(topic: str, title: str) -> None:
    """Raise FieldError if the key `topic::title` could be split in several ways, as rota does."""
    consequence = "or rota could not split its tier key."
    if topic.endswith(":") or tiers.KEY_SEPARATOR in topic:
        raise FieldError("topic", f"'{topic}' cannot end with ':' or hold '::', {consequence}")
    if title.startswith(":") or tiers.KEY_SEPARATOR in title:
        raise FieldError("title", f"'{title}' cannot start with ':' or hold '::', {consequence}")
