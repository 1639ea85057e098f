"""The review and health pages."""

from __future__ import annotations

from collections import Counter

from learnsite.model import Problem
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row
from learnsite.workflows.review import waiting

_SEVERITIES = ("error", "warning", "info")


def review(site: Context) -> Listing:
    rows = [Row(entry, "", {"reason": [item.reason]}, item) for entry, item in waiting(site.catalog)]
    return Listing("review", rows, "waiting")


def health(site: Context) -> Listing:
    problems = sorted(findings(site), key=lambda problem: (_SEVERITIES.index(problem.severity), problem.code))
    places = {(entry.source, entry.line): entry for entry in site.catalog.entries}
    rows = [
        Row(
            site.loaded.resolver.pages.get(problem.path) or places.get((problem.path, problem.line)),
            labels.FINDINGS.get(problem.code) or problem.code.replace("-", " ").capitalize(),
            {"severity": [problem.severity], "code": [problem.code]},
            problem,
        )
        for problem in problems
    ]
    extras = {"counts": Counter(problem.severity for problem in problems), "costs": site.health.costs}
    return Listing("health", rows, "problem", header="health-summary", footer="always-loaded", extras=extras)


def findings(site: Context) -> list[Problem]:
    """Those that say nothing of an unpublished source, not even its name."""
    withheld, tree = site.catalog.withheld, site.loaded.tree

    def is_public(problem: Problem) -> bool:
        if problem.code == "unpublished-link" or problem.path in withheld:
            return False
        if problem.code == "ambiguous-link" and any(path in problem.message for path in withheld):
            return False
        return problem.path == "." or not tree.why_unpublished(problem.path)

    return list(filter(is_public, site.health.problems))
