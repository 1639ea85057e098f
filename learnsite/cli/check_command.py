"""`learnsite check`: report problems, and what agents always load."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli import FAILED, FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import (
    dry_run_option,
    hub,
    json_option,
    plan_json,
    print_json,
    print_plan,
    print_problems,
    printable,
    repository_option,
    say,
)
from learnsite.model.problem import Finding, Place
from learnsite.text.strings import count

if TYPE_CHECKING:
    from learnsite.catalog.health.report import Examined
    from learnsite.edits.plan import Plan
    from learnsite.model.catalog import Catalog
    from learnsite.source.config.hub import Hub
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
@repository_option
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
def command(
    since: str | None,
    repositories: tuple[str, ...],
    prints_all: bool,
    fix: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Report false claims, dead links and other problems.

    A claim is a path, name, command or version in a current note, and is checked against the code.
    Each finding has its file, line and remedy. The report also says how much text each agent loads
    at the start of a session. Exits 1 on a warning or an error.
    """
    from learnsite.catalog.health import report

    opened = hub()
    examine = partial(report.examine_each, opened, since, repositories)
    plan, examined = _mended(opened, examine, write=not dry_run) if fix else (None, examine())
    findings: list[Finding] = []
    lists: dict[str, list[dict[str, Any]]] = {"always_loaded": [], "loads": [], "skipped": []}
    for name, options, catalog, found in examined:
        findings += found
        if as_json:
            _add_to(lists, catalog, options, name)
        else:
            _print_findings(_shown(found, prints_all), prints_all, name)
        if not as_json and since is None:
            _print_overview(catalog, options, with_loads=not opened.listed)
    findings += report.of_members(opened)
    shown = _shown(findings, prints_all)
    if as_json:
        print_json(_report_json(findings, plan, written=not dry_run) | lists)
    else:
        _print_end(opened, plan, written=not dry_run)
        say(_summary_line(shown, since))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _print_annotations(shown, opened.options, err=as_json)
    if plan and plan.refused:
        sys.exit(FAILED)
    if any(finding.severity in ("error", "warning") for finding in findings):
        sys.exit(FOUND)


def _mended(
    opened: Hub, examine: Callable[[], Iterable[Examined]], *, write: bool
) -> tuple[Plan, Iterable[Examined]]:
    """Mend the one repository's claims. Return the plan, and what is found there afterwards."""
    from learnsite.catalog.health import report

    if opened.listed:
        raise click.UsageError("A hub writes into no repository, so --fix needs one, with -C.")
    (before,) = examine()
    plan = report.mend(before.options, before.catalog, before.findings, write=write)
    return plan, examine() if plan.changes and write else [before]


def _shown(findings: list[Finding], prints_all: bool) -> list[Finding]:
    return [one for one in findings if prints_all or one.code != "code-changed"]


def _add_to(
    lists: dict[str, list[dict[str, Any]]], catalog: Catalog, options: Options, repository: str
) -> None:
    """Add one repository's items to the lists of the JSON report."""
    from learnsite.catalog import skipped

    named = {"repository": repository} if repository else {}
    lists["always_loaded"] += (asdict(cost) | named for cost in catalog.always_loaded)
    lists["loads"] += (asdict(load) | named for load in catalog.loads)
    lists["skipped"] += (file._asdict() | named for file in skipped.find(catalog, options))


def _report_json(findings: list[Finding], plan: Plan | None, *, written: bool) -> dict[str, Any]:
    from learnsite.catalog.public_records import problems_json

    report = problems_json(findings)
    if plan is None:
        return report
    of_plan = plan_json(plan, written=written)
    return report | of_plan | {"problems": of_plan["problems"] + report["problems"]}


def _print_findings(findings: list[Finding], prints_all: bool, repository: str) -> None:
    """Print every error and warning, and unless `prints_all` only a few of each `info` code."""
    if repository:
        click.secho(f"\n{repository}{'' if findings else ': nothing found'}", bold=True)
    for (severity, code), group in groupby(findings, lambda one: (one.severity, one.code)):
        same_code = list(group)
        is_cut = severity == "info" and not prints_all
        shown = same_code[:_MAX_INFO_PER_CODE] if is_cut else same_code
        print_problems(shown, repository=repository)
        if more := len(same_code) - len(shown):
            say(f"info: and {more:,} more like these, which --all prints. [{code}]")
    if findings:
        hint = "To silence a finding, add a rule to the options in mkdocs.yml. For the first:"
        click.secho(printable(f"{hint}\n    {findings[0].ignore}"), dim=True)


def _print_overview(catalog: Catalog, options: Options, *, with_loads: bool) -> None:
    """Print what agents load, which files were skipped, and how many claims were checked."""
    from learnsite.catalog import skipped

    if with_loads:
        _print_loads(catalog)
    for line in skipped.summary(skipped.find(catalog, options)):
        say(line)
    if total := sum(checked.total for checked in catalog.claims.values()):
        failed = sum(len(checked.failed) for checked in catalog.claims.values())
        say(f"Checked {count(total, 'claim')} against the code: {failed:,} failed.")


def _print_end(opened: Hub, plan: Plan | None, *, written: bool) -> None:
    """Print which of a hub's members were left out, or what `--fix` has done."""
    if opened.listed:
        click.secho("\nAll repositories", bold=True)
        print_problems(opened.problems)
    if plan:
        diffs = [] if written else [change.diff() for change in plan.changes]
        print_plan(plan, diffs, written=written)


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


def _print_annotations(findings: list[Finding], options: Options, *, err: bool) -> None:
    """Print the findings for GitHub, which can show only those in the workflow's repository."""
    from learnsite.source.git.command import Git

    prefix = Git(options.root).prefix
    for finding in findings:
        for place in () if finding.repository else finding.places:
            say(_annotation(finding, place, prefix), err=err)


def _annotation(problem: Finding, place: Place, prefix: str) -> str:
    """Return the workflow command that makes GitHub show a problem at its line."""
    level = _GITHUB_LEVELS[problem.severity]
    file = _escaped(f"{prefix}/{place.path}".lstrip("/"), _SPECIAL_IN_PROPERTY)
    message = _escaped(f"{problem.message} {problem.remedy}", _SPECIAL_IN_MESSAGE)
    return f"::{level} file={file},line={place.line},title={problem.code}::{message}"


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in special})
