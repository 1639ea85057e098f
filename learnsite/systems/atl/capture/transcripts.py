"""Finding a project's transcripts among those that Claude Code keeps in the user's home folder."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from learnsite.source.config.repository_root import nearest_root

_MAX_SLUG = 200  # characters; past that, Claude Code cuts the name and adds a hash of its own
_RECORDS_SEARCHED = 50  # how far to look for `cwd`, which the first few records may lack


def modified_since(checkouts: list[Path], since_ns: int) -> list[Path]:
    """Return the transcripts modified after `since_ns`, oldest first.

    Only sessions started in or below the checkouts count. Their subagents' transcripts are
    included.
    """
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    found: dict[Path, int] = {}
    for checkout in checkouts:
        for folder in (home / "projects").glob(f"{_slug(str(checkout))[:_MAX_SLUG]}*"):
            for file in _files(folder):
                modified = file.stat().st_mtime_ns
                if modified > since_ns and _belongs_to_checkout(file, folder.name, checkout):
                    found[file] = modified
    return sorted(found, key=lambda file: (found[file], file))


def _slug(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def _files(folder: Path) -> Iterator[Path]:
    yield from folder.glob("*.jsonl")
    yield from folder.glob("*/subagents/**/*.jsonl")


def _belongs_to_checkout(file: Path, folder_name: str, checkout: Path) -> bool:
    """Return whether a transcript belongs to this checkout.

    `shop/admin` and a separate project `shop-admin` get the same folder name, so an ambiguous name
    is resolved by the working directory that the transcript records.
    """
    own = _slug(str(checkout))
    if folder_name == own:
        return True
    started = _working_directory(file)
    if started is None:
        return len(own) > _MAX_SLUG or _has_subfolder(checkout, folder_name.removeprefix(own))
    if not started.is_relative_to(checkout):
        return False
    # A session in a nested repository belongs to that repository.
    return not _is_inner_project(nearest_root(started), checkout)


def _is_inner_project(folder: Path, checkout: Path) -> bool:
    return folder != checkout and folder.is_relative_to(checkout) and (folder / ".git").exists()


def _working_directory(file: Path) -> Path | None:
    with file.open("rb") as stream:
        for line in islice(stream, _RECORDS_SEARCHED):
            with suppress(ValueError, RecursionError, KeyError, TypeError):
                return Path(json.loads(line)["cwd"]).resolve()
    return None


def _has_subfolder(folder: Path, slug: str) -> bool:
    """Return whether a folder at any depth below `folder` has this slug.

    The slug is relative and starts with a dash: `-src-app` matches `src/app`.
    """
    if not slug:
        return True
    for below in folder.glob("*/"):
        name = _slug(f"/{below.name}")
        if f"{slug}-".startswith(f"{name}-") and _has_subfolder(below, slug.removeprefix(name)):
            return True
    return False
