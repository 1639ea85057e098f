"""Locating a repository, and running git. No other module starts git."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from learnsite.errors import LearnsiteError

# A git hook sets these for its own repository, and they would point git at the wrong one.
# Settings passed in GIT_CONFIG_COUNT stay, since that is how a container allows a repository.
_INHERITED = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_CEILING_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)
# These stop a partial clone from fetching missing objects. Older git knows only the second.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_COMMAND = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false")
_MAX_MESSAGE = 600  # characters
# These exist in the git folder during a checkout, merge or rebase.
_OPERATION_MARKERS = ("index.lock", "MERGE_HEAD", "rebase-merge", "rebase-apply")

if sys.platform == "win32":
    # Otherwise Windows would run a `git.exe` from inside the repository.
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")


class GitError(LearnsiteError):
    """Git failed. The message is git's own, on one line."""


class Git:
    """Runs git in a root, which may be a subfolder of the work tree. Paths are relative to it."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def top(self) -> Path | None:
        """The top of the work tree, or None outside any repository."""
        for folder in (self.root, *self.root.parents):
            if os.path.lexists(folder / ".git"):
                return folder
        return None

    @property
    def prefix(self) -> str:
        """The root's path relative to the top of the work tree."""
        return "/".join(self.root.relative_to(self.top).parts) if self.top else ""

    @property
    def cache_key(self) -> str:
        """What git says about a given commit depends only on the folder in which it is asked."""
        return self.prefix

    @cached_property
    def own_folder(self) -> Path | None:
        """The git folder of this work tree. It is found without running git, which may fail."""
        if self.top is None:
            return None
        entry = self.top / ".git"
        return entry if entry.is_dir() else _folder_named_in(entry, "gitdir:")

    @cached_property
    def common_folder(self) -> Path | None:
        """The git folder that all linked worktrees of the repository share."""
        if self.own_folder is None:
            return None
        return _folder_named_in(self.own_folder / "commondir") or self.own_folder

    @property
    def main_checkout(self) -> Path | None:
        """In a linked worktree, the folder of the main checkout that corresponds to the root."""
        common = self.common_folder
        if common is None or common == self.own_folder or common.name != ".git":
            return None
        return common.parent / self.prefix

    def linked_checkouts(self) -> list[Path]:
        """Return the root's counterpart in each linked worktree, if this is the main checkout."""
        if self.common_folder != self.own_folder:
            return []
        lines = (self.run("worktree", "list", "--porcelain") or "").splitlines()
        tops = [
            Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")
        ]
        return [top / self.prefix for top in tops[1:]]  # git lists the main checkout first

    def ask(
        self,
        *arguments: str,
        feed: str = "",
        accept: Collection[int] = (0,),
        online: bool = False,
        scratch: bool = False,
    ) -> str:
        """Run git, and return its output or raise GitError.

        `feed` is its input, and `accept` the exit statuses that mean success. Only with `online`
        may git contact a remote. With `scratch`, it runs in `_scratch_repository`.
        """
        if self.top is None and not scratch:
            raise GitError("This is not a git repository")
        if scratch and self._sets_excludes_file:
            raise GitError("The repository's own core.excludesFile cannot be trusted")
        try:
            with ExitStack() as stack:
                options = stack.enter_context(self._scratch_repository()) if scratch else []
                done = subprocess.run(
                    [*_COMMAND, *options, *arguments],
                    cwd=self.root,
                    env=_environment(online=online),
                    input=os.fsencode(feed),
                    capture_output=True,
                    check=False,
                )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from error
        if done.returncode not in accept:
            raise GitError(_message_of(done))
        return as_text(done.stdout)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Start a git process that answers requests on its input until that is closed."""
        return subprocess.Popen(
            [*_COMMAND, *arguments],
            cwd=self.root,
            env=_environment(online=False),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    @contextmanager
    def _scratch_repository(self) -> Iterator[list[str]]:
        """Yield git's options for an empty, temporary repository with the same work tree.

        In it, git can apply ignore rules to a folder that is no repository, or one that git refuses
        as unsafe. Such a repository's configuration and index are never loaded.
        """
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            for name in ("objects", "refs", "info"):
                Path(folder, name).mkdir()
            Path(folder, "HEAD").write_bytes(b"ref: refs/heads/main\n")
            if self.common_folder and (rules := self.common_folder / "info/exclude").is_file():
                Path(folder, "info/exclude").write_bytes(rules.read_bytes())
            options = [f"--git-dir={folder}", f"--work-tree={self.top or self.root}"]
            # The user's global rules are meant for repositories only.
            yield options if self.top else [*options, "-c", "core.excludesFile="]

    @cached_property
    def _sets_excludes_file(self) -> bool:
        """Whether the repository's configuration may name rules that a scratch repository lacks."""
        if self.common_folder is None:
            return False
        question = ("config", f"--file={self.common_folder / 'config'}", "core.excludesFile")
        try:
            self.ask(*question, accept=(1,))  # the status for a key that is not set
        except GitError:
            return True
        return False

    def run(self, *arguments: str) -> str | None:
        """Return git's output, or None if it fails. Use this where failure is expected."""
        try:
            return self.ask(*arguments)
        except GitError:
            return None

    @cached_property
    def head(self) -> str | None:
        """The current commit, or None if there is none or git fails."""
        name = self.run("rev-parse", "--verify", "--quiet", "HEAD")
        return name and name.strip()

    @property
    def is_shallow(self) -> bool:
        """Whether the clone lacks the older part of the history."""
        return self.common_folder is not None and (self.common_folder / "shallow").exists()

    @property
    def is_mid_operation(self) -> bool:
        """Whether git is changing the work tree now, or has stopped in the middle of doing so."""
        if self.own_folder is None:
            return False
        return any((self.own_folder / name).exists() for name in _OPERATION_MARKERS)

    @cached_property
    def uncommitted(self) -> frozenset[str]:
        """The tracked files that differ from the last commit."""
        # `git diff` would write to the index, in a repository that is only to be read.
        options = ("--porcelain", "-z", "--untracked-files=no", "--no-renames")
        lines = (self.head and self.run("status", *options, ".")) or ""
        paths = (line[len("XY ") :] for line in lines.split("\0") if line)
        return frozenset(path.removeprefix(f"{self.prefix}/") for path in paths)

    def state_files(self) -> list[Path]:
        """Return git's files that change with a commit, a checkout or the user's ignore rules."""
        if self.own_folder is None or self.common_folder is None:
            return []
        return [
            self.own_folder / "HEAD",
            self.own_folder / "logs/HEAD",
            self.common_folder / "info/exclude",
        ]


def as_text(output: bytes) -> str:
    """Decode git's bytes as file names are. On Windows, `os.fsdecode` raises for invalid ones."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def _message_of(failed: subprocess.CompletedProcess[bytes]) -> str:
    """Return git's error message, on one line and without a full stop."""
    output = (failed.stderr or failed.stdout).decode(errors="replace")
    message = " ".join(output.split())[:_MAX_MESSAGE].rstrip(".")
    return message or f"git ended with status {failed.returncode}"


def _environment(*, online: bool) -> dict[str, str]:
    clean = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return clean if online else clean | _OFFLINE


def _folder_named_in(file: Path, label: str = "") -> Path | None:
    """Return the folder that a pointer file such as `commondir` names, or None if absent."""
    try:
        named = os.fsdecode(file.read_bytes()).strip().removeprefix(label).strip()
    except OSError:
        return None
    folder = (file.parent / named).resolve()
    return folder if named and folder.is_dir() else None
