"""Git's ignore rules, read from their files, for when git itself cannot be asked."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from pathspec import GitIgnoreSpec

from learnsite.source.git.command import Git

_EXCLUDES_SETTING = re.compile(
    r'^\s*excludesfile\s*=\s*"?(.+?)"?\s*$', re.IGNORECASE | re.MULTILINE
)


class IgnoreFiles:
    """The ignore rules of a repository.

    They cannot tell which files are tracked all the same, so they err towards "ignored".
    """

    def __init__(self, git: Git, read: Callable[[Path], bytes | None]) -> None:
        self._read = read
        self._git = git
        self._top = git.top or git.root
        self._rules: dict[str, GitIgnoreSpec] = {}
        self._verdicts: dict[str, bool] = {}

    def match(self, path: str) -> bool:
        """Return whether a rule matches the path or a folder above it.

        A folder's path ends in a slash.
        """
        full = f"{self._git.prefix}/{path}".lstrip("/")
        ends = [slash.end() for slash in re.finditer("/", full)]
        in_force: list[str] = []  # the folders on the way down that have rules
        for start, end in pairwise([0, *ends, len(full)]):
            folder = full[:start]
            if self._rules_in(folder).patterns:
                in_force.append(folder)
            if end > start and self._is_matched(full[:end], in_force):
                return True
        return False

    def _is_matched(self, path: str, in_force: list[str]) -> bool:
        if path not in self._verdicts:
            self._verdicts[path] = self._deepest_verdict(path, in_force)
        return self._verdicts[path]

    def _deepest_verdict(self, path: str, in_force: list[str]) -> bool:
        """Return whether the path is ignored by the deepest file that has a rule for it."""
        for folder in reversed(in_force):
            verdict = self._rules[folder].check_file(path.removeprefix(folder)).include
            if verdict is not None:
                return verdict
        return False

    def _rules_in(self, folder: str) -> GitIgnoreSpec:
        """Return the rules of a folder, whose path is empty or ends in a slash."""
        if folder not in self._rules:
            lines: list[str] = []
            for file in self._files_for(folder):
                lines += self._text_of(file).splitlines()
            self._rules[folder] = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
        return self._rules[folder]

    def _files_for(self, folder: str) -> list[Path]:
        """Return the files that hold a folder's rules, the weakest first."""
        files = [] if folder else list(self._personal_files)
        # A link may name a very deep path, for which pathlib is slow and raises an error.
        if os.path.isdir(f"{self._top}/{folder}"):  # noqa: PTH112
            files.append(self._top / folder / ".gitignore")
        return files

    @cached_property
    def _personal_files(self) -> list[Path]:
        """The user's global rules and those of this clone, the weakest first."""
        common = self._git.common_folder
        if common is None:
            return []
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "git"
        configs = (settings / "config", Path.home() / ".gitconfig", common / "config")
        chosen = settings / "ignore"
        named: list[str] = []
        for config in configs:
            named += _EXCLUDES_SETTING.findall(self._text_of(config))
        if named:  # the last setting wins
            chosen = self._top / Path(named[-1]).expanduser()
        return [chosen, common / "info/exclude"]

    def _text_of(self, file: Path) -> str:
        data = self._read(file)
        if data is None:  # rules that are there, and cannot be read, may match anything
            return "*" if os.path.isfile(file) else ""  # noqa: PTH113 (it raises nothing)
        return data.decode("utf-8-sig", "replace")


def _is_pattern(line: str) -> bool:
    """Return whether a line is well formed. Git skips a bad one; pathspec rejects the file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
