"""What git knows about the repository. Git is optional."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.asked: dict[str, bool] = {}  # the answers of `would_ignore`
        self._rules: dict[Path, GitIgnoreSpec] = {}

    @cached_property
    def top(self) -> Path | None:
        """The top of the work tree, which the root may lie below."""
        return next((folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), None)

    @property
    def prefix(self) -> str:
        """The root's own path in the work tree."""
        return "/".join(self.root.relative_to(self.top).parts) if self.top else ""

    def run(self, *arguments: str, feed: str = "", accept: tuple[int, ...] = (0,)) -> str | None:
        """Git's output, or None where there is no git, no repository, or it failed."""
        if self.top is None:
            return None
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        try:
            done = subprocess.run(command, cwd=self.root, input=os.fsencode(feed), capture_output=True, check=False)
        except OSError:
            return None
        return os.fsdecode(done.stdout) if done.returncode in accept else None

    @cached_property
    def _ignored(self) -> frozenset[str] | None:
        listed = self.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return None if listed is None else frozenset(path.rstrip("/") for path in listed.split("\0") if path)

    @cached_property
    def head(self) -> str | None:
        """Whether the clone is shallow, then the current commit if there is one."""
        return self.run("rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD", accept=(0, 1))

    @cached_property
    def uncommitted(self) -> frozenset[str]:
        edited = self.run("diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--") or ""
        return frozenset(edited.split("\0"))

    def own_files(self) -> list[str]:
        """Those of git's own that change with a commit, a checkout or the user's rules; relative to the root."""
        paths = (
            self.run("rev-parse", "--git-path", "HEAD", "--git-path", "logs/HEAD", "--git-path", "info/exclude") or ""
        )
        files = (self.root / path for path in paths.splitlines())
        return [
            os.path.relpath(file, self.root).replace(os.sep, "/") for file in files if file.drive == self.root.drive
        ]

    def ignored_paths(self) -> list[str] | None:
        return None if self._ignored is None else sorted(self._ignored)

    def standing(self) -> list[object]:
        """What changes with the history, or with what is ignored."""
        return [self.head, self.ignored_paths()]

    def take_standing(self, earlier: Git) -> None:
        """For when files have only been edited."""
        self.head, self._ignored = earlier.head, earlier._ignored

    def state(self) -> list[object]:
        """What changes whenever any of git's answers about the repository could."""
        rules = [self.top / ".git/info/exclude"] if self.top else []
        rules += [
            self.root / path
            for path in (self.run("ls-files", "-co", "--exclude-standard", "*.gitignore") or "").split("\n")
        ]
        texts = [rule.read_bytes() for rule in rules if rule.is_file()]
        return [*self.standing(), sorted(self.uncommitted), self.run("ls-files"), texts]

    def ignores(self, path: str) -> bool:
        """Is this existing file untracked and ignored?"""
        if self._ignored is None:
            return self._matches_rules(path)
        while self._ignored and path:
            if path in self._ignored:
                return True
            path = path.rpartition("/")[0]
        return "." in self._ignored

    def would_ignore(self, paths: Collection[str]) -> set[str]:
        """Which of these paths git ignores, whether or not they exist here."""
        if not paths:
            return set()
        listed = self.run("check-ignore", "-z", "--stdin", feed="\0".join(paths), accept=(0, 1))
        found = set(filter(self._matches_rules, paths)) if listed is None else set(listed.split("\0")) - {""}
        self.asked.update({path: path in found for path in paths})
        return found

    def _matches_rules(self, path: str) -> bool:
        """The answer from .gitignore files alone, so that a checkout without git publishes nothing ignored."""
        if self.top is None:
            return False
        from pathspec import GitIgnoreSpec

        relative = PurePosixPath((self.root / path).relative_to(self.top).as_posix())
        for folder in relative.parents:
            file = self.top / folder / ".gitignore"
            if file not in self._rules:
                lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
                self._rules[file] = GitIgnoreSpec.from_lines(lines)
            if (verdict := self._rules[file].check_file(str(relative.relative_to(folder))).include) is not None:
                return verdict
        return False
