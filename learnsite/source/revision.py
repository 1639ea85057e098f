"""The `Source` for the files of one commit, read from git with no checkout."""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple, Self

from learnsite.errors import LearnsiteError
from learnsite.model.history import Commit
from learnsite.source.config.options import Options
from learnsite.source.file_cache import FileKey, text_of
from learnsite.source.files import FILE, FOLDER, Files, NotAFile
from learnsite.source.git.command import as_text
from learnsite.source.git.history import Log, read_log
from learnsite.source.git.ignores import Ignores
from learnsite.source.git.objects import Objects
from learnsite.source.protocol import Item, Source
from learnsite.source.worktree import WorkTree
from learnsite.text.paths import join

_TREE, _LINK, _SUBMODULE = "40000", "120000", "160000"  # the modes that are not a plain file's
_MAX_LINKS = 40  # in a row, as Linux allows


class _Object(NamedTuple):
    mode: str
    id: str


class _AllTracked(Ignores):
    """A commit's `Ignores`: none of its files is ignored. Absent paths use the current rules."""

    def is_ignored(self, path: str) -> bool:
        return False

    def is_surely_ignored(self, path: str) -> bool:
        return False


class Revision(Files):
    """A `Source` for one commit. Use it in a `with` statement, which ends its git process."""

    def __init__(self, root: Path, revision: str, today: WorkTree | None = None) -> None:
        """Open a revision, or raise GitError if it names no commit.

        With `today`, a note that is private in that work tree is private in this commit too.
        """
        super().__init__(root)
        work_tree = today or WorkTree(root)
        self.today = today
        self.git = work_tree.git
        self.read_outside = work_tree.read_outside
        self.ignores = _AllTracked(self.git, self.read_outside)
        question = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        self.commit = self.git.ask(*question).strip()
        self.objects = Objects(self.git)
        self._trees: dict[str, dict[str, _Object]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.objects.close()

    def is_tracked(self, path: str) -> bool:
        return True

    def version(self, path: str) -> Hashable:
        return self._object(self._inside(path))

    def size(self, path: str) -> int:
        return len(self._content(path))

    def open(self, path: str) -> IO[bytes]:
        return io.BytesIO(self._content(path))

    def text(self, path: str) -> str:
        return text_of(FileKey.of(self, path))

    @cached_property
    def log(self) -> Log:
        return read_log(self.git, self.commit)

    def commits_of(self, path: str) -> Sequence[Commit]:
        return self.log.history.changes.get(path, ())

    @property
    def uncommitted(self) -> AbstractSet[str]:
        return frozenset()

    def _list(self, folder: str) -> Mapping[str, Item]:
        real = self._inside(folder)
        return {name: self._item(join(real, name)) for name in sorted(self._tree(real))}

    def _item(self, path: str) -> Item:
        if self._mode(path) != _LINK:
            return FOLDER if self._mode(path) in (_TREE, _SUBMODULE) else FILE
        target = self._link_target(path)
        is_folder = target is not None and self._mode(target) in (_TREE, _SUBMODULE)
        return Item(is_folder, is_link=True)

    def _link_target(self, link: str) -> str | None:
        done: list[str] = []
        pending = link.split("/")
        links_left = _MAX_LINKS
        while pending:
            name = pending.pop(0)
            path = posixpath.normpath(join(*done, name) or ".")
            found = self._object(path)
            if path.partition("/")[0] == "..":
                return None
            if found is None or found.mode != _LINK:
                done = [] if path == "." else path.split("/")
                continue
            if links_left == 0:
                return link  # a loop, which is then no regular file
            links_left -= 1
            target = as_text(self._read(found.id))
            if target.startswith("/"):
                return None
            pending[:0] = target.split("/")
        return join(*done)

    def _content(self, path: str) -> bytes:
        found = self._object(self._inside(path))
        if found is None or found.mode in (_TREE, _LINK, _SUBMODULE):
            raise NotAFile("not a regular file")
        return self._read(found.id)

    def _read(self, object_id: str) -> bytes:
        """Return a git object's bytes. A missing one is fatal, since any result could be wrong."""
        try:
            return self.objects.read(object_id)
        except OSError:
            commit = self.commit[:7]
            raise LearnsiteError(
                f"This partial clone lacks the files of commit {commit}. "
                f"Fetch them with `git grep -c . {commit}`, or clone without `--filter`."
            ) from None

    def _mode(self, path: str) -> str | None:
        found = self._object(path)
        return found.mode if found else None

    def _object(self, path: str) -> _Object | None:
        if path:
            folder, _, name = path.rpartition("/")
            return self._tree(folder).get(name)
        return self._root_object

    @cached_property
    def _root_object(self) -> _Object | None:
        """The root's tree object, or None if the root is a subfolder that this commit lacks."""
        top = self._read(self.commit).split(maxsplit=2)[1]  # a commit starts with `tree` and its id
        found: _Object | None = _Object(_TREE, top.decode())
        for name in filter(None, self.git.prefix.split("/")):
            found = self._entries_of(found).get(name)
        return found

    def _tree(self, folder: str) -> dict[str, _Object]:
        """Return a folder's objects. A submodule is empty, as in a fresh clone."""
        if folder not in self._trees:
            self._trees[folder] = self._entries_of(self._object(folder))
        return self._trees[folder]

    def _entries_of(self, tree: _Object | None) -> dict[str, _Object]:
        data = self._read(tree.id) if tree and tree.mode == _TREE else b""
        record = rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(self.commit) // 2)
        return {
            as_text(name): _Object(mode.decode(), object_id.hex())
            for mode, name, object_id in re.findall(record, data)
        }


class Excerpt(Revision):
    """An earlier commit of a source, without the paths that it `hides`.

    It is quick to open, because it shares the source's git process, survey and log.
    """

    def __init__(self, source: Source, commit: str, hides: Callable[[str], bool]) -> None:
        Files.__init__(self, source.root)
        self.today = None
        self.git = source.git
        self.read_outside = source.read_outside
        self.ignores = _AllTracked(self.git, self.read_outside)
        self.commit = commit
        self.objects = source.objects
        self.survey = source.survey
        self.log = source.log
        self._trees = {}
        self._hides = hides

    def _list(self, folder: str) -> Mapping[str, Item]:
        real = self._inside(folder)
        names = (name for name in self._tree(real) if not self._hides(join(folder, name)))
        return {name: self._item(join(real, name)) for name in sorted(names)}


def source_for(options: Options, work_tree: WorkTree) -> Source:
    """Return the work tree, or the commit that `options.at` names."""
    return Revision(options.root, options.at.hash, work_tree) if options.at else work_tree
