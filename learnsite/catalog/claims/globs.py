"""The globs that say which code an entry applies to. They follow rota's glob syntax."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

from wcmatch import glob

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.text.paths import join

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
_LAST_CHARACTER = "\U0010ffff"


def of(entry: Entry) -> list[str]:
    """Return an entry's globs relative to the root, or [] if their base folder is unknown."""
    if entry.paths_root is None:
        return []
    return [join(entry.paths_root, pattern) for pattern in entry.paths]


def literal_prefix(pattern: str) -> str:
    """Return the literal prefix of every path that the glob matches: `src` for `src/**/*.py`."""
    return re.split(r"[*?\[\\]|//", pattern)[0].rstrip("/")


def matching(pattern: str, paths: Sequence[str]) -> list[str]:
    """Return the paths that a glob matches. They must be sorted."""
    start = literal_prefix(pattern)
    near = paths[bisect_left(paths, start) : bisect_left(paths, start + _LAST_CHARACTER)]
    return list(filter(re.compile(to_regex(pattern)).match, near))


@cached
def to_regex(pattern: str) -> str:
    """Return a glob as a regular expression. A path such as `app/[id]/page.tsx` matches itself."""
    itself = f"|{re.escape(pattern)}$" if "[" in pattern else ""
    pattern = pattern.replace("[!", r"[\!")  # in rota, `[!` does not negate
    if pattern.endswith("/**"):  # in rota, `src/**` does not match `src` itself
        pattern += "/*"
    matching, _ = glob.translate(pattern, flags=_FLAGS)
    return matching[0] + itself
