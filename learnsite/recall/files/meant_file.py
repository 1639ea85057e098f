"""Finding the file that someone means by a path, or by a tail of one."""

from __future__ import annotations

from pathlib import Path

from learnsite.errors import UsageError
from learnsite.text.paths import is_inside

_MAX_LISTED = 8


def find(typed: str, working: Path, root: Path) -> Path:
    """Return the file at a path from `working`, or else the only one whose path ends that way.

    With no such file, the path stands as it is: a scope also covers a file that is yet to be made.
    """
    tail = typed.replace("\\", "/").removeprefix("./")
    if (working / typed).exists() or not is_inside(tail):
        return working / typed
    if (root / tail).exists():
        return root / tail

    from learnsite.source.code_files import CodeFiles  # slow to import, and seldom needed
    from learnsite.source.worktree import WorkTree

    found = sorted(path for path in CodeFiles(WorkTree(root)).paths if path.endswith(f"/{tail}"))
    if len(found) > 1:
        listed = ", ".join(found[:_MAX_LISTED])
        raise UsageError(f"{len(found)} files end in '{tail}'. Give more of the path: {listed}")
    return root / found[0] if found else working / typed
