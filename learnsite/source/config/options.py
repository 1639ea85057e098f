"""The plugin's options and their parser, shared by MkDocs and the command line."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import Any

from pathspec import GitIgnoreSpec

from learnsite.cache import cached
from learnsite.model.problem import Problem
from learnsite.source.config.option_schema import (
    AUTO,
    BLOCKS,
    COMMITS,
    LAYOUTS,
    SECTION_GROUPS,
    SECTIONS,
    OptionError,
    validate_options,
)
from learnsite.source.config.repository_root import hub_folders, path_inside
from learnsite.source.git.command import Git
from learnsite.source.git.commits import ResolvedCommit
from learnsite.text.strings import key_form


@dataclass(frozen=True)
class Folder:
    """One item of the `folders` option."""

    path: str
    kind: str = "wiki"
    prefix: str = ""


@dataclass(frozen=True)
class Listed:
    """One item of the `repositories` option, or a repository that was found in its place."""

    path: str
    name: str = ""
    is_built: bool = False  # the path is that of a built site
    is_found: bool = False  # nobody has named it

    def folder(self, root: Path) -> Path:
        """Return its real folder. `root` is the hub's."""
        # These two raise nothing for an unknown `~user`, or a link that leads to itself.
        return Path(os.path.realpath(root / os.path.expanduser(self.path)))  # noqa: PTH111


@dataclass(frozen=True)
class IgnoreRule:
    """One rule of the `ignore` option. A part that is left out matches every problem."""

    code: str
    path: GitIgnoreSpec | None
    target: str = ""

    def covers(self, problem: Problem) -> bool:
        """Return whether the problem matches this rule's code, target and path pattern."""
        if self.code not in ("", problem.code) or self.target not in ("", problem.target):
            return False
        return self.path is None or self.path.match_file(problem.path)


@dataclass(frozen=True)
class Options:
    """The validated options, with their defaults."""

    root: Path
    sync: str = "write"
    blocks: tuple[str, ...] = BLOCKS
    sections: tuple[str, ...] = SECTIONS
    exclude: tuple[str, ...] = ()
    include_ignored: bool = False
    ignore: tuple[IgnoreRule, ...] = ()
    allow_secrets: tuple[re.Pattern[str], ...] = ()
    folders: tuple[Folder, ...] = ()
    layouts: tuple[str, ...] = ()
    hide_properties: frozenset[str] = frozenset()  # each in its `key_form`
    commits: str = "subjects"
    meaning_model: str = "Xenova/all-MiniLM-L6-v2"  # a model on the Hugging Face hub, or a folder
    repositories: tuple[Listed, ...] = ()
    member_folders: tuple[str, ...] = ()  # of the `repositories` below the root, each with a slash
    lists_itself: bool = False  # one of the `repositories` is the root
    # Further lists like `exclude`, each with the folder to put before a path. Only a hub sets it.
    also_exclude: tuple[tuple[str, tuple[str, ...]], ...] = ()
    docs_dir: str | None = None  # MkDocs' `docs_dir` from the root; None if it is outside
    unbuilt_docs: tuple[str, ...] = ()  # the patterns of MkDocs' `exclude_docs` and `draft_docs`
    at: ResolvedCommit | None = (
        None  # the commit to read in place of the work tree; only a command sets it
    )
    tracked_only: bool = False  # sync blocks from tracked files only; only a command sets it
    cache_key: str = ""  # all the options as one string, for use in cache keys

    def with_docs_dir(self, folder: Path) -> Options:
        """Return a copy with `docs_dir` set to the folder of the user's own pages."""
        folder = folder.resolve()
        inside = "" if self.root.is_relative_to(folder) else path_inside(folder, self.root)
        if inside == self.docs_dir:
            return self
        return replace(self, docs_dir=inside, cache_key=repr((self.cache_key, inside)))

    def with_repositories(self, listed: Iterable[Listed]) -> Options:
        """Return a copy that has these members, and leaves the files in their folders to them.

        The folders of earlier members stay theirs, since a built site may stand in for one.
        """
        members = tuple(listed)
        if members == self.repositories:
            return self
        inside = [path_inside(one.folder(self.root), self.root) for one in members]
        folders = (f"{folder}/" for folder in inside if folder)
        return replace(
            self,
            repositories=members,
            member_folders=(*self.member_folders, *folders),
            lists_itself=self.lists_itself or "" in inside,
            cache_key=repr((self.cache_key, members)),
        )

    def limited_by(self, outer: Options, folders: Iterable[str]) -> Options:
        """Return a copy that publishes only what both these options and outer ones allow.

        The outer `exclude` is tried on each path with each of the `folders` before it.
        """
        excluded = ((folder, outer.exclude) for folder in folders if outer.exclude)
        return replace(
            self,
            sections=tuple(name for name in self.sections if name in outer.sections),
            commits=min(self.commits, outer.commits, key=COMMITS.index),
            hide_properties=self.hide_properties | outer.hide_properties,
            also_exclude=(*self.also_exclude, *excluded),
            ignore=self.ignore + outer.ignore,
            repositories=(),  # a member's own members are none of the hub's
            cache_key=repr((self.cache_key, outer.cache_key)),
        )

    def as_of(self, commit: ResolvedCommit) -> Options:
        """Return a copy that reads the commit instead of the work tree, and never syncs."""
        return replace(self, at=commit, sync="never", cache_key=repr((self.cache_key, commit.hash)))

    def with_tracked_only(self) -> Options:
        """Return a copy that syncs only from files that git tracks or has staged."""
        return replace(self, tracked_only=True, cache_key=repr((self.cache_key, "tracked")))

    def line_enabling(self, layouts: Collection[str]) -> str:
        """Return the YAML line `layouts: [...]` that adds these layouts to the enabled ones."""
        names = (name for name in LAYOUTS if name in layouts or name in self.layouts)
        return f"layouts: [{', '.join(names)}]"

    def excludes(self, path: str) -> bool:
        """Return whether the `exclude` option keeps a path off the site."""
        if self.is_of_a_member(path) or (self.exclude and _matches(self.exclude, path)):
            return True
        return any(_matches(patterns, folder + path) for folder, patterns in self.also_exclude)

    def is_of_a_member(self, path: str) -> bool:
        """Return whether a path lies in one of the `repositories`, whose own options decide."""
        return path.startswith(self.member_folders)

    def ignores(self, problem: Problem) -> bool:
        """Return whether the `ignore` option silences a problem."""
        return any(rule.covers(problem) for rule in self.ignore)

    def without_ignored(self, problems: Collection[Problem]) -> list[Problem]:
        """Return the problems sorted by path and line, without duplicates and ignored ones."""
        kept = (problem for problem in set(problems) if not self.ignores(problem))
        return sorted(kept, key=attrgetter("path", "line", "code", "message", "target"))


