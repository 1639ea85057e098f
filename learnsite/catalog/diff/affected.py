"""The notes that a change to the code makes false, and those that cite what it changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from learnsite.catalog.claims import globs
from learnsite.catalog.diff.match_entries import Pair
from learnsite.model.catalog import Catalog
from learnsite.model.claims import FailedClaim
from learnsite.model.entry import Entry


class Affected(NamedTuple):
    """A current entry that a change makes false, or leaves alone although its code changes."""

    entry: Entry
    made_false: list[FailedClaim]
    paths: list[str]  # the changed files that it cites or covers, the most changed first
    line: int  # at which it cites the first of them


def find(
    pairs: Sequence[Pair], changed: Mapping[str, int], before: Catalog, after: Catalog
) -> list[Affected]:
    """Return the affected entries: those made false, and then those whose code changed most.

    `changed` has the number of changed lines in each file of code.
    """
    found = []
    files = sorted(changed)
    for pair in pairs:
        old, new = pair
        if new is None or new.layer != "current":
            continue
        lines = dict.fromkeys(_covered(new, files), new.line)
        # Only the earlier catalog cites a file whose removal is not yet committed.
        earlier = before.citations.get(old, ()) if old else ()
        citations = reversed([*after.citations.get(new, ()), *earlier])
        lines |= {one.path: one.line for one in citations if one.path in changed}
        paths = sorted(lines, key=lambda path: (-changed[path], path))
        made_false = _newly_failed(before.stale(old) if old else (), after.stale(new))
        if made_false or (paths and pair.verb is None):
            found.append(Affected(new, made_false, paths, lines[paths[0]] if paths else new.line))
    return sorted(found, key=lambda one: _importance(one, changed))


def _covered(entry: Entry, files: Sequence[str]) -> list[str]:
    return [path for pattern in globs.of(entry) for path in globs.matching(pattern, files)]


def _newly_failed(old: Sequence[FailedClaim], new: Sequence[FailedClaim]) -> list[FailedClaim]:
    """Return the claims that did not fail before, at whichever line."""
    unmatched = Counter((claim.code, claim.target) for claim in old)
    found = []
    for claim in new:
        unmatched[claim.code, claim.target] -= 1
        if unmatched[claim.code, claim.target] < 0:
            found.append(claim)
    return found


def _importance(affected: Affected, changed: Mapping[str, int]) -> tuple[bool, int]:
    """Return the sort key. It goes by one file, or a rule that covers all would always be first."""
    return not affected.made_false, -changed[affected.paths[0]] if affected.paths else 0
