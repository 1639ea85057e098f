"""The files that each commit changed. They are slow to work out, so they are stored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from learnsite.cache import in_batches, stored_each
from learnsite.model.history import FileVersion
from learnsite.source.git.command import Git

# No path is `/`, so that marks a commit's start. `-l` overrules the user's `diff.renameLimit`.
_LOG = (
    *("log", "--no-walk=unsorted", "--stdin", "--format=%x00/", "-l1000"),
    *("--raw", "--no-abbrev", "--relative", "--root", "--no-show-signature", "-z"),
)
_REGULAR_FILE = "100"  # the prefix of a regular file's mode
_FATAL = 128  # the exit status with which git gives up
_BATCH_SIZE = 64  # commits


class ChangedFile(NamedTuple):
    """One line of git's raw output. A version is None if the file is absent, or is a symlink."""

    status: str  # such as `M`, or `R100` for a rename without an edit
    old_path: str
    new_path: str
    old: FileVersion | None
    new: FileVersion | None


def of_commits(commits: Sequence[str], git: Git, renames: str) -> Iterator[list[ChangedFile]]:
    """Yield the changed files of each commit, or raise GitError.

    A commit is given as its hash, followed by those of its parents, which a graft can change.
    `renames` is git's option for finding them.
    """
    return chain.from_iterable(_of_batches(in_batches(commits, str, _BATCH_SIZE), git, renames))


@stored_each
def _of_batches(
    batches: Sequence[list[str]], git: Git, renames: str
) -> Iterator[list[list[ChangedFile]]]:
    # In a partial clone, git may fail on the way. The batches before that are still worth storing.
    printed = _ask(list(chain.from_iterable(batches)), git, renames, accept=(0, _FATAL))
    start = 0
    for batch in batches:
        end = start + len(batch)
        is_whole = end < len(printed)  # only a further commit shows that git got to the end
        texts = printed[start:end] if is_whole else _ask(batch, git, renames)
        yield list(map(_parse, texts))
        start = end


def _ask(commits: list[str], git: Git, renames: str, accept: tuple[int, ...] = (0,)) -> list[str]:
    """Return git's raw output for each commit."""
    hashes = "".join(f"{commit.partition(' ')[0]}\n" for commit in commits)
    return git.ask(*_LOG, renames, feed=hashes, accept=accept).split("\0/\0")[1:]


def _parse(output: str) -> list[ChangedFile]:
    fields = filter(None, output.split("\0"))
    return [_changed_file(header, fields) for header in fields]


def _changed_file(header: str, paths: Iterator[str]) -> ChangedFile:
    old_mode, new_mode, old_blob, new_blob, status = header.partition(":")[2].split()
    old = next(paths)
    new = next(paths) if status[0] in "RC" else old
    return ChangedFile(
        status,
        old,
        new,
        FileVersion(old, old_blob) if old_mode.startswith(_REGULAR_FILE) else None,
        FileVersion(new, new_blob) if new_mode.startswith(_REGULAR_FILE) else None,
    )
