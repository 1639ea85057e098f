"""A lesson that someone wants recorded, and the checks of what they typed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from textwrap import dedent

from learnsite.catalog.claims import globs
from learnsite.catalog.claims.code.paths import PathSet
from learnsite.errors import FieldError
from learnsite.model.problem import Refusal
from learnsite.source.config.options import Options
from learnsite.source.privacy.masking import Masking
from learnsite.source.reporter import Reporter
from learnsite.systems import json_input, rule_files
from learnsite.systems.rota.metadata import is_valid_glob
from learnsite.text.editing import appending, blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import marks
from learnsite.text.strings import one_line, outside_code

_LONGEST_TITLE = 200
_LONGEST_TEXT = 20_000
_CONTROL_CHARACTER = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # or a colour
_EMPHASIS = re.compile(r"(?<!\\)(\*|(?<![^\W_])_|_(?![^\W_]))")
_INDENTED_CODE = re.compile(r"\A\n*((?:(?: {4}|\t).*\n+)+)")
_WILDCARD = re.compile(r"[*?{]")


def today() -> str:
    return date.today().isoformat()


@dataclass(frozen=True)
class Lesson:
    title: str  # one line of Markdown
    body: str  # Markdown
    paths: tuple[str, ...] = ()  # globs from the root
    topic: str = ""
    day: str = field(default_factory=today)


def checked_text(name: str, typed: str, options: Options) -> str:
    """Return a field's text, with credentials and this machine's paths masked, or raise."""
    text = _CONTROL_CHARACTER.sub("", json_input.redacted(typed, options))
    text = Masking.of(options).apply(Reporter(), text, name).strip()
    if not re.search(r"[^\W_]", text):
        raise FieldError(name, "it has no words.")
    if len(text) > _LONGEST_TEXT:
        raise FieldError(name, f"it is over {_LONGEST_TEXT:,} characters long.")
    if marks.sources_in(text):
        raise FieldError(name, "it has a private mark, which would stop working. Leave that out.")
    return text


def checked_line(name: str, typed: str, options: Options) -> str:
    """Return a field as one line that can open no comment, tag or block, and imports no file."""
    return blocks.escape_line(checked_text(name, typed, options), imports=True)


def checked_title(name: str, typed: str, options: Options) -> str:
    if "\n" in typed.strip() or len(one_line(typed)) > _LONGEST_TITLE:
        raise FieldError(name, f"it must be one line of at most {_LONGEST_TITLE} characters.")
    line = checked_line(name, typed, options)
    return outside_code(line, lambda part: _EMPHASIS.sub(r"\\\g<0>", part))  # as in `**kwargs`


def checked_body(typed: str, options: Options) -> str:
    """Return a body that leaves whatever follows it in a file as it was."""
    # Indented code at the start would lose its indent, and with it its meaning.
    typed = _INDENTED_CODE.sub(
        lambda code: f"```\n{dedent(code[1]).rstrip()}\n```\n\n", dedent(typed)
    )
    body = appending.escape_comments(checked_text("body", typed, options))
    outline = Outline(f"\n{body}\n\nend")
    if len(outline.lines) - 1 in outline.code:
        raise FieldError("body", "it opens a code fence and does not close it.")
    try:
        blocks.refuse_conflicts(body)
    except Refusal:
        raise FieldError("body", "it has conflict markers. Put them in a code fence.") from None
    for number, line in outline.prose():  # CLAUDE.md may import the file that it goes into
        outline.lines[number] = blocks.without_imports(line)
    return outline.text(1, len(outline.lines) - 2)


def as_one_line(lesson: Lesson, place: str) -> str:
    """Return a lesson's body for a place that has only one line for it, or raise."""
    if Outline(f"\n{lesson.body}").code:
        raise FieldError(
            "body", f"{place} keeps a lesson on one line, which cannot hold a code block."
        )
    return one_line(lesson.body)


def checked_paths(typed_paths: Iterable[str], root: Path, files: PathSet) -> tuple[str, ...]:
    """Return paths and globs in the one form that every system reads alike."""
    return tuple(dict.fromkeys(one for typed in typed_paths for one in _globs(typed, root, files)))


def _globs(typed: str, root: Path, files: PathSet) -> Iterator[str]:
    path = posixpath.normpath(typed.strip().replace("\\", "/").removeprefix(f"{root.as_posix()}/"))
    is_valid = typed.strip() and is_valid_glob(path) and not re.search(r"^(!|\w:)|<!--|`", path)
    if not (is_valid and path.isprintable()):
        raise FieldError(
            "path", f"{typed!r} is no path or glob from the root, such as src/**/*.py."
        )
    if _WILDCARD.search(path):
        expanded = rule_files.scope_globs([path])
        yield from (
            glob for glob in expanded if glob.removesuffix("/**") not in {*expanded} - {glob}
        )
    elif path == ".":
        yield "**"
    else:
        yield _file_or_folder(path, typed.strip().endswith("/"), files)


def _file_or_folder(path: str, is_folder: bool, files: PathSet) -> str:
    """Return the glob of a file or folder, which may be given by the end of its path."""
    meant = [path] if path in files else files.ending_in(path) or [path]
    if len(meant) > 1:
        raise FieldError("path", f"'{path}' could be {meant[0]} or {meant[1]}. Give more of it.")
    return f"{meant[0]}/**" if is_folder or meant[0] in files.folders else meant[0]


def unmatched(paths: Iterable[str], files: PathSet) -> list[str]:
    """Return the globs that match no file today."""
    return [glob for glob in paths if not globs.matching(glob, files.sorted_files)]
