"""The review and health pages."""

from __future__ import annotations

from collections import Counter

from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row

_SEVERITIES = ("error", "warning", "info")


def review(site: Context) -> Listing:
    rows = [Row(entry, "", {"reason": [item.reason]}, item) for entry, item in site.waiting]
    return Listing("review", rows, "waiting")


def health(site: Context) -> Listing:
    problems = sorted(
        site.findings, key=lambda problem: (_SEVERITIES.index(problem.severity), problem.code)
    )
    pages = {entry.source: entry for entry in site.catalog.entries if entry.whole_file}
    places = {(entry.source, entry.line): entry for entry in site.catalog.entries}
    rows = [
        Row(
            pages.get(problem.path) or places.get((problem.path, problem.line)),
            labels.FINDINGS.get(problem.code) or problem.code.replace("-", " ").capitalize(),
            {"severity": [problem.severity], "code": [problem.code]},
            problem,
        )
        for problem in problems
    ]
    extras = {
        "counts": Counter(problem.severity for problem in problems),
        "costs": site.catalog.always_loaded,
    }
    return Listing(
        "health", rows, "problem", header="health-summary", footer="always-loaded", extras=extras
    )
