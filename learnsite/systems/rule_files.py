"""Finding each agent host's rule files, and working out when and for which paths they load."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import bracex

from learnsite.model.hosts import CLAUDE, HOSTS, Rules, When
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.text import frontmatter
from learnsite.text.frontmatter import FrontMatter
from learnsite.text.paths import join

PATHS_KEY = "paths"

_SEPARATOR = re.compile(r",(?![^{]*\})|(?:^|\s)-\s")  # not inside braces, as in `*.{ts,tsx}`
_UNQUOTED_VALUE = re.compile(r"""^([\w-]+:)[ \t]+([^\s"'|>].*)""", re.MULTILINE)
# A glob that matches everything below a folder already, or that ends in a file's extension.
_NEEDS_NO_FOLDER_GLOB = re.compile(r"(\*\*(/\*)?|[^/]\.([A-Za-z]\w*|\*))$")
_MATCH_ALL_GLOBS = ("**", "**/*")
_MAX_EXPANSIONS = 100  # limit on the brace expansion of one glob


class Rule(NamedTuple):
    """A rule file, with its host and that host's rule format."""

    path: str
    host: str  # the agent host's name
    form: Rules
    package: str  # the folder that the rule's globs are relative to


class Scope(NamedTuple):
    """When a rule is loaded, and for which paths."""

    when: When
    globs: tuple[str, ...] = ()  # relative to the root, in the form that `Entry.paths` takes


def find(tree: Tree, *, in_packages: bool) -> Iterator[Rule]:
    """Yield the rule files at the root and, with `in_packages`, those in every package."""
    for host in HOSTS:
        if host.rules:
            for path, package in _files(tree, host.rules, in_packages):
                yield Rule(path, host.name, host.rules, package)


def _files(tree: Tree, form: Rules, in_packages: bool) -> Iterator[tuple[str, str]]:
    """Yield the path and the package of each rule file of one host."""
    suffixes = (form.suffix, *form.other_suffixes)
    for place in form.folders:
        folders = tree.anywhere(place) if in_packages else [tree.folder("", place)]
        for folder in filter(None, folders):
            package = folder[: -len(place)].rstrip("/")
            not_rules = tuple(f"{folder}/{name}/".lower() for name in form.not_rules)
            for path in tree.walk(folder):
                if path.lower().endswith(suffixes) and not path.lower().startswith(not_rules):
                    yield path, package
    single = tree.find("", form.single_file) if form.single_file else None
    if single and not tree.folder("", single):
        yield single, ""


def scope_of(rule: Rule, note: Note) -> Scope:
    """Return a rule's scope. Inside a package, `always` means every path in that package."""
    fields, _, _ = frontmatter.split(note.text)  # an agent reads the keys that the site hides too
    if rule.form.needs_yaml and fields.invalid_line and not _is_yaml_once_quoted(note.text):
        fields = FrontMatter()
    when = "always" if rule.path.lower() == rule.form.single_file else _when(rule.form, fields)
    globs = _globs(rule.form, _raw_globs(fields, rule.form.globs_key)) if when == "by-path" else ()
    if when == "always" or any(glob in _MATCH_ALL_GLOBS for glob in globs):
        return Scope("by-path", (f"{rule.package}/**",)) if rule.package else Scope("always")
    if not globs:
        return Scope("on-demand")
    if rule.form.globs_key not in note.fields.fields:
        return Scope("by-path")
    return Scope("by-path", tuple(join(rule.package, glob) for glob in globs))


def _when(form: Rules, fields: FrontMatter) -> When:
    """Return the mode that a rule's front matter asks for."""
    mode = fields.text(form.mode_key).lower()
    if mode in form.always_if:
        return "always"
    if form.by_path_if is not None and mode not in form.by_path_if:
        return "on-demand"
    return "by-path" if fields.items(form.globs_key) else form.without_globs


def _is_yaml_once_quoted(text: str) -> bool:
    """Return whether front matter is valid at Claude Code's second try, with its values quoted."""
    quoted = _UNQUOTED_VALUE.sub(lambda line: f"{line[1]} {json.dumps(line[2])}", text)
    return not frontmatter.split(quoted)[0].invalid_line


def paths_of(fields: FrontMatter) -> tuple[str, ...]:
    """Return the scope that `paths` gives any note. A mapping, such as of routes, is none."""
    is_listed = PATHS_KEY in fields.fields and fields.fields[PATHS_KEY].leaves is None
    return scope_globs(_raw_globs(fields, PATHS_KEY)) if is_listed else ()


def scope_globs(typed_globs: Iterable[str]) -> tuple[str, ...]:
    """Return the globs of a note that is no rule. They are read as Claude Code reads a rule's."""
    assert CLAUDE.rules
    return _globs(CLAUDE.rules, typed_globs)


def _globs(form: Rules, typed_globs: Iterable[str]) -> tuple[str, ...]:
    """Return a rule's globs, normalised and with their braces expanded."""
    return tuple(dict.fromkeys(_expanded(form, typed_globs)))


def _expanded(form: Rules, typed_globs: Iterable[str]) -> Iterator[str]:
    for typed in typed_globs:
        if _matches_at_any_depth(form, typed):
            typed = f"**/{typed.removeprefix('./')}"
        glob = typed.removeprefix("./").lstrip("/").replace("[!", "[^")
        if glob.endswith("/"):
            glob += "**"
        expanded = [glob]
        with suppress(bracex.ExpansionLimitException, RecursionError):
            expanded = bracex.expand(glob, keep_escapes=True, limit=_MAX_EXPANSIONS)
        for glob in expanded:
            yield glob
            if form.covers_folders and not _NEEDS_NO_FOLDER_GLOB.search(glob):
                yield f"{glob}/**"


def _matches_at_any_depth(form: Rules, glob: str) -> bool:
    if form.anywhere == "none" or glob == "**" or glob.startswith(("**/", "/")):
        return False
    return form.anywhere == "relative" or "/" not in glob.rstrip("/")


def _raw_globs(fields: FrontMatter, key: str) -> Iterator[str]:
    """Yield the globs in a list or a comma-separated string, skipping negated globs.

    The value may not have parsed as a list, because an unquoted `*.rs` is invalid YAML.
    """
    text = fields.text(key)
    listed = fields.fields[key].items if text else ()
    if listed is None:
        listed = (text[1:-1] if text.startswith("[") and text.endswith("]") else text,)
    for item in listed:
        globs = (part.strip(" \"'") for part in _SEPARATOR.split(item))
        yield from (glob for glob in globs if glob and not glob.startswith("!"))
