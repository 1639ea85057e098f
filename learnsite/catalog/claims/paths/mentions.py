"""Finding the paths in a passage: in prose, code spans, links, commands and directory trees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple
from urllib.parse import unquote

from learnsite.catalog.claims.claim import Words
from learnsite.catalog.claims.passages import Passage
from learnsite.text import intent
from learnsite.text.paths import join

Form = Literal["mention", "script", "tree", "glob", "import", "link", "wikilink"]

_SEPARATORS = r"\s\"'`,;=|、。，：（）「」“”‘’"
_SIGN_OF_A_PATH = re.compile(r"[./\\](?:(?<!\.)|\w)")  # a quick test, which a full stop fails
_CHUNK = re.compile(
    rf"(?<![^{_SEPARATORS}])[^{_SEPARATORS}./\\]*+[./\\][^{_SEPARATORS}]{{0,300}}+(?![^{_SEPARATORS}])"
)
_UNSPACED = re.compile(r"[\u3040-\u9fff]")  # Chinese and Japanese put no space around a path
_SEGMENT = r"(?:[\w.@+-]|\[{1,2}[\w.]+\]{1,2}|\([\w-]+\)(?=/))++"  # as in `(auth)/[id]`
_LINES = r"(?::|#L)(?P<first>[1-9]\d{0,6})(?:[-–]L?(?P<last>\d{1,7}))?(?!\w)"
_PATH = re.compile(
    r"(?:[(\[]+|[A-Za-z]+\()??"  # what may stand right before a path
    rf"(?P<cited>(?P<path>/?(?:{_SEGMENT}[/\\])*+(?:{_SEGMENT}(?<!\.)|[\w.@+-]*\w)?)(?:{_LINES})?)"
    r"(?P<rest>(?<=/)[\w.-]*\*.*|[:#][\w:.#()\[\]-]*|[)\].:!?]*)"
)
_LINES_OF_LINK = re.compile(rf"{_LINES}$")
_EXTENSION = re.compile(r"[^./]\.[A-Za-z]\w{0,9}$|(^|/)\.[A-Za-z][\w-]+$")
_SPACED_PATH = re.compile(
    r"(?!bin/|\./)[\w./-]+/(?:[\w-]+ )+[\w-]+\.\w+"
)  # as in `docs/Field notes.md`
_COMMENT = re.compile(r"\s*(//|#|--|/\*+|<!--)\s*((file|path|from|in|see):? +)?", re.IGNORECASE)
_COMMAND_STARTS = r"(?:^\s*|[$>&;|] +)(?:\w+=\S* +)*"
_INTERPRETER = re.compile(
    rf"{_COMMAND_STARTS}(?:(?:npx|uv run|poetry run|sudo) +)?"
    r"(?:python[\d.]*|node|bash|sh|zsh|source|tsx|ts-node|ruby|perl|pwsh|(?:bun|deno|uv|go) run"
    r"|bun) +(?:-(?!m )\S+ +)*$"
)
_AT_COMMAND_START = re.compile(rf"{_COMMAND_STARTS}$")
_SCRIPT = re.compile(r"(^|/)bin/[\w-]+$|\.(sh|bash|ps1|py|rb)$")
_BRANCH = re.compile(r"[├└┣┗]|[|`+\\]--")
_FOLDER_LINE = re.compile(r"/\s")
_TREE_LINE = re.compile(
    r"(?P<indent>(?:[\s│├└─┬┣┗┃━|`+\\]|--+|📁|📂|📄)*+)(?P<name>[^\s]+)"
    r"(?P<remark>\s*$|\s\s|\s(?:#|//|[-–—←<(]))"
)
_TREE_NAME = re.compile(rf"/?(?:{_SEGMENT}/?)+")


class Cited(NamedTuple):
    """A path as a note gives it."""

    path: str  # with forward slashes; in a tree, it starts with the folders above it
    form: Form = "mention"
    lines: tuple[int, ...] = ()  # none, one, or the first and the last

    @property
    def is_link(self) -> bool:
        return self.form in ("link", "wikilink")

    @property
    def has_extension(self) -> bool:
        return bool(_EXTENSION.search(self.path))


def find(passage: Passage) -> Iterator[Words[Cited]]:
    in_tree = list(_in_tree(passage)) if not passage.is_prose and _may_be_tree(passage.text) else []
    yield from in_tree
    if not in_tree:
        yield from _in_links(passage)
        yield from _in_text(passage)


def _in_links(passage: Passage) -> Iterator[Words[Cited]]:
    for start, end, form, target in passage.marks:
        if (
            (form == "link" or form == "wikilink")
            and "://" not in target
            and not target.startswith("#")
        ):
            cited = Cited(target, form, _lines_in(_LINES_OF_LINK.search(target)))
            yield Words(passage, start, end, cited, unquote(target))


def _lines_in(match: re.Match[str] | None) -> tuple[int, ...]:
    return tuple(int(number) for number in match.group("first", "last") if number) if match else ()


def _in_text(passage: Passage) -> Iterator[Words[Cited]]:
    text = passage.text
    covered = [mark for mark in passage.marks if mark.is_link]  # a link's label is no claim
    for mark in passage.marks:
        if mark.form == "code" and _SPACED_PATH.fullmatch(text, mark.start, mark.end):
            covered.append(mark)
            yield Words(passage, mark.start, mark.end, Cited(text[mark.start : mark.end]))
    edges = sorted({0, len(text), *(edge for mark in passage.marks for edge in mark[:2])})
    for start, end in pairwise(edges):
        if not _SIGN_OF_A_PATH.search(text, start, end) or any(
            mark.start <= start < mark.end for mark in covered
        ):
            continue
        is_running_text = passage.is_prose and not passage.code_at(start)
        part = _UNSPACED.sub(" ", text[start:end]) if is_running_text else text[start:end]
        for chunk in _CHUNK.finditer(part):
            place = start + chunk.start(), start + chunk.end()
            match = _SIGN_OF_A_PATH.search(chunk[0]) and _PATH.fullmatch(text, *place)
            if match and (cited := _cited(passage, match)):
                first = match.start("cited") + (cited.form == "import")
                yield Words(passage, first, match.end("cited"), cited)


def _cited(passage: Passage, match: re.Match[str]) -> Cited | None:
    """Return the path in a match of `_PATH`, unless it is more likely to be something else."""
    start = match.start("path")
    cited = Cited(match["path"].replace("\\", "/"), lines=_lines_in(match))
    span = passage.code_at(start)
    before = passage.text[span.start if span else passage.start_of_line(start) : start]
    is_code = bool(span) or not passage.is_prose
    is_alone = span is not None and span[:2] == match.span()
    if "/" in cited.path.strip("/"):
        is_path = cited.has_extension or is_code or cited.path.endswith("/")
    else:
        is_path = cited.has_extension or ((is_alone or not start) and cited.path.endswith("/"))
    if not is_path or not cited.path.strip("./") or "..." in cited.path.rstrip("."):
        return None
    if passage.is_source_code and not _COMMENT.fullmatch(before):
        return None  # a string in sample code
    if passage.is_plain_block and "/" not in cited.path and not _INTERPRETER.search(before):
        return None  # the block may be a sample of output
    if intent.names_no_file_here(cited.path, passage.text, start):
        return None
    if "*" in match["rest"]:
        return cited._replace(form="glob")
    if cited.path.startswith("@") and cited.has_extension:
        return cited._replace(path=cited.path[1:], form="import")
    if is_code and _is_run(cited.path, before, is_alone=is_alone):
        return cited._replace(form="script")
    return cited


def _is_run(path: str, before: str, *, is_alone: bool) -> bool:
    """Return whether a path in a command is the program, and not one of its arguments."""
    if _INTERPRETER.search(before):
        return True
    is_program = path.startswith("./") or (not is_alone and "/" in path)
    return is_program and bool(_AT_COMMAND_START.search(before) and _SCRIPT.search(path))


def _may_be_tree(text: str) -> bool:
    return bool(_FOLDER_LINE.search(text) or _BRANCH.search(text))


def _in_tree(passage: Passage) -> Iterator[Words[Cited]]:
    """Yield the items of a directory tree, or nothing if the block is none."""
    lines = [(at, _TREE_LINE.match(line)) for at, line in passage.code_lines() if line.strip()]
    items = [(offset, match) for offset, match in lines if match]
    has_branches = any(_BRANCH.search(match["indent"]) for _, match in items)
    is_indented = any(match["indent"] for _, match in items) and len(items) == len(lines)
    if not (has_branches or (is_indented and items[0][1]["name"].endswith("/"))):
        return
    above: list[tuple[int, str]] = []  # the column and the name of each open folder
    next_columns = [*(match.end("indent") for _, match in items[1:]), 0]
    for (offset, match), next_column in zip(items, next_columns, strict=True):
        column, name = match.end("indent"), match["name"]
        is_folder = name.endswith("/") or next_column > column
        above = [*(folder for folder in above if folder[0] < column), (column, name)]
        path = join(*(name.strip("/") for _, name in above)) + "/" * is_folder
        cited = Cited(path, "tree")
        if _TREE_NAME.fullmatch(path) and (cited.has_extension or is_folder):
            yield Words(passage, offset + column, offset + match.end("name"), cited)
