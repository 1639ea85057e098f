"""Measuring how many labelled statements `check` warns of, and what checking claims costs."""

from __future__ import annotations

import csv
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import measure
from learnsite.model.problem_codes import CLAIM_CODES

# The command, with or without its claims.
_CHECK = """
import sys
from learnsite.catalog.claims import check
from learnsite.cli import run
if sys.argv.pop() == "without":
    check.run = lambda *arguments: {}
run()
"""


class Statement(NamedTuple):
    """A row of the file of labels."""

    repository: str
    commit: str
    path: str
    line: int
    target: str
    is_stale: bool


def statements_in(file: Path) -> dict[tuple[str, str], list[Statement]]:
    """Return the statements in a tab-separated file, by their repository and commit."""
    lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
    found = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        place = row["repository"], row["commit"]
        is_stale = row["label"] == "stale"
        found[place].append(
            Statement(*place, row["path"], int(row["line"]), row["target"], is_stale)
        )
    return found


def check_out(clone: Path, commit: str, folder: Path) -> Path:
    """Check a commit of a clone out into a new folder, and leave the clone as it is."""
    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, folder], check=True)

    def git(*arguments: str) -> bytes:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).stdout

    git("checkout", "--force", commit)
    # A mirror may lack its largest files, which must not count as removed.
    for path in filter(None, git("ls-files", "-z", "--deleted").decode().split("\0")):
        git("update-index", "--skip-worktree", "--", path)
    return folder


def warned_of(
    program: Path, repository: Path, statements: Sequence[Statement]
) -> Iterator[Statement]:
    """Yield the statements that `check` warns of, at their lines."""
    done = subprocess.run([program, "check", "--json"], cwd=repository, capture_output=True)
    targets = defaultdict(list)
    for finding in json.loads(done.stdout)["problems"]:
        if finding["code"] in CLAIM_CODES and finding["severity"] == "warning":
            for place in finding["places"]:
                targets[place["path"], place["line"]].append(finding["target"])
    for one in statements:  # a label may give more or less of the token, such as its line number
        if any(found in one.target or one.target in found for found in targets[one.path, one.line]):
            yield one


def time_check(repository: Path, claims: str) -> measure.Run:
    """Time `check`. `claims` is "with" or "without"."""
    return measure.run([sys.executable, "-c", _CHECK, "check", claims], repository, accept=(0, 1))
