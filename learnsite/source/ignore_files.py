"""Git's ignore rules, read from their files, for when git itself cannot be asked."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from pathspec import GitIgnoreSpec

from learnsite.source.git import Git

_EXCLUDES_SETTING = re.compile(
    r'^\s*excludesfile\s*=\s*"?(.+?)"?\s*$', re.IGNORECASE | re.MULTILINE
)


class IgnoreFiles:
    """The rules cannot tell which files are tracked all the same, so they err towards calling a file ignored."""

    def __init__(self, git: Git, read: Callable[[Path], bytes | None]) -> None:
        self._read = read
        self._git = git
        self._top = git.top or git.root
        self._rules: dict[str, GitIgnoreSpec] = {}
        self._verdicts: dict[str, bool] = {}

    def match(self, path: str) -> bool:
        """Return whether a rule matches the path or a folder above it. A folder's path ends in a slash."""
        full = f"{self._git.prefix}/{path}".lstrip("/")
        ends = [slash.end() for slash in re.finditer("/", full)]
        in_force: list[str] = []  # the folders on the way down that have rules
        for start, end in pairwise([0, *ends, len(full)]):
            if self._rules_in(full[:start]).patterns:
                in_force.append(full[:start])
            if end > start and self._is_matched(full[:end], in_force):
                return True
        return False

    def _is_matched(self, path: str, in_force: list[str]) -> bool:
        """The deepest file that has a rule for the path decides."""
        if path not in self._verdicts:
            results = (
                self._rules[folder].check_file(path.removeprefix(folder))
                for folder in reversed(in_force)
            )
            self._verdicts[path] = next(
                (result.include for result in results if result.include is not None), False
            )
        return self._verdicts[path]

    def _rules_in(self, folder: str) -> GitIgnoreSpec:
        """Return the rules of a folder, whose path is empty or ends in a slash."""
        if folder not in self._rules:
            is_there = os.path.isdir(f"{self._top}/{folder}")  # noqa: PTH112 (a link may be very deep)
            files = [self._top / folder / ".gitignore"] if is_there else []
            if not folder:
                files = [*self._personal_files, *files]
            lines = (line for file in files for line in self._text_of(file).splitlines())
            self._rules[folder] = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
        return self._rules[folder]

    @cached_property
    def _personal_files(self) -> list[Path]:
        """The user's global rules and those of this clone, the weakest first."""
        common = self._git.common_folder
        if common is None:
            return []
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "git"
        configs = (settings / "config", Path.home() / ".gitconfig", common / "config")
        named = [
            name for config in configs for name in _EXCLUDES_SETTING.findall(self._text_of(config))
        ]
        chosen = self._top / Path(named[-1]).expanduser() if named else settings / "ignore"
        return [chosen, common / "info/exclude"]

    def _text_of(self, file: Path) -> str:
        data = self._read(file)
        if data is None:  # rules that are there, and cannot be read, may match anything
            return "*" if os.path.isfile(file) else ""  # noqa: PTH113 (it raises nothing)
        return data.decode("utf-8-sig", "replace")


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would reject the whole file."""
    with suppress(ValueError):
        GitIgnoreSpec.from_lines([line])
        return True
    return False
