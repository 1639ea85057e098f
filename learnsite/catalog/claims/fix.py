"""Mending the failed claims that have exactly one right answer, for `check --fix`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from learnsite.model.claims import FailedClaim
from learnsite.model.edit import Edit
from learnsite.source.tree import Tree

COMMAND = "learnsite check --fix"
_BLOCK = "claims"  # the name of the change in reports


def can_mend(claim: FailedClaim, line: str) -> bool:
    """Return whether a claim's target can be told apart in its line, as the file has it.

    A path means the same wherever it stands, but the same number may be another tool's version.
    """
    found = len(_pattern([claim.target]).findall(line))
    return found == 1 if claim.code == "wrong-version" else found > 0


def edits(claims: Iterable[tuple[str, FailedClaim]], tree: Tree) -> Iterator[Edit]:
    """Yield an edit for each file in which some claims, given with their files, can be mended."""
    by_file: dict[str, dict[int, dict[str, str]]] = {}
    for path, claim in claims:
        if claim.correction:
            corrections = by_file.setdefault(path, {}).setdefault(claim.line, {})
            corrections[claim.target] = claim.correction
            if claim.new_label:
                corrections[claim.quote.words] = claim.new_label
    for path, by_line in by_file.items():
        lines = enumerate((tree.text(path) or "").split("\n"), start=1)
        mended = {
            (number, line): _mended(line, by_line[number])
            for number, line in lines
            if number in by_line
        }
        yield Edit(path, _BLOCK, partial(_with_lines, mended))


def _mended(line: str, corrections: Mapping[str, str]) -> str:
    """Replace all targets at once, since one's correction may be another's target."""
    return _pattern(corrections).sub(lambda found: corrections[found[0]], line)


def _with_lines(mended: Mapping[tuple[int, str], str], text: str) -> str:
    numbered = enumerate(text.split("\n"), start=1)
    return "\n".join(mended.get((number, line), line) for number, line in numbered)


def _pattern(targets: Iterable[str]) -> re.Pattern[str]:
    """Return the pattern for targets that are not part of a longer path or number."""
    choices = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
    return re.compile(rf"(?<![\w./\\^~-])(?:{choices})(?![\w/\\]|[.-]\w|[:,–]\d)", re.ASCII)
