"""Reporting files that someone put into the output folder, and that a build then removed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from learnsite.site.page import SCRIPT

_GENERATED_FOLDERS = ("assets", "pagefind", "search")
_GENERATED_ENDINGS = (".html", "index.md", "rows.json")  # these come and go with the notes
_MAX_NAMED = 5  # files in one notice


def candidates(folder: Path) -> list[Path]:
    """Return the files in the folder that do not look like build output.

    Top-level dot-folders are not searched, since a build does not remove them. Nor are the sites
    of a hub's members.
    """
    found = []
    for current, below, names in os.walk(folder):
        if current == str(folder):
            below[:] = [
                name
                for name in below
                if name not in _GENERATED_FOLDERS
                and not (name.startswith(".") or (folder / name / SCRIPT).is_file())
            ]
            found += [folder / name for name in names if name != "feed.xml"]
        else:
            found += [
                Path(current, name) for name in names if not name.endswith(_GENERATED_ENDINGS)
            ]
    return found


def notice(earlier: Iterable[Path], folder: Path) -> list[str]:
    """Return a message that names the `earlier` files that no longer exist, if there are any."""
    gone = sorted(file.relative_to(folder).as_posix() for file in earlier if not file.exists())
    if not gone:
        return []
    named = ", ".join(gone[:_MAX_NAMED])
    if len(gone) > _MAX_NAMED:
        named += f" and {len(gone) - _MAX_NAMED} more"
    advice = "A file of your own, such as CNAME, belongs in docs_dir."
    return [f"Removed from the output folder: {named}. {advice}"]
