"""Git's ignore rules, read from their files, for when git itself cannot be asked."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pathspec import GitIgnoreSpec

from learnsite.repo.git import Git

_EXCLUDES_SETTING = re.compile(r'^\s*excludesfile\s*=\s*"?(.+?)"?\s*$', re.IGNORECASE | re.MULTILINE)


class IgnoreFiles:
    """The rules cannot tell which files are tracked all the same, so they err towards calling a file ignored."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._top = git.top or git.root
        self._rules: dict[str, GitIgnoreSpec] = {}
        self._verdicts: dict[str, bool] = {}

    def match(self, path: str) -> bool:
        """Return whether a rule matches the path or a folder above it. A folder's path ends in a slash."""
        parts = f"{self._git.prefix}/{path}".lstrip("/").split("/")
        folders = ["/".join(parts[:depth]) + "/" for depth in range(1, len(parts))]
        return any(map(self._is_matched, [*folders, "/".join(parts)]))

    def rules_above_root(self) -> list[str]:
        """Return the text of the rules that lie outside the root, so that a cache can notice a change to them."""
        above = [folder / ".gitignore" for folder in self._git.root.parents if folder.is_relative_to(self._top)]
        return [_text_of(file) for file in (*self._personal_files, *above)]

    def _is_matched(self, path: str) -> bool:
        if path not in self._verdicts:
            self._verdicts[path] = self._verdict(path)
        return self._verdicts[path]

    def _verdict(self, path: str) -> bool:
        """The deepest file that has a rule for the path decides."""
        folder = path.rstrip("/")
        while folder:
            folder = folder.rpartition("/")[0]
            below = path.removeprefix(f"{folder}/")
            if (verdict := self._rules_in(folder).check_file(below).include) is not None:
                return verdict
        return False

    def _rules_in(self, folder: str) -> GitIgnoreSpec:
        if folder not in self._rules:
            files = [self._top / folder / ".gitignore"]
            if not folder:
                files = [*self._personal_files, *files]
            lines = (line for file in files for line in _text_of(file).splitlines())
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
        named = [name for config in configs for name in _EXCLUDES_SETTING.findall(_text_of(config))]
        chosen = self._top / Path(named[-1]).expanduser() if named else settings / "ignore"
        return [chosen, common / "info/exclude"]


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace")
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""
    except OSError:
        return "*"  # rules that cannot be read may match anything


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would reject the whole file."""
    with suppress(ValueError):
        GitIgnoreSpec.from_lines([line])
        return True
    return False
