"""The plugin's options, checked in one place for MkDocs and the command line.

No schema library does this. Most of the work is to accept short forms and to name the nearest
valid value, which they leave to their caller, and every command would pay for importing one.
"""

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
_SYNC_MODES = ("write", "check", "never")
_COMMIT_DETAILS = ("dates", "subjects")


class OptionError(UsageError):
    """An option is unknown, or has a wrong value."""

    def __init__(self, option: str, reason: str) -> None:
        super().__init__(f"learnsite option '{option}': {reason}")
        self.option = option
        self.reason = reason


@dataclass(frozen=True)
class Folder:
    """One item of the `folders` option."""

    path: str
    kind: str = "wiki"
    prefix: str = ""


@dataclass(frozen=True)
class Silence:
    """One rule of the `ignore` option. A part that is left out matches every problem."""

    code: str
    path: GitIgnoreSpec | None

    def covers(self, problem: Problem) -> bool:
        """Return whether the problem has this rule's code and lies at its path."""
        if self.code and self.code != problem.code:
            return False
        return self.path is None or self.path.match_file(problem.path)


@dataclass(frozen=True)
class Options:
    """The checked options, with their defaults."""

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
    """Return the options from their YAML form. `base` is the folder of mkdocs.yml."""
    names = [option.name for option in fields(Options) if option.name != "typed"]
    for name in given:
        _choice(str(name), name, names, noun="option")
    values = {name: value for name, value in given.items() if value is not None}
    root = _root(values, base)
    return Options(
        root=root,
        include_ignored=_boolean("include_ignored", values.get("include_ignored", False)),
        sections=_sections(_list(values, "sections", SECTIONS)),
        sync=_choice("sync", values.get("sync", Options.sync), _SYNC_MODES),
        blocks=tuple(_choice("blocks", name, BLOCKS) for name in _list(values, "blocks", BLOCKS)),
        exclude=tuple(_pattern("exclude", pattern) for pattern in _list(values, "exclude")),
        ignore=tuple(_silence(rule) for rule in _list(values, "ignore")),
        allow_secrets=tuple(_expression(item) for item in _list(values, "allow_secrets")),
        folders=tuple(_folder(item, root) for item in _list(values, "folders")),
        commits=_choice("commits", values.get("commits", Options.commits), _COMMIT_DETAILS),
        typed=repr(values),
    )


def _root(values: Mapping[str, Any], base: Path) -> Path:
    root = (base / _text("root", values.get("root", "."))).resolve()
    if not root.is_dir():
        raise OptionError("root", f"'{values.get('root', base)}' is not a folder.")
    return root


def _sections(items: list[Any]) -> tuple[str, ...]:
    """Return the named sections, with each group replaced by its members."""
    sections: list[str] = []
    for item in items:
        name = _choice("sections", item, [*_SECTION_GROUPS, *SECTIONS])
        sections += _SECTION_GROUPS.get(name, [name])
    return tuple(sections)


def _silence(item: object) -> Silence:
    rule = _mapping("ignore", item, keys=("code", "path"))
    if not any(rule.values()):
        raise OptionError("ignore", "each rule needs a code, a path or both.")
    path = None
    if "path" in rule:
        path = GitIgnoreSpec.from_lines([_pattern("ignore", rule["path"])])
    return Silence(code=rule.get("code", ""), path=path)


def _expression(value: object) -> re.Pattern[str]:
    try:
        return re.compile(_text("allow_secrets", value))
    except re.error as error:
        reason = f"'{value}' is not a regular expression: {error}."
        raise OptionError("allow_secrets", reason) from None


def _folder(item: object, root: Path) -> Folder:
    folder = _mapping("folders", item, keys=("path", "kind", "prefix"))
    if "path" not in folder:
        raise OptionError("folders", "each folder needs a path. Valid keys: path, kind, prefix.")
    path = PurePosixPath(folder["path"].replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not (root / path).resolve().is_relative_to(root):
        reason = f"'{folder['path']}' is not a relative path inside the repository."
        raise OptionError("folders", reason)
    return Folder(
        path="/".join(path.parts),
        kind=_choice("folders", folder.get("kind", Folder.kind), FOLDER_KINDS, noun="kind"),
        prefix=folder.get("prefix", "").strip("/"),
    )


def _list(values: Mapping[str, Any], option: str, default: Collection[str] = ()) -> list[Any]:
    """Return an option's items. A single value is short for a list of one."""
    value = values.get(option, list(default))
    if isinstance(value, str):  # one item, or a block of lines as MkDocs' `exclude_docs` takes
        return [line.strip() for line in value.splitlines() if line.strip()]
    return value if isinstance(value, list) else [value]


def _mapping(option: str, item: object, keys: tuple[str, ...]) -> dict[str, str]:
    """Return a mapping that has no other keys than these. Plain text is short for the first."""
    given = item if isinstance(item, dict) else {keys[0]: item}
    return {
        _choice(option, key, keys, noun="key"): _text(option, value) for key, value in given.items()
    }


def _boolean(option: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise OptionError(option, f"'{value}' is not valid. Valid values: true, false.")
    return value


def _text(option: str, value: object) -> str:
    """Return a value as text. YAML reads a name such as `2024` as a number."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise OptionError(option, f"expected text, not {value!r}.")
    return str(value)


def _choice(option: str, value: object, valid: Collection[str], noun: str = "value") -> str:
    """Return the value if it is valid. The error names the valid ones, and the nearest."""
    if isinstance(value, str) and value in valid:
        return value
    close = get_close_matches(str(value).lower(), valid, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    raise OptionError(option, f"unknown {noun} '{value}'.{hint} Valid {noun}s: {', '.join(valid)}.")


def _pattern(option: str, value: object) -> str:
    pattern = _text(option, value)
    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError:
        raise OptionError(option, f"'{value}' is not a gitignore pattern.") from None
    return pattern
