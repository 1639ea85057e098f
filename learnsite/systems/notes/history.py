"""Deciding whether a note of any kind is history, by its front matter and its folders."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from learnsite.source.note import Note

LAYER_KEY = "layer"
# Docusaurus keeps a copy of the documentation here for each release.
FROZEN_FOLDER = re.compile(
    r"(?<![^/])(?:(?:(?P<plugin>[^/]+)_)?versioned_docs|i18n/[^/]+/docusaurus-plugin-content-docs)"
    r"/version-(?P<version>[^/]+)/"
)

_PAST = (
    "archives?|archived|archiv|attic|backups?|completed|deprecated|done|finished|legacy|obsolete|"
    "old|outdated|retired|superseded"
)
_NEUTRAL = r"docs?|documentation|notes|files|plans|specs|tasks|reports|work|v?\d+"
# As in `done`, `_old`, `99-archive`, `legacy-docs` and `archive_2025`, but not `legacy-api`.
_PAST_FOLDER = re.compile(
    rf"[\W_]*(({_NEUTRAL})[\W_]+)*({_PAST})(docs)?([\W_]+({_NEUTRAL}))*[\W_]*"
)
# A folder directly in one of these is source code: `packages/archive` says nothing of its notes.
CODE_FOLDERS = ("apps", "cmd", "crates", "lib", "libs", "modules", "packages", "services", "src")


def stated_layer(note: Note) -> str:
    """Return `current` or `history` if the front matter says so. Other values are not ours."""
    typed = note.fields.text(LAYER_KEY).strip().lower()
    return typed if typed in ("current", "history") else ""


def reason(note: Note, folders: Iterable[str]) -> str:
    """Return why a note in these folders is history, as a clause, or ""."""
    if stated_layer(note) == "history":
        return "its front matter says so"
    if frozen := FROZEN_FOLDER.search(note.path):
        return f"it is a frozen copy, of version {frozen['version']}"
    past = (name for name in outside_code(folders) if _PAST_FOLDER.fullmatch(name.lower()))
    return next((f"it is in the folder `{name}`" for name in past), "")


def outside_code(folders: Iterable[str]) -> Iterator[str]:
    """Yield the names on a path, except those of packages of source code."""
    for above, name in pairwise(["", *folders]):
        if above.lower() not in CODE_FOLDERS:
            yield name
