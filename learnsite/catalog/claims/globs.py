"""The globs by which an entry says which code it applies to. They are rota's."""

from __future__ import annotations

import re

from wcmatch import glob

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.source.paths import join

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX


def of(entry: Entry) -> list[str]:
    """Return an entry's globs from the root, or none if it is not known where they start."""
    if entry.paths_root is None:
        return []
    return [join(entry.paths_root, pattern) for pattern in entry.paths]


def start(pattern: str) -> str:
    """Return what every path that the glob matches starts with."""
    return re.split(r"[*?\[\\]|//", pattern)[0].rstrip("/")


@cached
def expression(pattern: str) -> str:
    """Return a glob as a regular expression."""
    pattern = pattern.replace("[!", r"[\!")  # for rota, this is no negation
    if pattern.endswith("/**"):  # and `src/**` does not match `src` itself
        pattern += "/*"
    matching, _ = glob.translate(pattern, flags=_FLAGS)
    return matching[0]
