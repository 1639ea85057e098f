"""Parsing the comments that give a bullet, a term or a decision its date, commit and paths."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace

from learnsite.model.entry import Entry
from learnsite.source.reporter import Reporter
from learnsite.systems.rota.layout import Scope
from learnsite.text.markdown.document import parse
from learnsite.text.strings import outside_code

# A "stamp" is the date comment, such as `<!-- 2026-03-04 sha:9f31c0a -->`.
STAMP = re.compile(r"[ \t]*<!--\s*(?P<day>\d{4}-\d\d-\d\d)(?P<labels>(?:\s+\w+:\S+)*)\s*-->")
# Such as `<!-- paths: ["web/**"] -->`.
_PATHS = re.compile(r"[ \t]*<!--\s*paths:\s*(?P<list>.*?)\s*-->")
# The comments that rota reads, and that the privacy gate therefore keeps.
# `[Auto:Loop]` appears in decisions from early versions.
COMMENTS = re.compile(rf"{STAMP.pattern}|{_PATHS.pattern}|[ \t]*<!--\s*\[Auto:Loop\].*-->")
_COMMIT = re.compile(r"sha:(?P<hash>[0-9a-f]{7,40})")
# A valid glob has no leading slash, no backslash and no unclosed `[`.
_GLOB = re.compile(r"(?!/)([^\[\\]|\[\^?[^\]\\]+\])+")


@dataclass(frozen=True)
class Metadata:
    text: str  # without the comments
    date: str | None
    commit: str | None
    paths: tuple[str, ...] | None  # None when the list is there but invalid


def split(text: str) -> Metadata:
    """Split text into the metadata from its stamp and `paths` comments, and the remaining text.

    The comments may be anywhere except in code.
    """
    stamps: list[re.Match[str]] = []
    path_lists: list[re.Match[str]] = []

    def take_out(part: str) -> str:
        stamps.extend(STAMP.finditer(part))
        path_lists.extend(_PATHS.finditer(part))
        return _PATHS.sub("", STAMP.sub("", part))

    rest = outside_code(text, take_out).rstrip()
    commit = _COMMIT.search(stamps[0]["labels"]) if stamps else None
    return Metadata(
        text=rest,
        date=stamps[0]["day"] if stamps else None,
        commit=commit["hash"] if commit else None,
        paths=_globs(path_lists[0]["list"]) if path_lists else (),
    )


def with_text(reporter: Reporter, entry: Entry, text: str, scope: Scope) -> Entry:
    """Return the entry with `text` as its body, and the metadata from the text's comments."""
    found = split(text)
    date = reporter.day(found.date or "", entry.source, entry.line)
    if found.paths is None:
        message = "Its `paths` list is not valid, so rota ignores the whole list."
        remedy = 'Write it like ["src/**"].'
        reporter.report("warning", "invalid-paths", entry.source, entry.line, message, remedy)
    facts = {}
    if found.commit:
        facts["Commit"] = found.commit
    if scope.repository:
        facts["Scope"] = scope.repository
    return replace(
        entry,
        body=found.text,
        body_line=entry.line,
        summary=parse(found.text).first_prose,
        date=date,
        paths=found.paths or (),
        paths_root=scope.code,
        commit=found.commit,
        scope=scope.repository,
        facts={**facts, **entry.facts},
    )


def is_valid_glob(glob: object) -> bool:
    """Return whether rota accepts the value as a glob in a `paths` list."""
    if not isinstance(glob, str) or not _GLOB.fullmatch(glob):
        return False
    return "-->" not in glob and ".." not in glob.split("/")


def _globs(typed: str) -> tuple[str, ...] | None:
    try:
        globs = json.loads(typed)
    except (ValueError, RecursionError):
        return None
    if isinstance(globs, list) and all(map(is_valid_glob, globs)):
        return tuple(globs)
    return None
