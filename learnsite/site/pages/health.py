"""The health page: what is broken, stale or unused, and the size of what agents always load."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from learnsite.model.problem_codes import CODES
from learnsite.site.context import Context
from learnsite.site.page import Output
from learnsite.site.parts import pagination
from learnsite.site.parts.listings import Listing, Row


def outputs(site: Context) -> Iterator[Output]:
    if not (site.shows("health") and site.catalog.entries):
        return
    listing = Listing(
        section="health",
        make_rows=partial(_rows, site),
        layout="problem",
        header="health-summary",
        footer="always-loaded",
        make_extras=partial(_extras, site),
    )
    yield from pagination.outputs(site, listing)


def _rows(site: Context) -> Iterator[Row]:
    by_file = {entry.source: entry for entry in site.catalog.entries if entry.whole_file}
    by_line = {(entry.source, entry.line): entry for entry in site.catalog.entries}
    for problem in site.findings:
        yield Row(
            entry=by_file.get(problem.path) or by_line.get((problem.path, problem.line)),
            group=CODES[problem.code].label,
            facets={"severity": [problem.severity], "code": [problem.code]},
            item=problem,
        )


def _extras(site: Context) -> dict[str, object]:
    return {
        "counts": Counter(problem.severity for problem in site.findings),
        "costs": site.catalog.always_loaded,
    }
