"""The plugin's options, checked in one place for MkDocs and the command line."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import Any

from pathspec import GitIgnoreSpec

from learnsite.cache import cached
from learnsite.errors import UsageError
from learnsite.model.kinds import CURRENT_SECTIONS, HISTORY_SECTIONS, KINDS
from learnsite.model.problem import Problem

BLOCKS = (
    "knowledge-map",
    "knowledge-base",
    "accumulated-learnings",
    "canon-learnings",
    "rota-knowledge",
    "rota-decisions",
)
SECTIONS = (*CURRENT_SECTIONS, *HISTORY_SECTIONS, "review", "health")
FOLDER_KINDS = tuple(kind.name for kind in KINDS.values() if kind.for_folders)
_SECTION_GROUPS = {"current": CURRENT_SECTIONS, "history": HISTORY_SECTIONS}


class OptionError(UsageError):
    def __init__(self, option: str, reason: str) -> None:
        super().__init__(f"learnsite option '{option}': {reason}")
        self.option, self.reason = option, reason


@dataclass(frozen=True)
class Folder:
    path: str
    kind: str = "wiki"
    prefix: str = ""


@dataclass(frozen=True)
class Silence:
    code: str
    path: GitIgnoreSpec | None

    def covers(self, problem: Problem) -> bool:
        return self.code in ("", problem.code) and (
            self.path is None or self.path.match_file(problem.path)
        )


@dataclass(frozen=True)
class Options:
    root: Path
    sync: str = "write"
    blocks: tuple[str, ...] = BLOCKS
    sections: tuple[str, ...] = SECTIONS
    exclude: tuple[str, ...] = ()
    include_ignored: bool = False
    ignore: tuple[Silence, ...] = ()
    allow_secrets: tuple[re.Pattern[str], ...] = ()
    folders: tuple[Folder, ...] = ()
    commits: str = "subjects"
    typed: str = ""  # all of it as it was given, for caches to compare

    def excludes(self, path: str) -> bool:
        """Return whether the `exclude` option keeps a path off the site."""
        return bool(self.exclude) and _matches(self.exclude, path)

    def ignores(self, problem: Problem) -> bool:
        """Return whether the `ignore` option silences a problem."""
        return any(rule.covers(problem) for rule in self.ignore)

    def without_ignored(self, problems: Collection[Problem]) -> list[Problem]:
        """Return each problem once, in the order of the files, less those that are silenced."""
        kept = (problem for problem in set(problems) if not self.ignores(problem))
        return sorted(kept, key=attrgetter("path", "line", "code", "message"))


@cached
def _matches(patterns: tuple[str, ...], path: str) -> bool:
    return _compiled(patterns).match_file(path)


@cached
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


def parse_options(given: Mapping[str, Any], base: Path) -> Options:
    """Options from their YAML form; `base` is the folder of mkdocs.yml."""
    names = [option.name for option in fields(Options) if option.name != "typed"]
    for name in given:
        _choice(str(name), name, names, "option")
    values = {name: value for name, value in given.items() if value is not None}
    root = (base / _text("root", values.get("root", "."))).resolve()
    if not root.is_dir():
        raise OptionError("root", f"'{values.get('root', base)}' is not a folder.")
    include_ignored = values.get("include_ignored", False)
    if not isinstance(include_ignored, bool):
        raise OptionError(
            "include_ignored", f"'{include_ignored}' is not valid. Valid values: true, false."
        )
    sections = [
        _choice("sections", name, [*_SECTION_GROUPS, *SECTIONS])
        for name in _list(values, "sections", SECTIONS)
    ]
    return Options(
        root=root,
        sync=_choice("sync", values.get("sync", "write"), ("write", "check", "never")),
        blocks=tuple(_choice("blocks", name, BLOCKS) for name in _list(values, "blocks", BLOCKS)),
        sections=tuple(
            section for name in sections for section in _SECTION_GROUPS.get(name, [name])
        ),
        exclude=tuple(_pattern("exclude", pattern) for pattern in _list(values, "exclude")),
        include_ignored=include_ignored,
        ignore=tuple(map(_silence, _list(values, "ignore"))),
        allow_secrets=tuple(map(_expression, _list(values, "allow_secrets"))),
        folders=tuple(_folder(item, root) for item in _list(values, "folders")),
        commits=_choice("commits", values.get("commits", "subjects"), ("dates", "subjects")),
        typed=repr(values),
    )


def _list(values: Mapping[str, Any], option: str, default: Collection[str] = ()) -> list[Any]:
    value = values.get(option, list(default))
    if isinstance(value, str):  # one item, or a block of lines as MkDocs' `exclude_docs` takes
        return [line.strip() for line in value.splitlines() if line.strip()]
    return value if isinstance(value, list) else [value]


def _text(option: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise OptionError(option, f"expected text, not {value!r}.")
    return str(value)


def _choice(option: str, value: object, valid: Collection[str], noun: str = "value") -> str:
    if isinstance(value, str) and value in valid:
        return value
    close = get_close_matches(str(value).lower(), valid, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    raise OptionError(option, f"unknown {noun} '{value}'.{hint} Valid {noun}s: {', '.join(valid)}.")


def _mapping(option: str, item: object, keys: tuple[str, ...]) -> dict[str, str]:
    """A mapping with these keys; plain text is short for the first."""
    given = item if isinstance(item, dict) else {keys[0]: item}
    return {_choice(option, key, keys, "key"): _text(option, value) for key, value in given.items()}


def _pattern(option: str, value: object) -> str:
    try:
        GitIgnoreSpec.from_lines([_text(option, value)])
    except ValueError:
        raise OptionError(option, f"'{value}' is not a gitignore pattern.") from None
    return str(value)


def _expression(value: object) -> re.Pattern[str]:
    try:
        return re.compile(_text("allow_secrets", value))
    except re.error as error:
        raise OptionError(
            "allow_secrets", f"'{value}' is not a regular expression: {error}."
        ) from None


def _silence(item: object) -> Silence:
    rule = _mapping("ignore", item, ("code", "path"))
    if not any(rule.values()):
        raise OptionError("ignore", "each rule needs a code, a path or both.")
    path = GitIgnoreSpec.from_lines([_pattern("ignore", rule["path"])]) if "path" in rule else None
    return Silence(rule.get("code", ""), path)


def _folder(item: object, root: Path) -> Folder:
    folder = _mapping("folders", item, ("path", "kind", "prefix"))
    if "path" not in folder:
        raise OptionError("folders", "each folder needs a path. Valid keys: path, kind, prefix.")
    path = PurePosixPath(folder["path"].replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not (root / path).resolve().is_relative_to(root):
        raise OptionError(
            "folders", f"'{folder['path']}' is not a relative path inside the repository."
        )
    kind = _choice("folders", folder.get("kind", "wiki"), FOLDER_KINDS, "kind")
    return Folder("/".join(path.parts), kind, folder.get("prefix", "").strip("/"))
