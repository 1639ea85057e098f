"""Collecting the findings that `check` and the health page report."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from learnsite.catalog.claims import fix
from learnsite.catalog.diff import new_problems
from learnsite.catalog.diff.difference import in_git
from learnsite.catalog.health import findings, own_pages
from learnsite.catalog.health.table import RULES
from learnsite.catalog.load import load
from learnsite.edits.apply import plan_and_write
from learnsite.edits.plan import Plan
from learnsite.model.catalog import Catalog
from learnsite.model.problem import Finding, Place, Problem, Severity
from learnsite.model.problem_codes import CLAIM_CODES
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member
from learnsite.source.config.options import Options
from learnsite.source.git import commits
from learnsite.source.protocol import Source
from learnsite.source.revision import Revision
from learnsite.source.worktree import WorkTree
from learnsite.systems.sync import unwritten_blocks


def examine(options: Options, since: str | None = None) -> tuple[Catalog, list[Finding]]:
    """Load the work tree, and return its catalog and findings.

    With `since`, return only the findings that are new since the merge base with that revision.
    """
    source = WorkTree(options.root)
    base = None if since is None else commits.merge_base(source.git, since)
    catalog, problems = _problems(source, options)
    if base:
        earlier = Revision(options.root, base.hash, source)
        earlier_catalog, earlier_problems = _problems(earlier, options)
        problems = [
            problem for problem in problems if problem.path == "." or in_git(problem.path, source)
        ]
        problems, earlier_problems = map(_with_claims_as_warnings, (problems, earlier_problems))
        problems = new_problems.find(
            problems, earlier_problems, (earlier_catalog, catalog), (earlier, source)
        )
    return catalog, findings.gather(problems, catalog)


class Examined(NamedTuple):
    """What `examine` has found in one repository of a hub."""

    repository: str  # the member's name, or "" for the hub's own notes
    options: Options
    catalog: Catalog
    findings: list[Finding]


def examine_each(
    hub: Hub, since: str | None = None, names: Collection[str] = ()
) -> Iterator[Examined]:
    """Examine each repository of a hub, or each of those named."""

    def examined(member: Member) -> Examined:
        options = hub.open(member).options
        catalog, found = examine(options, since)
        named = [replace(one, repository=member.name or None) for one in found]
        return Examined(member.name, options, catalog, named)

    return (result for _, result in hub.each(examined, names))


def of_members(hub: Hub) -> list[Finding]:
    """Return a finding for each member that a hub has had to leave out so far."""
    return [findings.of_group([problem]) for problem in hub.problems]


def _with_claims_as_warnings(problems: list[Problem]) -> list[Problem]:
    """Return the problems with every failed claim as a warning, since a branch must not add one."""
    return [
        replace(one, severity="warning") if one.code in CLAIM_CODES else one for one in problems
    ]


def _problems(source: Source, options: Options) -> tuple[Catalog, list[Problem]]:
    advice = list(sync_problems(unwritten_blocks(options, source), options))
    catalog = load(source, options, advice=advice)
    found = [*catalog.problems, *catalog.advice, *_of_rules(catalog)]
    found += own_pages.problems(source, options, catalog.claimed)
    return catalog, options.without_ignored(found)


def mend(options: Options, catalog: Catalog, found: list[Finding], *, write: bool) -> Plan:
    """Plan the corrections of the failed claims among some findings, and write them if asked."""
    reported = {(place, one.code, one.target) for one in found for place in one.places}
    claims = [
        (entry.source, claim)
        for entry, checked in catalog.claims.items()
        for claim in checked.failed
        if (Place(entry.source, claim.line), claim.code, claim.target) in reported
    ]
    return plan_and_write(options, partial(fix.edits, claims), write=write)


def published(catalog: Catalog, options: Options) -> list[Finding]:
    """Return the findings that a site may show."""
    problems = options.without_ignored([*catalog.public_problems, *_of_rules(catalog)])
    return findings.gather(problems, catalog)


def sync_problems(unwritten: Plan, options: Options) -> Iterator[Problem]:
    """Yield the problems of a sync plan, and a `stale-block` for each block it would rewrite."""
    # Skip `over-budget`: a health rule reports that, whether or not a block is the cause.
    yield from (problem for problem in unwritten.problems if problem.code != "over-budget")
    severity: Severity = "info" if options.sync == "never" else "warning"
    for change in unwritten.changes:
        for block, line in change.blocks.items():
            message = f"Its {block} block is stale."
            remedy = "Run `learnsite sync`."
            yield Problem(severity, "stale-block", change.path, line, message, remedy, block)


def _of_rules(catalog: Catalog) -> Iterator[Problem]:
    return (problem for rule in RULES for problem in rule(catalog))
