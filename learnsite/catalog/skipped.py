"""Listing the Markdown files that are no entry, each with the reason."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from learnsite.model.catalog import Catalog
from learnsite.source import survey
from learnsite.source.config.options import Options
from learnsite.source.protocol import Source
from learnsite.source.revision import source_for
from learnsite.source.worktree import WorkTree
from learnsite.systems.layouts.table import why_boilerplate
from learnsite.text.paths import MAX_DEPTH, folders_above, is_markdown, join
from learnsite.text.strings import count


class Skipped(NamedTuple):
    """A Markdown file that is no entry. Its fields are public."""

    path: str
    reason: str


def find(catalog: Catalog, options: Options) -> list[Skipped]:
    """Return the skipped files. A file that a site only withholds is not among them."""
    # A source of its own, so that `serve` does not start to watch the skipped folders.
    source = source_for(options, WorkTree(options.root))
    reasons = _Reasons(catalog, source, options)
    with closing(source.objects):
        return [
            Skipped(path, reasons.of(path, by_folder))
            for path, by_folder in sorted(_markdown_files(source, options))
            if not reasons.is_read(path)
        ]


def summary(skipped: list[Skipped]) -> list[str]:
    """Return a line that counts the skipped files, or no line if there are none."""
    files = count(len(skipped), "Markdown file")
    return [f"Skipped {files}. `learnsite list --skipped` says why."] if skipped else []


def _markdown_files(source: Source, options: Options) -> Iterator[tuple[str, str]]:
    """Yield each Markdown file, with the reason why the survey passes over its folder, or "".

    Installed packages and build output that git ignores are no part of the repository. Nor are the
    members of a hub.
    """
    descends = survey.may_descend(source.root)
    pending = [("", "")]
    while pending:
        folder, reason = pending.pop()
        if options.is_of_a_member(f"{folder}/"):
            continue
        items = source.skim(folder)
        own_reason = survey.why_skipped(folder, items)
        is_foreign = own_reason in (survey.THIRD_PARTY, survey.GENERATED)
        if is_foreign and source.ignores.is_ignored(f"{folder}/"):
            continue
        for name, item in items.items():
            path = join(folder, name)
            below = (
                reason or own_reason or ("test data" if survey.is_test_data(folder, name) else "")
            )
            if item.is_folder:
                if descends and _can_enter(path, item.is_link):
                    pending.append((path, below))
            elif is_markdown(name):
                yield path, below


def _can_enter(folder: str, is_link: bool) -> bool:
    return not (is_link or f"/{folder}".endswith("/.git") or folder.count("/") >= MAX_DEPTH)


class _Reasons:
    """Explains why a file is no entry, from what the readers have reported."""

    def __init__(self, catalog: Catalog, source: Source, options: Options) -> None:
        self._catalog = catalog
        self._source = source
        self._docs_dir = options.docs_dir
        self._errors = {
            problem.path: problem for problem in catalog.problems if problem.severity == "error"
        }
        self._read = {entry.source for entry in catalog.entries} | catalog.withheld.keys()
        # Each file that is read, by its real path. It may have been read through a symlink.
        self._read_as = {source.real(path) or path: path for path in self._read}

    def is_read(self, path: str) -> bool:
        return path in self._read or path in self._catalog.unread_files

    def of(self, path: str, by_folder: str) -> str:
        real = self._source.real(path)
        places = [path, *folders_above(path)]
        reserved = (self._catalog.reserved.get(place) for place in places)
        if path in self._errors:
            return f"{self._errors[path].message} [{self._errors[path].code}]"
        if real is None:
            return "a link that leads nowhere, or out of the repository"
        if real in self._read_as:
            return f"the same file as {self._read_as[real]}"
        if reason := next(filter(None, reserved), None):
            return reason
        if real in self._catalog.claimed:
            return self._why_not_an_entry(path)
        if self._docs_dir in places:
            return "a page of your own MkDocs site"
        if reason := by_folder or why_boilerplate(path):
            return reason
        if real != path:
            return f"a link to {real}"
        return "git-ignored" if self._source.ignores.is_ignored(path) else "no layout reads it"

    def _why_not_an_entry(self, path: str) -> str:
        """Return the reason for a file that a reader took, and made no entry of."""
        if not self._source.peek(path).strip():
            return "empty"
        if section := self._catalog.shared_files.get(path):
            return f"an index or a list that has no entry of its own; see the section `{section}`"
        return "read for its tool's settings or lists, and no note itself"
