"""Masking credentials, and this machine's absolute paths, in text that is read."""

from __future__ import annotations

import re
from pathlib import Path, PurePath
from typing import NamedTuple

from learnsite.model.problem import Severity
from learnsite.source.config.options import Options
from learnsite.source.reporter import Reporter
from learnsite.text import secrets
from learnsite.text.privacy import hidden


class Masking(NamedTuple):
    """The settings for masking text. They are hashable, so they can be part of a cache key."""

    allowed: tuple[re.Pattern[str], ...]
    root: tuple[str, ...]  # each spelling of the repository's absolute path
    home: tuple[str, ...]  # each spelling of the home folder's path

    @classmethod
    def of(cls, options: Options) -> Masking:
        return cls(options.allow_secrets, spellings(options.root), spellings(Path.home()))

    def apply(self, reporter: Reporter, text: str, path: str, line: int = 1) -> str:
        """Return the text with its credentials masked, and report each one.

        Paths in the repository become relative, and the home folder becomes `~`.
        `path` and `line` say where the text starts, for the reports.
        """
        found = secrets.find(text, self.allowed)
        counted = 0
        for secret in found:
            line += text.count("\n", counted, secret.start)
            counted = secret.start
            message = f"This looks like {secret.name}, and is masked."
            remedy = "Revoke it, or add it to `allow_secrets`."
            severity: Severity = "info" if secrets.is_sample(text, secret) else "warning"
            reporter.report(severity, "secret", path, line, message, remedy)
        text = secrets.masked(text, found)
        for root in self.root:
            if root in text:
                text = _pattern_for(root).sub(lambda match: "" if match["slash"] else ".", text)
        for home in self.home:
            if home in text:
                text = _pattern_for(home).sub(r"~\g<slash>", text)
        return text

    def value(self, reporter: Reporter, text: str, path: str, line: int = 1) -> str:
        """Return a JSON string value, masked and with its hidden parts removed."""
        return hidden.of_value(self.apply(reporter, text, path, line))


def spellings(folder: PurePath) -> tuple[str, ...]:
    """Return the ways a note may spell a folder's absolute path, such as `C:/a/b` and `/c/a/b`."""
    if len(folder.parts) <= 2:  # a path as short as /app is too likely to mean something else
        return ()
    drive = folder.drive
    if not drive.endswith(":"):
        return tuple(dict.fromkeys([folder.as_posix(), str(folder)]))
    plain = folder.as_posix().removeprefix(drive)
    in_git_bash = f"/{drive[0].lower()}{plain}"
    endings = (plain, plain.replace("/", "\\"), plain.replace("/", "\\\\"))  # the last as in JSON
    letters = (drive.upper(), drive.lower())
    return in_git_bash, *(letter + ending for letter in letters for ending in endings)


def _pattern_for(folder: str) -> re.Pattern[str]:
    slash = r"/|\\+" if "\\" in folder else "/"
    return re.compile(rf"(?:file:///?|(?<![\w.])){re.escape(folder)}(?![\w-])(?P<slash>{slash}|)")
