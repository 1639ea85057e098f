"""The `Source` protocol: read access to a repository's work tree, or to a revision of it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, Protocol

from learnsite.model.history import Commit
from learnsite.source.git.command import Git
from learnsite.source.git.history import Log
from learnsite.source.git.ignores import Ignores

if TYPE_CHECKING:
    from learnsite.source.git.objects import Objects
    from learnsite.source.survey import Survey

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 5 * MEGABYTE
MAX_EXPANSION = 10 * MEGABYTE  # characters that a note's reference links, or its embeds, may repeat


class Item(NamedTuple):
    """A file or a subfolder in a folder's listing."""

    is_folder: bool  # also true for a symlink to a folder
    is_link: bool = False


class Source(Protocol):
    """A read-only snapshot of a repository: the same call always returns the same result.

    Nothing outside the root, and nothing in `.git`, can be reached by a path.
    """

    root: Path
    git: Git
    ignores: Ignores
    objects: Objects  # for earlier versions of files
    unlistable: dict[str, OSError]  # these folders read as empty, but their files are not deleted

    @property
    def today(self) -> Source | None:
        """The work tree if this is a past revision, else None.

        A note that is private today is private in past revisions too.
        """

    def listing(self, folder: str) -> Mapping[str, Item]:
        """Return a folder's items, sorted by name."""

    def skim(self, folder: str) -> Mapping[str, Item]:
        """Like `listing`, for a caller that looks only for notes and subfolders."""

    def item(self, path: str) -> Item | None:
        """Return the item at a path, or None if there is none."""

    def spelling(self, folder: str, name: str) -> str | None:
        """Return the actual spelling of a name in a folder, ignoring case, or None if absent."""

    def find(self, folder: str, *names: str) -> str | None:
        """Return the path of the first of these names or paths in the folder, ignoring case."""

    def real(self, path: str) -> str | None:
        """Return a path with its symlinks followed, or None if that leaves the root."""

    def is_tracked(self, path: str) -> bool:
        """Return whether git tracks a file. Outside git, every file that is not ignored counts."""

    @property
    def survey(self) -> Survey:
        """The folders and notes that are the repository's own, at any depth."""

    def version(self, path: str) -> Hashable:
        """Return a value that changes whenever a file's content does, without reading it."""

    def size(self, path: str) -> int:
        """Return a file's length in bytes. This raises OSError or Refusal."""

    def open(self, path: str) -> IO[bytes]:
        """Return a file as a stream. This raises OSError or Refusal."""

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        """Return a file's bytes, or raise Refusal."""

    def text(self, path: str) -> str:
        """Return a file's text, with LF line ends and no byte-order mark, or raise Refusal."""

    def peek(self, path: str) -> str:
        """Return a file's text, skipping undecodable bytes, or "" if it cannot be read at all."""

    def read_outside(self, file: Path) -> bytes | None:
        """Return a user's settings file from outside the root, or None if it cannot be read."""

    @property
    def log(self) -> Log:
        """The commits up to this snapshot."""

    def commits_of(self, path: str) -> Sequence[Commit]:
        """Return a file's commits, newest first. In a submodule, they are the submodule's."""

    @property
    def uncommitted(self) -> AbstractSet[str]:
        """The tracked files that differ from the last commit."""
