"""Finding each agent host's rule files, and working out when and for which paths they load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import bracex

from learnsite.model.hosts import HOSTS, Rules, When
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.text import frontmatter
from learnsite.text.frontmatter import FrontMatter
from learnsite.text.paths import join

_SEPARATOR = re.compile(r",(?![^{]*\})|(?:^|\s)-\s")  # not inside braces, as in `*.{ts,tsx}`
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
    for place in form.folders:
        folders = tree.anywhere(place) if in_packages else [tree.folder("", place)]
        for folder in filter(None, folders):
            package = folder[: -len(place)].rstrip("/")
            paths = (path for path in tree.walk(folder) if path.lower().endswith(form.suffix))
            yield from ((path, package) for path in paths)
    path = tree.find("", form.single_file) if form.single_file else None
    if path and not tree.folder("", path):
        yield path, ""


def scope_of(rule: Rule, note: Note) -> Scope:
    """Return a rule's scope. Inside a package, `always` means every path in that package."""
    fields, _, _ = frontmatter.split(note.text)  # an agent reads the keys that the site hides too
    when = "always" if rule.path.lower() == rule.form.single_file else _when(rule.form, fields)
    globs = tuple(dict.fromkeys(_globs(rule.form, fields))) if when == "by-path" else ()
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
    is_readable = not (form.needs_yaml and fields.invalid_line)
    has_globs = is_readable and bool(fields.items(form.globs_key))
    return "by-path" if has_globs else form.without_globs


def _globs(form: Rules, fields: FrontMatter) -> Iterator[str]:
    """Yield a rule's globs, normalised and with their braces expanded."""
    for typed in _raw_globs(fields, form.globs_key):
        if form.matches_at_any_depth and "/" not in typed.rstrip("/") and typed != "**":
            typed = f"**/{typed}"
        glob = typed.removeprefix("./").lstrip("/").replace("[!", "[^")
        if glob.endswith("/"):
            glob += "**"
        expanded = [glob]
        with suppress(bracex.ExpansionLimitException, RecursionError):
            expanded = bracex.expand(glob, keep_escapes=True, limit=_MAX_EXPANSIONS)
        yield from expanded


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
