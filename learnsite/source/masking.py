"""Taking credentials, and the paths of this machine, out of what is read."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from learnsite.source.options import Options
from learnsite.source.reporter import Reporter
from learnsite.text import secrets


class Masking(NamedTuple):
    """It can be an argument of a cached function."""

    allowed: tuple[re.Pattern[str], ...]
    root: str  # empty for one as short as /app, which is too likely to mean something else
    home: str  # likewise

    @classmethod
    def of(cls, options: Options) -> Masking:
        root, home = (
            folder.as_posix() if len(folder.parts) > 2 else ""
            for folder in (options.root, Path.home())
        )
        return cls(options.allow_secrets, root, home)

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
        if self.root and self.root in text:
            text = _pattern_for(self.root).sub(lambda match: "" if match["slash"] else ".", text)
        if self.home and self.home in text:
            text = _pattern_for(self.home).sub(r"~\g<slash>", text)
        return text


def _pattern_for(folder: str) -> re.Pattern[str]:
    return re.compile(rf"(?:file://|(?<![\w.])){re.escape(folder)}(?![\w-])(?P<slash>/?)")
