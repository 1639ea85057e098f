"""The words in a file of code, in any language. The edit hook imports this module."""

from __future__ import annotations

import re
from collections.abc import Iterable

_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "_.-")
_SIGNS_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_SIGNS_AND_DOTS_TO_SPACES = bytes.maketrans(_SIGNS + b".", b" " * (len(_SIGNS) + 1))
# A comment goes on naming what is gone. But a setting such as `# PORT=80` is still valid.
_COMMENT_LINE = re.compile(rb"\n[ \t]*+(?://|/?\*[ *]|# (?![\w.-]+ ?[=:]))[^\n]*")
_TRAILING_COMMENT = re.compile(rb" (?://|#(?! [\w.-]+ ?[=:])) [^\n]*")


def identifiers(data: bytes) -> list[bytes]:
    """Return the runs of letters, digits, underscores and hyphens."""
    return data.translate(_SIGNS_AND_DOTS_TO_SPACES).split()


def compounds(data: bytes) -> set[bytes]:
    """Return the runs of letters, digits, underscores, hyphens and dots, such as `a.b-c`.

    Comments are left out.
    """
    code = _TRAILING_COMMENT.sub(b"", _COMMENT_LINE.sub(b"", b"\n" + data))
    return set(code.translate(_SIGNS_TO_SPACES).split())


def with_parts(some: Iterable[bytes]) -> set[bytes]:
    """Return compounds with their parts: `a.b-c` gives itself, `a`, `b-c`, `b` and `c`.

    A flag's dashes part it too, so `--b-c` gives `b-c`.
    """
    text = b" ".join(some)
    undotted = text.replace(b".", b" ").replace(b"--", b" ")
    return {*text.split(), *undotted.split(), *undotted.replace(b"-", b" ").split()}


def words_in(data: bytes) -> set[bytes]:
    return with_parts(compounds(data))
