"""Telling, without loading anything, whether the search index still fits the repository.

The hook asks this at every edit, and most edits are to code that no note cites.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from learnsite.source.git.command import Git, output_is_unchanged
from learnsite.source.observations import Observations

# The index rests on these answers alone. The others change with every edit to the code.
_SUBCOMMANDS = ("ls-files", "rev-parse")
_UNSTAGED = ("ls-files", "-z", "--modified", "--others", "--exclude-standard")
_MAX_NEWLY_UNSTAGED = 50  # files; each is read at every check, until the index is updated


def unstaged(root: Path) -> set[str]:
    """Return the files that are new, changed or deleted, and not yet staged."""
    return set(filter(None, (Git(root).run(*_UNSTAGED) or "").split("\0")))


def record(observations: Observations, unstaged_before: set[str]) -> dict[str, Any]:
    """Return what `is_current` needs, as JSON data. Get `unstaged_before` before the load."""
    answers = [one for one in observations.answers if one[1][0] in _SUBCOMMANDS]
    return observations.as_json() | {"answers": answers, "unstaged": sorted(unstaged_before)}


def is_current(recorded: dict[str, Any]) -> bool:
    """Return whether the files and git would still give the same index."""
    observations = Observations.from_json(recorded)
    checks = [partial(output_is_unchanged, answer) for answer in recorded["answers"]]
    if observations.missing_words or observations.missing_names:
        checks.append(partial(_still_lacks, observations, set(recorded["unstaged"])))
    return _all_at_once([*checks, lambda: not observations.files_have_changed()])


def _still_lacks(observations: Observations, unstaged_before: set[str]) -> bool:
    """Return whether the words and names that claims sought in vain are in no other file now."""
    others = unstaged(Path(observations.root)) ^ unstaged_before
    return len(others) <= _MAX_NEWLY_UNSTAGED and not any(map(observations.has_missing, others))


def _all_at_once(checks: list[Callable[[], bool]]) -> bool:
    """Return whether every check passes. Most only wait for git, so they run side by side."""
    passed: list[bool] = []
    threads = [threading.Thread(target=lambda one=one: passed.append(one())) for one in checks]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return passed == [True] * len(checks)
