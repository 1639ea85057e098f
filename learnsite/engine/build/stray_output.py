"""Files that someone has put into an output folder, and that the next run removes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

_MADE_FOLDERS = ("assets", "pagefind", "search")
_MADE_ENDINGS = (".html", "index.md", "rows.json")  # these come and go with the notes
_MAX_NAMED = 5  # files in one notice


def candidates(folder: Path) -> list[Path]:
    """Return the files in the folder that are of no kind that a build makes.

    Dot-folders at its top are not searched, since a build spares them.
    """
    found = []
    for current, below, names in os.walk(folder):
        if current == str(folder):
            below[:] = [
                name for name in below if name not in _MADE_FOLDERS and not name.startswith(".")
            ]
            found += [folder / name for name in names if name != "feed.xml"]
        else:
            found += [Path(current, name) for name in names if not name.endswith(_MADE_ENDINGS)]
    return found


def notice(earlier: Iterable[Path], folder: Path) -> list[str]:
    """Return what to tell the user of those among the earlier files that are gone now."""
    gone = sorted(file.relative_to(folder).as_posix() for file in earlier if not file.exists())
    if not gone:
        return []
    named = ", ".join(gone[:_MAX_NAMED])
    if len(gone) > _MAX_NAMED:
        named += f" and {len(gone) - _MAX_NAMED} more"
    advice = "A file of your own, such as CNAME, belongs in docs_dir."
    return [f"Removed from the output folder: {named}. {advice}"]
