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

    def state(self) -> list[object]:
        """What changes whenever any of git's answers about the repository could."""
        asked = ("rev-parse --is-shallow-repository HEAD", "diff --name-only HEAD --", "ls-files")
        rules = [self.top / ".git/info/exclude"] if self.top else []
        rules += [
            self.root / path
            for path in (self.run("ls-files", "-co", "--exclude-standard", "*.gitignore") or "").split("\n")
        ]
        texts = [rule.read_bytes() for rule in rules if rule.is_file()]
        return [*(self.run(*question.split()) for question in asked), sorted(self._ignored or ()), texts]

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
        return set(filter(self._matches_rules, paths)) if listed is None else set(listed.split("\0")) - {""}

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
