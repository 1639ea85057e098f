"""The settings in a repository that change which instruction files an agent host loads.

A settings file that cannot be parsed counts as absent. Reporting that is its host's job.
"""

from __future__ import annotations

import json
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple

from wcmatch import glob

from learnsite.cache import cached
from learnsite.model.hosts import AGENTS_MD, OVERRIDE_MD
from learnsite.source.protocol import Source

_CODEX_MAX_BYTES = 32 * 1024
_GLOB_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX


class Codex(NamedTuple):
    names: tuple[str, ...]  # in each folder, Codex loads the first of these files that exists
    max_bytes: int  # it stops reading there


def codex(source: Source) -> Codex:
    settings = _settings(source, ".codex/config.toml", tomllib.loads)
    limit = settings.get("project_doc_max_bytes")
    names = (OVERRIDE_MD, AGENTS_MD, *_strings(settings.get("project_doc_fallback_filenames")))
    return Codex(names, limit if isinstance(limit, int) else _CODEX_MAX_BYTES)


def claude_excludes(source: Source, path: str) -> bool:
    """Return whether `claudeMdExcludes` names a file. Its globs are for absolute paths."""
    settings = _settings(source, ".claude/settings.json", json.loads)
    absolute = (source.root / path).as_posix()
    globs = _strings(settings.get("claudeMdExcludes"))
    return glob.globmatch(absolute, globs, flags=_GLOB_FLAGS, limit=0)


def _settings(source: Source, name: str, parse: Callable[[str], Any]) -> dict[str, Any]:
    path = source.find("", name)
    return _parsed(parse, source.peek(path)) if path else {}


@cached
def _parsed(parse: Callable[[str], Any], text: str) -> dict[str, Any]:
    try:
        settings = parse(text)
    except (ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _strings(value: object) -> list[str]:
    return [one for one in value if one and isinstance(one, str)] if isinstance(value, list) else []
