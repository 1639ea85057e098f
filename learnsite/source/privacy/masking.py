"""Taking credentials, and the paths of this machine, out of what is read."""

from __future__ import annotations

import re
from pathlib import Path, PurePath
from typing import NamedTuple

from learnsite.source.config.options import Options
from learnsite.source.reporter import Reporter
from learnsite.text import secrets


class Masking(NamedTuple):
    """It can be an argument of a cached function."""

    allowed: tuple[re.Pattern[str], ...]
    root: tuple[str, ...]  # each way to spell it
    home: tuple[str, ...]  # likewise

    @classmethod
    def of(cls, options: Options) -> Masking:
        return cls(options.allow_secrets, spellings(options.root), spellings(Path.home()))

    def apply(self, reporter: Reporter, text: str, path: str, line: int = 1) -> str:
        """Return text from this place as it may be shown, and report each credential in it."""
        found = secrets.find(text, self.allowed)
        counted = 0
        for secret in found:
            line += text.count("\n", counted, secret.start)
            counted = secret.start
            message = f"This looks like {secret.name}, and is masked."
            remedy = "Revoke it, or add it to `allow_secrets`."
            reporter.report("warning", "secret", path, line, message, remedy)
        text = secrets.masked(text, found)
        for root in self.root:
            if root in text:
                text = _pattern_for(root).sub(lambda match: "" if match["slash"] else ".", text)
        for home in self.home:
            if home in text:
                text = _pattern_for(home).sub(r"~\g<slash>", text)
        return text

    def value(self, reporter: Reporter, text: str, path: str, line: int = 1) -> str:
        """Return a field of some JSON as it may be shown: masked, and without what it hides."""
        from learnsite.text.privacy import (
            hidden,  # a build from the cache needs no parser otherwise
        )

        return hidden.of_value(self.apply(reporter, text, path, line))


def spellings(folder: PurePath) -> tuple[str, ...]:
    """Return the ways in which a note may name a folder of this machine."""
    if len(folder.parts) <= 2:  # one as short as /app is too likely to mean something else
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
