"""All files of a repository, as git lists them, for checking notes against the code.

Reading through a `Source` records each file and folder, and any edit to them then outdates the
cached results. Code changes all the time, so here the caller records only what a result rests on.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.source.git.command import Git, GitError
from learnsite.source.protocol import Source
from learnsite.source.revision import Revision
from learnsite.source.survey import may_descend
from learnsite.source.worktree import WorkTree
from learnsite.text.paths import stem_of

_STATUS = (
    *("status", "--porcelain", "-z", "--untracked-files=all"),
    *("--find-renames", "--ignore-submodules", "."),
)
_REGULAR_FILE = "100"  # the prefix of a regular file's mode


class Uncommitted(NamedTuple):
    """How the work tree differs from the last commit."""

    written: frozenset[str] = frozenset()  # the changed and the new files
    removed: Mapping[str, str | None] = {}  # each with its new name, if git knows one


class CodeFiles:
    """The files of a source: those of its commit, and what is not yet committed."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._observations = source.observations if isinstance(source, WorkTree) else None
        self.commit = source.commit if isinstance(source, Revision) else source.git.head

    @cached_property
    def committed(self) -> Mapping[str, str | None]:
        """Each file of the commit, with its blob. A symlink and a submodule have none."""
        return _files_of(self._source.root, self.commit) if self.commit else {}

    @cached_property
    def uncommitted(self) -> Uncommitted:
        git = self._source.git
        if self._observations and may_descend(git.root):
            with suppress(GitError):
                return _parse_status(git.ask(*_STATUS, scratch=git.top is None), git.prefix)
        return Uncommitted()

    @cached_property
    def paths(self) -> frozenset[str]:
        """Every file that exists, and that git does not ignore."""
        written, removed = self.uncommitted
        return frozenset(self.committed.keys() - removed.keys()) | written

    def read_uncommitted(self, path: str) -> bytes:
        """Return the bytes of a changed or new file, or none if it cannot be read."""
        self.rely_on(path)
        with suppress(Refusal):
            return self._unrecorded.read(path)
        return b""

    def rely_on(self, path: str, words: Iterable[str] = ()) -> None:
        """Record that a result rests on whether a path exists, and on these words in it."""
        if self._observations:
            self._observations.code(path, words)

    def rely_on_missing(self, words: Iterable[str]) -> None:
        """Record that a result rests on the code not having these words."""
        if self._observations:
            self._observations.missing_words += words

    def rely_on_missing_name(self, name: str) -> None:
        """Record that a result rests on no further file or folder having this name."""
        if self._observations:
            self._observations.missing_names.add(stem_of(name))

    def rely_on_all_named(self, pattern: str) -> None:
        """Record that a result rests on no further file having a name that matches a pattern."""
        if self._observations:
            self._observations.sought_kinds.append(pattern)

    @cached_property
    def _unrecorded(self) -> WorkTree:
        return WorkTree(self._source.root)


@cached
def _files_of(root: Path, commit: str) -> dict[str, str | None]:
    listed = Git(root).run("ls-tree", "-r", "-z", commit) or ""
    records = (record.split("\t", 1) for record in listed.split("\0") if record)
    return {
        path: facts.split()[2] if facts.startswith(_REGULAR_FILE) else None
        for facts, path in records
    }


def _parse_status(output: str, prefix: str) -> Uncommitted:
    """Parse the output of `git status`, whose paths start at the top of the work tree."""
    start = f"{prefix}/" if prefix else ""
    written = set()
    removed: dict[str, str | None] = {}
    fields = filter(None, output.split("\0"))
    for field in fields:
        state, path = field[:2], field[3:].removeprefix(start).rstrip("/")
        if "R" in state:
            removed[next(fields).removeprefix(start)] = path
        if "D" in state:
            removed[path] = None
        else:
            written.add(path)
    return Uncommitted(frozenset(written), removed)
