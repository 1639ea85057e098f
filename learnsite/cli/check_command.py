"""`learnsite check`: report problems, and what agents always load."""

from __future__ import annotations

import os
import sys
from collections import Counter
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli import FAILED, FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import (
    dry_run_option,
    json_option,
    plan_json,
    print_json,
    print_plan,
    print_problems,
    printable,
    project,
    say,
)
from learnsite.model.problem import Finding, Place
from learnsite.text.strings import count

if TYPE_CHECKING:
    from learnsite.edits.plan import Plan
    from learnsite.model.catalog import Catalog
    from learnsite.source.config.options import Options

_MAX_INFO_PER_CODE = 10  # how many `info` findings of each code are printed by default
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
# The characters that must be percent-encoded in GitHub's workflow commands.
_SPECIAL_IN_MESSAGE = "%\r\n"
_SPECIAL_IN_PROPERTY = "%\r\n:,"


@click.command(cls=Command)
@click.option(
    "--since",
    metavar="BASE",
    help="Report only what is new since your branch left this branch, tag or commit.",
)
@click.option(
    "--all",
    "prints_all",
    is_flag=True,
    help=f"Print all `info` findings, instead of {_MAX_INFO_PER_CODE} per problem code, "
    "and the notes whose code has merely changed.",
)
@click.option(
    "--fix",
    is_flag=True,
    help="First mend each renamed path, moved line and version that has one right answer.",
)
@dry_run_option
@json_option
@example("Check the whole repository:", "check")
@example("Fail only on this branch's problems:", "check --since main")
@example("See what can be mended without you:", "check --fix --dry-run")
def command(since: str | None, prints_all: bool, fix: bool, dry_run: bool, as_json: bool) -> None:
    """Report false claims, dead links and other problems.

    A claim is a path, name, command or version in a current note, and is checked against the code.
    Each finding has its file, line and remedy. The report also says how much text each agent loads
    at the start of a session. Exits 1 on a warning or an error.
    """
    from learnsite.catalog.health import report
    from learnsite.source.git.command import Git

    options = project().options
    catalog, findings = report.examine(options, since)
    plan = report.mend(options, catalog, findings, write=not dry_run) if fix else None
    if plan and plan.changes and not dry_run:
        catalog, findings = report.examine(options, since)
    shown = [one for one in findings if prints_all or one.code != "code-changed"]
    if as_json:
        print_json(_report_json(findings, catalog, options, plan, written=not dry_run))
    else:
        _print_findings(shown, most=len(shown) if prints_all else _MAX_INFO_PER_CODE)
        if since is None:
            _print_overview(catalog, options)
        if plan:
            diffs = [change.diff() for change in plan.changes] if dry_run else []
            print_plan(plan, diffs, written=not dry_run)
        say(_summary_line(shown, since))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        prefix = Git(options.root).prefix
        for finding in shown:
            for place in finding.places:
                say(_annotation(finding, place, prefix), err=as_json)
    if plan and plan.refused:
        sys.exit(FAILED)
    if any(finding.severity in ("error", "warning") for finding in findings):
        sys.exit(FOUND)


def _report_json(
    findings: list[Finding], catalog: Catalog, options: Options, plan: Plan | None, *, written: bool
) -> dict[str, Any]:
    from learnsite.catalog import skipped
    from learnsite.catalog.public_records import problems_json

    report = problems_json(findings) | {
        "always_loaded": [asdict(cost) for cost in catalog.always_loaded],
        "loads": [asdict(load) for load in catalog.loads],
        "skipped": [file._asdict() for file in skipped.find(catalog, options)],
    }
    if plan is None:
        return report
    of_plan = plan_json(plan, written=written)
    return report | of_plan | {"problems": of_plan["problems"] + report["problems"]}


def _print_findings(findings: list[Finding], most: int) -> None:
    """Print every error and warning, and at most `most` info findings of each code."""
    for (severity, code), group in groupby(findings, lambda one: (one.severity, one.code)):
        same_code = list(group)
        shown = same_code[:most] if severity == "info" else same_code
        print_problems(shown)
        if more := len(same_code) - len(shown):
            say(f"info: and {more:,} more like these, which --all prints. [{code}]")
    if findings:
        hint = "To silence a finding, add a rule to the options in mkdocs.yml. For the first:"
        click.secho(printable(f"{hint}\n    {findings[0].ignore}"), dim=True)


def _print_overview(catalog: Catalog, options: Options) -> None:
    """Print what agents load, which files were skipped, and how many claims were checked."""
    from learnsite.catalog import skipped

    _print_loads(catalog)
    for line in skipped.summary(skipped.find(catalog, options)):
        say(line)
    if total := sum(checked.total for checked in catalog.claims.values()):
        failed = sum(len(checked.failed) for checked in catalog.claims.values())
        say(f"Checked {count(total, 'claim')} against the code: {failed:,} failed.")


def _print_loads(catalog: Catalog) -> None:
    """Print the size of each always-loaded part of a file, and each agent's total."""
    from learnsite.model.hosts import AGENTS

    for cost in catalog.always_loaded:
        part = f"{cost.path}:{cost.line}: {cost.block or 'outside blocks'}"
        size = f"{count(cost.lines, 'line')}, about {count(cost.tokens, 'token')}"
        say(f"always loaded: {part}: {size}")
    for agent, label in AGENTS.items():
        own = [load for load in catalog.loads if load.agent == agent]
        if own:
            always = [load.tokens for load in own if load.when == "always"]
            size = f"{count(len(always), 'file')}, about {count(sum(always), 'token')}"
            say(f"{label} loads {size} at the start, and {len(own) - len(always)} more as needed.")


def _summary_line(findings: list[Finding], since: str | None) -> str:
    found = Counter(finding.severity for finding in findings)
    errors = count(found["error"], "error")
    warnings = count(found["warning"], "warning")
    counts = f"{errors}, {warnings}, {found['info']} for information."
    return counts if since is None else f"New since {since or 'the base'}: {counts}"


def _annotation(problem: Finding, place: Place, prefix: str) -> str:
    """Return the workflow command that makes GitHub show a problem at its line."""
    level = _GITHUB_LEVELS[problem.severity]
    file = _escaped(f"{prefix}/{place.path}".lstrip("/"), _SPECIAL_IN_PROPERTY)
    message = _escaped(f"{problem.message} {problem.remedy}", _SPECIAL_IN_MESSAGE)
    return f"::{level} file={file},line={place.line},title={problem.code}::{message}"


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in special})
