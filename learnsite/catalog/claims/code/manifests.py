"""A repository's manifests, such as package.json and Makefile: today's, and those of a commit."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import sha256

from learnsite.cache import cached, stored
from learnsite.catalog.claims.code.manifest_formats import (
    ANY_NAME,
    LANGUAGES,
    Manifest,
    is_manifest,
    parse,
)
from learnsite.catalog.claims.code.past import Earlier, Past, Turn, test_of
from learnsite.catalog.claims.code.paths import is_own
from learnsite.model.history import Commit, History
from learnsite.model.problem import Problem
from learnsite.source.code_files import CodeFiles
from learnsite.source.old_content import Blob
from learnsite.source.protocol import Source
from learnsite.text.paths import folder_of, folders_above, name_of


class Packages:
    """The dependencies and languages of a repository, which a note may name in plain words."""

    def __init__(self, present: frozenset[str], dropped: frozenset[str]) -> None:
        self.present = present  # each as `package_key` gives it
        self.dropped = dropped  # each as the manifest wrote it
        self.cache_key = sha256(ascii((sorted(present), sorted(dropped))).encode()).digest()


_packages = cached(Packages)  # the same object for the same names, so that claims stay cached


@cached
def package_key(name: str) -> str:
    """Return one key for `Next.js` and `next`, or for `Tailwind CSS` and `tailwindcss`."""
    return re.sub(r"[\W_]|\.?js$|(?<=^go)lang$", "", name.lower())


class Manifests:
    """The manifests of a source."""

    def __init__(self, files: CodeFiles, past: Past, source: Source) -> None:
        self._files = files
        self._past = past
        self._source = source
        self._history = source.log.history
        self._at: dict[Commit, dict[str, Manifest]] = {}

    @cached_property
    def today(self) -> Mapping[str, Manifest]:
        """Each manifest by its path, the shallowest first."""
        self._files.rely_on_all_named(ANY_NAME.pattern)
        paths = _manifests_among(self._files.paths)
        return {path: _parsed(name_of(path), self._source.peek(path)) for path in paths}

    @cached_property
    def packages(self) -> Packages:
        present = {name for manifest in self.today.values() for name in manifest.versions}
        keys = frozenset(map(package_key, present))
        if any(manifest.is_damaged for manifest in self.today.values()):
            return _packages(keys, frozenset())
        present.update(LANGUAGES)  # one is not dropped with the line that gave its version
        earlier = self._earlier(_note_commits(self._history))
        former = {name for _, manifest in earlier for name in manifest.versions} - present
        return _packages(keys, frozenset(one for one in former if package_key(one) not in keys))

    def problems(self) -> Iterator[Problem]:
        message = "This manifest cannot be parsed, so no claim is checked against it."
        for path in (path for path, manifest in self.today.items() if manifest.is_damaged):
            yield Problem("info", "unreadable", path, 1, message, "Correct its syntax.")

    def replaced_since(self, commit: Commit | None) -> Mapping[str, Manifest]:
        """Return the manifests that have changed since a commit, as they were then."""
        if commit and commit not in self._at:
            earlier = self._earlier([commit])
            self._at[commit] = {one.path: read for one, read in earlier if one.stood_at(commit)}
        return self._at[commit] if commit else {}

    def turn(self, path: str, since: Commit, holds: Callable[..., bool], *of: Hashable) -> Turn:
        """Return the change after a commit from which on `holds(manifest, *of)` is false."""
        return self._past.turn(path, since, test_of(_holds_in, name_of(path), holds, of))

    def _earlier(self, commits: Iterable[Commit]) -> list[tuple[Earlier, Manifest]]:
        versions = self._past.versions_at(_ever_known(self._history), commits)
        return [(one, _read(name_of(one.path), self._past.blob(one.version))) for one in versions]


def in_scope(folder: str, manifests: Collection[str]) -> list[str]:
    """Return those of some manifests that count for a note in a folder.

    The note's package is the nearest folder that has one of them, or else the root. What counts is
    the manifests anywhere in that package, and those above it.
    """
    folders = set(map(folder_of, manifests))
    package = next((one for one in folders_above(f"{folder}/") if one in folders), "")
    above = set(folders_above(package))
    return [
        path for path in manifests if package in folders_above(path) or folder_of(path) in above
    ]


def _holds_in(name: str, holds: Callable[..., bool], of: tuple[Hashable, ...], text: str) -> bool:
    return holds(parse(name, text), *of)


@cached
def _manifests_among(paths: frozenset[str]) -> list[str]:
    found = (path for path in paths if is_manifest(path) and is_own(path))
    return sorted(found, key=lambda path: (path.count("/"), path))


@cached
def _ever_known(history: History) -> list[str]:
    return _manifests_among(frozenset(history.code_edits))


@cached
def _note_commits(history: History) -> set[Commit]:
    return {change.commit for changes in history.edits.values() for change in changes}


@cached
@stored
def _parsed(name: str, text: str) -> Manifest:
    return parse(name, text)


@cached
@stored
def _read(name: str, blob: Blob) -> Manifest:
    return parse(name, blob.text() or "")
