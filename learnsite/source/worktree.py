"""The `Source` for the files on disk."""

from __future__ import annotations

import os
import stat
from collections.abc import Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from learnsite.cache import cached
from learnsite.model.history import Commit
from learnsite.model.problem import Refusal
from learnsite.source.config.repository_root import path_inside
from learnsite.source.file_cache import FileKey, text_of
from learnsite.source.files import FILE, FOLDER, Files, NotAFile
from learnsite.source.git.command import Git
from learnsite.source.git.history import Log, read_log
from learnsite.source.git.ignores import Ignores
from learnsite.source.git.objects import Objects
from learnsite.source.observations import Names, Observations
from learnsite.source.protocol import Item
from learnsite.source.windows_retry import retry_if_denied
from learnsite.text.paths import folders_above, join


class WorkTree(Files):
    """A `Source` that records everything it reads, so that a later change can be noticed."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.observations = Observations(str(root))
        self.git = Git(root)
        self.ignores = Ignores(self.git, self.read_outside)
        self.objects = Objects(self.git)
        self.today = None
        self._texts: dict[str, str] = {}
        self._nested_logs: dict[str, Log] = {}

    def item(self, path: str) -> Item | None:
        self.observations.name(path.rpartition("/")[2])
        return super().item(path)

    def spelling(self, folder: str, name: str) -> str | None:
        self.observations.name(name)
        return super().spelling(folder, name)

    def skim(self, folder: str) -> Mapping[str, Item]:
        if folder not in self._listings:
            with suppress(OSError):  # `listing` then records the error
                return self._watch_gitignore(folder, _items(self.observations.skim(folder)))
        return self.listing(folder)

    def is_tracked(self, path: str) -> bool:
        if self.ignores.is_tracked(path):
            return True
        if self.git.own_folder:  # `git add` changes the answer, but touches only the index
            self.watch(self.git.own_folder / "index")
        return False

    def version(self, path: str) -> Hashable:
        return self.observations.file(self._inside(path))

    def locate(self, path: str) -> Path:
        """Return the absolute path to write a file to. Raise Refusal if it leaves the work tree."""
        file = Path(self._watched_path(path))
        # The listings cannot tell where another letter case, or a backslash, leads on this system.
        real = path_inside(Path(os.path.realpath(file)), self.root.resolve())
        if real is None or ".git" in real.lower().split("/"):
            message = "This path leads out of the repository."
            raise Refusal("outside-root", message, "Name a place inside.")
        return file

    def size(self, path: str) -> int:
        return self._stat_regular_file(path).st_size

    def open(self, path: str) -> IO[bytes]:
        self._stat_regular_file(path)  # opening a pipe would wait for ever
        return retry_if_denied(lambda: open(self._watched_path(path), "rb"))  # noqa: PTH123

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = text_of(FileKey.of(self, path))
        return self._texts[path]

    def read_outside(self, file: Path) -> bytes | None:
        self.watch(file)
        with suppress(OSError):
            if file.is_file():  # opening a pipe would wait for ever
                return file.read_bytes()
        return None

    @cached_property
    def log(self) -> Log:
        if self.git.common_folder:
            self.watch(self.git.common_folder / "shallow")
        return read_log(self.git, self.git.head)

    def commits_of(self, path: str) -> Sequence[Commit]:
        folder = self.ignores.nested_folder(path)
        if not folder:
            return self.log.history.changes.get(path, ())
        if folder not in self._nested_logs:
            git = Git(self.root / folder)
            for file in git.state_files():
                self.watch(file)
            self._nested_logs[folder] = read_log(git, git.head)
        return self._nested_logs[folder].history.changes.get(path.removeprefix(f"{folder}/"), ())

    @property
    def uncommitted(self) -> AbstractSet[str]:
        return self.git.uncommitted

    def watch(self, file: Path) -> None:
        """Record a file's stamp without reading it. The file may be outside the root."""
        self.observations.file(path_inside(file, self.root) or file.as_posix())

    def record_own_write(self, real: str) -> None:
        """Update the snapshot after learnsite wrote a file, so the write counts as no change."""
        self.observations.files.pop(real, None)
        self.observations.file(real)
        self._texts = {path: text for path, text in self._texts.items() if self.real(path) != real}
        vars(self.git).pop("uncommitted", None)
        if (self.item(real) is None) == os.path.lexists(self.root / real):  # created or deleted
            for folder in reversed(list(folders_above(real))):
                self._listings.pop(folder, None)
                self._spellings.pop(folder, None)
                self.listing(folder)

    def _list(self, folder: str) -> Mapping[str, Item]:
        return self._watch_gitignore(folder, _items(self.observations.folder(folder)))

    def _watch_gitignore(self, folder: str, items: Mapping[str, Item]) -> Mapping[str, Item]:
        """Return the items, and watch their .gitignore: `serve` polls files, not git."""
        if ".gitignore" in items:
            self.observations.file(join(folder, ".gitignore"))
        return items

    def _link_target(self, link: str) -> str | None:
        return path_inside(Path(os.path.realpath(self.root / link)), self.root)

    def _watched_path(self, path: str) -> str:
        real = self._inside(path)
        self.observations.file(real)
        return f"{self.root}/{real}"

    def _stat_regular_file(self, path: str) -> os.stat_result:
        try:
            status = os.stat(self._watched_path(path))  # noqa: PTH116
        except PermissionError:
            raise
        except OSError:
            status = None
        if status is None or not stat.S_ISREG(status.st_mode):
            raise NotAFile("not a regular file")
        return status


@cached
def _items(names: Names) -> dict[str, Item]:
    """Decode the names of a folder, as `Observations` encodes them."""
    items = {}
    for described in names:
        name, is_link, _ = described.partition("\0")
        if is_link:
            items[name] = Item(is_folder=described.endswith("/"), is_link=True)
        else:
            items[name.removesuffix("/")] = FOLDER if described.endswith("/") else FILE
    return items
