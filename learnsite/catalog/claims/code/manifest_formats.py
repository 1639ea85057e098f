"""Reading a manifest: which scripts or targets it defines, and which versions it asks for.

Nothing is run. A new format is one function, and one row in `_FORMATS`.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import yaml
from packaging.requirements import InvalidRequirement, Requirement

from learnsite.cache import cached
from learnsite.text.paths import name_of

Runner = Literal["npm", "make", "just", "task"]

LANGUAGES = ("python", "node", "go", "rust", "ruby", "bun")

_NPM_SECTIONS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_CARGO_SECTIONS = ("build-dependencies", "dev-dependencies", "dependencies")
_MAKE_RULE = re.compile(r"^(?![\t#.])([^:=\n#]++)::?(?![:=])", re.MULTILINE)
_MAKE_INCLUDE = re.compile(r"^[-s]?include |\$\(eval |^\.DEFAULT *:", re.MULTILINE)
_JUST_RECIPE = re.compile(r"^(?:alias +|@)?([\w-]+)(?: *:=| [^\n]*?:(?!=)|:(?!=))", re.MULTILINE)
_JUST_INCLUDE = re.compile(r"^(import|mod)\b|^set fallback", re.MULTILINE)
_GO_VERSION = re.compile(r"^go +(\S+)", re.MULTILINE)
_GO_MODULE = re.compile(r"^(?:require|\s) *(\S+/\S+) +v(\S+)\s*$", re.MULTILINE)
_TOOL_VERSION = re.compile(r"^(\w+) +(\S+)", re.MULTILINE)
_TOOL_NAMES = {"nodejs": "node", "golang": "go"}


class Manifest(NamedTuple):
    """What one manifest says."""

    runner: Runner | None = None  # the program that runs its targets
    targets: frozenset[str] = frozenset()  # `*` in one stands for any text
    is_open: bool = False  # it may have further targets, which it includes or computes
    versions: Mapping[str, str] = {}  # for each dependency and language, a range in npm's syntax
    is_damaged: bool = False  # it cannot be parsed


def is_manifest(path: str) -> bool:
    return _reader_of(name_of(path)) is not None


def parse(name: str, text: str) -> Manifest:
    """Return what a manifest with this file name says. A damaged one may say anything."""
    reader = _reader_of(name)
    assert reader
    try:
        return reader(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    except (ValueError, RecursionError, yaml.YAMLError):
        runners: dict[_Reader, Runner] = {_package_json: "npm", _taskfile: "task"}
        return Manifest(runners.get(reader), is_open=True, is_damaged=True)


def _table(data: Any, *keys: str) -> dict[str, Any]:
    """Return the table that the keys lead to, or an empty one if something else is there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return {str(key): value for key, value in data.items()} if isinstance(data, dict) else {}


def _ranges(table: Mapping[str, Any]) -> dict[str, str]:
    """Return the ranges in a table of dependencies, whose values may be tables themselves."""
    return {
        name: str(value.get("version", "") if isinstance(value, dict) else value)
        for name, value in table.items()
    }


def _package_json(text: str) -> Manifest:
    data = _table(json.loads(text))
    manager, _, version = str(data.get("packageManager", "")).partition("@")
    versions = _ranges(_table(data, "engines")) | ({manager: version} if version else {})
    for section in _NPM_SECTIONS:
        versions |= _ranges(_table(data, section))
    return Manifest("npm", frozenset(_table(data, "scripts")), versions=versions)


def _pyproject(text: str) -> Manifest:
    data = tomllib.loads(text)
    project, poetry = _table(data, "project"), _table(data, "tool", "poetry")
    lists = (
        *_table(data, "dependency-groups").values(),
        *_table(project, "optional-dependencies").values(),
        _table(data, "tool", "uv").get("dev-dependencies"),
        project.get("dependencies"),
    )
    versions = dict(_pep_508(line for some in lists if isinstance(some, list) for line in some))
    for group in (*_table(poetry, "group").values(), poetry):
        versions |= _ranges(_table(group, "dependencies"))
    if "requires-python" in project:
        versions["python"] = str(project["requires-python"])
    return Manifest(versions=versions)