@cached
def _matches(patterns: tuple[str, ...], path: str) -> bool:
    return _compiled(patterns).match_file(path)


@cached
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


def default_options(root: Path) -> Options:
    """Return the options of a repository in which no mkdocs.yml lists the plugin."""
    root = root.resolve()
    options = Options(root, layouts=LAYOUTS, cache_key=repr((root, AUTO)))
    return options.with_repositories(_found_repositories(root))


def parse_options(given: Mapping[str, Any], base: Path) -> Options:
    """Parse the options as given in YAML. `base` is the folder of mkdocs.yml."""
    values = validate_options(given)
    root = (base / str(values.get("root", "."))).resolve()
    if not root.is_dir():
        raise OptionError("root", f"'{values.get('root', base)}' is not a folder.")
    named = values.get("sections", SECTIONS)
    layouts = values.get("layouts", ())
    options = Options(
        root=root,
        sync=values.get("sync", Options.sync),
        blocks=tuple(values.get("blocks", BLOCKS)),
        sections=tuple(section for name in named for section in SECTION_GROUPS.get(name, [name])),
        exclude=tuple(
            _validate_pattern("exclude", pattern) for pattern in values.get("exclude", ())
        ),
        include_ignored=values.get("include_ignored", Options.include_ignored),
        ignore=tuple(map(_parse_ignore_rule, values.get("ignore", ()))),
        allow_secrets=tuple(map(_parse_regex, values.get("allow_secrets", ()))),
        folders=tuple(_parse_folder(item, root) for item in values.get("folders", ())),
        layouts=LAYOUTS if AUTO in layouts else tuple(layouts),
        hide_properties=frozenset(key_form(str(key)) for key in values.get("hide_properties", ())),
        commits=values.get("commits", Options.commits),
        meaning_model=str(values.get("meaning_model", Options.meaning_model)),
        cache_key=repr((root, values)),
    )
    if "repositories" in values or Git(root).top:
        return options.with_repositories(map(_parse_listed, values.get("repositories", ())))
    found = _found_repositories(root)
    return options.with_repositories(one for one in found if one.folder(root) != base.resolve())


def _found_repositories(root: Path) -> list[Listed]:
    return [Listed(name, is_found=True) for name in hub_folders(root)]


def _parse_listed(item: Mapping[str, object]) -> Listed:
    places = [str(item[key]) for key in ("path", "site") if key in item]
    if len(places) != 1 or not places[0].isprintable() or not places[0].strip():
        raise OptionError("repositories", "each needs a folder, as either `path` or `site`.")
    name = str(item.get("name", "")).strip()
    return Listed(places[0].replace("\\", "/"), name, is_built="site" in item)


def _parse_ignore_rule(rule: Mapping[str, object]) -> IgnoreRule:
    if not any(map(str, rule.values())):
        raise OptionError("ignore", "each rule needs a code, a path or a target.")
    path = None
    if "path" in rule:
        path = GitIgnoreSpec.from_lines([_validate_pattern("ignore", rule["path"])])
    return IgnoreRule(code=str(rule.get("code", "")), path=path, target=str(rule.get("target", "")))


def _parse_regex(value: object) -> re.Pattern[str]:
    try:
        return re.compile(str(value))
    except re.error as error:
        reason = f"'{value}' is not a regular expression: {error}."
        raise OptionError("allow_secrets", reason) from None


def _parse_folder(item: Mapping[str, object], root: Path) -> Folder:
    if "path" not in item:
        raise OptionError("folders", "each folder needs a path. Valid keys: path, kind, prefix.")
    path = PurePosixPath(str(item["path"]).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not (root / path).resolve().is_relative_to(root):
        reason = f"'{item['path']}' is not a relative path inside the repository."
        raise OptionError("folders", reason)
    return Folder(
        path="/".join(path.parts),
        kind=str(item.get("kind", Folder.kind)),
        prefix=str(item.get("prefix", "")).strip("/"),
    )


def _validate_pattern(option: str, value: object) -> str:
    try:
        GitIgnoreSpec.from_lines([str(value)])
    except ValueError:
        raise OptionError(option, f"'{value}' is not a gitignore pattern.") from None
    return str(value)
