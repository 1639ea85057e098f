"""Everything that `check` and the health page report."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from learnsite.catalog import duplicates, upkeep
from learnsite.catalog.load import load
from learnsite.edits.plan import Plan
from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem, Severity
from learnsite.source.options import Options
from learnsite.source.worktree import WorkTree
from learnsite.systems.sync import sync


def examine(options: Options) -> tuple[Catalog, list[Problem]]:
    """Load the work tree, and return it with all that is wrong in it."""
    source = WorkTree(options.root)
    advice = list(of_blocks(sync(options, write=False, source=source), options))
    catalog = load(source, options, advice=advice)
    found = [*catalog.problems, *catalog.advice, *_of_entries(catalog)]
    return catalog, options.without_ignored(found)


def published(catalog: Catalog, options: Options) -> list[Problem]:
    """Return the findings that a site may show."""
    return options.without_ignored([*catalog.public_problems, *_of_entries(catalog)])


def of_blocks(unwritten: Plan, options: Options) -> Iterator[Problem]:
    """Yield the findings for what sync has still to do."""
    # The catalog reports a file that is too long, whether or not a block has made it so.
    yield from (problem for problem in unwritten.problems if problem.code != "over-budget")
    severity: Severity = "info" if options.sync == "never" else "warning"
    for change in unwritten.changes:
        for block, line in change.blocks.items():
            message = f"Its {block} block is stale."
            remedy = "Run `learnsite sync`."
            yield Problem(severity, "stale-block", change.path, line, message, remedy)


def _of_entries(catalog: Catalog) -> Iterator[Problem]:
    yield from duplicates.find(catalog.entries)
    yield from upkeep.find(catalog, date.today())