def _requirements(text: str) -> Manifest:
    lines = (re.split(r"\s[#\\]", line)[0] for line in text.split("\n"))
    return Manifest(versions=dict(_pep_508(lines)))


def _pep_508(lines: Iterable[object]) -> Iterator[tuple[str, str]]:
    return filter(None, (_requirement(line.strip()) for line in lines if isinstance(line, str)))


@cached  # the versions of one manifest share most of their lines
def _requirement(line: str) -> tuple[str, str] | None:
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        return None
    return requirement.name, str(requirement.specifier)


def _cargo(text: str) -> Manifest:
    data = tomllib.loads(text)
    versions: dict[str, str] = {}
    for table in (_table(data, "workspace"), data):
        for section in _CARGO_SECTIONS:
            ranges = _ranges(_table(table, section)).items()
            versions |= {name: re.sub(r"^(?=\d)", "^", typed) for name, typed in ranges}
        if isinstance(rust := _table(table, "package").get("rust-version"), str):
            versions["rust"] = f">={rust}"
    return Manifest(versions=versions)


def _go_mod(text: str) -> Manifest:
    versions = dict(_GO_MODULE.findall(text))
    if go := _GO_VERSION.search(text):
        versions["go"] = f">={go[1]}"
    return Manifest(versions=versions)


def _pinned(language: str, text: str) -> Manifest:
    return Manifest(versions={language: " || ".join(text.split())})


def _tool_versions(text: str) -> Manifest:
    pins = _TOOL_VERSION.findall(text)
    return Manifest(versions={_TOOL_NAMES.get(name, name): version for name, version in pins})


def _makefile(text: str) -> Manifest:
    names = " ".join(_MAKE_RULE.findall(text.replace("\\\n", " "))).replace("%", "*").split()
    is_open = bool(_MAKE_INCLUDE.search(text)) or any("$" in name for name in names)
    return Manifest("make", frozenset(names) - {"*"}, is_open or "*" in names)


def _justfile(text: str) -> Manifest:
    return Manifest("just", frozenset(_JUST_RECIPE.findall(text)), bool(_JUST_INCLUDE.search(text)))


def _taskfile(text: str) -> Manifest:
    data = yaml.load(text, yaml.BaseLoader)  # every value stays text
    tasks = _table(data, "tasks")
    lists = (_table(task).get("aliases") for task in tasks.values())
    aliases = (
        one for some in lists if isinstance(some, list) for one in some if isinstance(one, str)
    )
    return Manifest("task", frozenset((*tasks, *aliases)), bool(_table(data, "includes")))


_Reader = Callable[[str], Manifest]
_FORMATS: dict[str, _Reader] = {
    r"package\.json": _package_json,
    r"pyproject\.toml": _pyproject,
    r"(?!.*lock)[\w-]*requirements[\w.-]*\.txt": _requirements,
    r"cargo\.toml": _cargo,
    r"go\.mod": _go_mod,
    r"\.nvmrc|\.node-version": partial(_pinned, "node"),
    r"\.python-version": partial(_pinned, "python"),
    r"\.ruby-version": partial(_pinned, "ruby"),
    r"\.tool-versions": _tool_versions,
    r"(gnu)?makefile(\.\w+)?|.+\.mk": _makefile,
    r"\.?justfile|.+\.just": _justfile,
    r"taskfile(\.dist)?\.ya?ml": _taskfile,
}
ANY_NAME = re.compile("|".join(_FORMATS), re.IGNORECASE)


def _reader_of(name: str) -> _Reader | None:
    if not ANY_NAME.fullmatch(name):
        return None
    return next(read for names, read in _FORMATS.items() if re.fullmatch(names, name, re.I))
