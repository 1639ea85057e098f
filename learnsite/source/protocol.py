"""What every reader needs of a repository, whether that is its work tree or a revision of it."""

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
    """One name in a folder."""

    is_folder: bool  # or a link to one
    is_link: bool = False


class Source(Protocol):
    """It shows one moment: a question that is asked twice gets the same answer.

    Nothing outside the root, and nothing in `.git`, can be reached by a path.
    """

    root: Path
    git: Git
    ignores: Ignores
    objects: Objects  # for earlier versions of files
    unlistable: dict[str, OSError]  # such a folder reads as empty, but nothing in it is deleted

    @property
    def today(self) -> Source | None:
        """For an earlier moment, the work tree. What is private there is private here too."""

    def listing(self, folder: str) -> Mapping[str, Item]:
        """Return what a folder holds, in the order of the names."""

    def skim(self, folder: str) -> Mapping[str, Item]:
        """Return the same for a caller that looks only for notes and further folders."""

    def item(self, path: str) -> Item | None:
        """Return what lies at a path, if anything does."""

    def spelling(self, folder: str, name: str) -> str | None:
        """Return what a folder calls this name, in whatever letter case."""

    def find(self, folder: str, *names: str) -> str | None:
        """Return the first of these names or paths that the folder holds, in any letter case."""

    def real(self, path: str) -> str | None:
        """Return a path with its symlinks followed, or None if that leaves the root."""

    def is_tracked(self, path: str) -> bool:
        """Return whether git tracks a file. Outside git, any that no rule ignores counts."""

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
        """Return what can be made of a file's text, even if it cannot be read as a whole."""

    def read_outside(self, file: Path) -> bytes | None:
        """Return a settings file that the user keeps elsewhere, or None if it cannot be read."""

    @property
    def log(self) -> Log:
        """The commits up to this moment."""

    def commits_of(self, path: str) -> Sequence[Commit]:
        """Return a file's commits, newest first. In a submodule, they are the submodule's."""

    @property
    def uncommitted(self) -> AbstractSet[str]:
        """The tracked files that differ from the last commit."""
