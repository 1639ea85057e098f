"""Each agent's rule files: where they lie, when they are loaded, and for which paths."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import bracex

from learnsite.model.catalog import When
from learnsite.source.note import Note
from learnsite.source.paths import join
from learnsite.source.tree import Tree
from learnsite.text import frontmatter
from learnsite.text.frontmatter import FrontMatter

_SEPARATOR = re.compile(r",(?![^{]*\})|(?:^|\s)-\s")  # not inside braces, as in `*.{ts,tsx}`
_EVERYTHING = ("**", "**/*")
_MAX_EXPANSIONS = 100  # of one glob's braces


def _claude(fields: FrontMatter) -> When:
    return "by-path" if fields.items("paths") and not fields.invalid_line else "always"


def _cursor(fields: FrontMatter) -> When:
    return "always" if fields.text("alwaysapply").lower() == "true" else "by-path"


def _copilot(fields: FrontMatter) -> When:
    return "by-path"


def _kiro(fields: FrontMatter) -> When:
    modes: dict[str, When] = {"": "always", "always": "always", "filematch": "by-path"}
    return modes.get(fields.text("inclusion").lower(), "on-demand")


def _cline(fields: FrontMatter) -> When:
    return "by-path" if fields.items("paths") else "always"


def _windsurf(fields: FrontMatter) -> When:
    modes: dict[str, When] = {"always_on": "always", "glob": "by-path"}
    return modes.get(fields.text("trigger").lower(), "on-demand")


class Tool(NamedTuple):
    name: str
    folders: tuple[str, ...]
    suffix: str  # of the files that it reads there
    globs_key: str
    when: Callable[[FrontMatter], When]  # by path, but with no glob, is on demand
    matches_at_any_depth: bool = False  # as gitignore does, for a glob with no slash
    single_file: str = ""  # its older form, which is always on


TOOLS = (
    Tool("claude", (".claude/rules",), ".md", "paths", _claude),
    Tool("cursor", (".cursor/rules",), ".mdc", "globs", _cursor, True, ".cursorrules"),
    Tool("copilot", (".github/instructions",), ".instructions.md", "applyto", _copilot),
    Tool("kiro", (".kiro/steering",), ".md", "filematchpattern", _kiro, True),
    Tool("cline", (".clinerules", ".cline/rules"), ".md", "paths", _cline, False, ".clinerules"),
    Tool(
        "windsurf",
        (".windsurf/rules", ".devin/rules"),
        ".md",
        "globs",
        _windsurf,
        True,
        ".windsurfrules",
    ),
)


class Rule(NamedTuple):
    path: str
    tool: Tool
    package: str  # the folder that its globs start from


class Scope(NamedTuple):
    when: When
    globs: tuple[str, ...] = ()  # from the root, in the form that `Entry.paths` takes


def find(tree: Tree, *, in_packages: bool) -> Iterator[Rule]:
    """Yield the rules of the root and, if asked, those of every package."""
    for tool in TOOLS:
        for place in tool.folders:
            folders = tree.anywhere(place) if in_packages else [tree.folder("", place)]
            for folder in filter(None, folders):
                package = folder[: -len(place)].rstrip("/")
                paths = (path for path in tree.walk(folder) if path.lower().endswith(tool.suffix))
                yield from (Rule(path, tool, package) for path in paths)
        path = tree.find("", tool.single_file) if tool.single_file else None
        if path and not tree.folder("", path):
            yield Rule(path, tool, "")


def scope_of(rule: Rule, note: Note) -> Scope:
    """Return when a rule is loaded. In a package, `always` means for all of that package."""
    fields, _, _ = frontmatter.split(note.text)  # an agent reads the keys that the site hides too
    when = "always" if rule.path.lower() == rule.tool.single_file else rule.tool.when(fields)
    globs = tuple(dict.fromkeys(_globs(rule.tool, fields))) if when == "by-path" else ()
    if when == "always" or any(glob in _EVERYTHING for glob in globs):
        return Scope("by-path", (f"{rule.package}/**",)) if rule.package else Scope("always")
    if not globs:
        return Scope("on-demand")
    if rule.tool.globs_key not in note.fields.fields:
        return Scope("by-path")
    return Scope("by-path", tuple(join(rule.package, glob) for glob in globs))


def _globs(tool: Tool, fields: FrontMatter) -> Iterator[str]:
    for typed in _typed_globs(fields, tool.globs_key):
        if tool.matches_at_any_depth and "/" not in typed.rstrip("/") and typed != "**":
            typed = f"**/{typed}"
        glob = typed.removeprefix("./").lstrip("/").replace("[!", "[^")
        if glob.endswith("/"):
            glob += "**"
        expanded = [glob]
        with suppress(bracex.ExpansionLimitException, RecursionError):
            expanded = bracex.expand(glob, keep_escapes=True, limit=_MAX_EXPANSIONS)
        yield from expanded


def _typed_globs(fields: FrontMatter, key: str) -> Iterator[str]:
    """Yield the globs of a list or of a text with commas. Unquoted, `*.rs` is not even YAML."""
    text = fields.text(key)
    listed = fields.fields[key].items if text else ()
    if listed is None:
        listed = (text[1:-1] if text.startswith("[") and text.endswith("]") else text,)
    for item in listed:
        globs = (part.strip(" \"'") for part in _SEPARATOR.split(item))
        yield from (glob for glob in globs if glob and not glob.startswith("!"))
