"""`learnsite check`: report problems, and what agents always load."""

from __future__ import annotations

import os
import sys
from collections import Counter
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

import click

from learnsite.cli import FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import json_option, print_json, print_problems, printable, project, say
from learnsite.model.problem import Finding, Place
from learnsite.text.strings import count

if TYPE_CHECKING:
    from learnsite.model.catalog import Catalog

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
    help=f"Print all `info` findings, instead of {_MAX_INFO_PER_CODE} per problem code.",
)
@json_option
@example("Check the whole repository:", "check")
@example("Fail only on this branch's problems:", "check --since main")
def command(since: str | None, prints_all: bool, as_json: bool) -> None:
    """Report dead links, outdated notes and other problems.

    Each finding has its file, line and remedy. The report also says how much text each agent loads
    at the start of a session. Exits 1 on a warning or an error.
    """
    from learnsite.catalog import skipped
    from learnsite.catalog.health import report
    from learnsite.catalog.public_records import problems_json
    from learnsite.source.git.command import Git

    options = project().options
    catalog, problems = report.examine(options, since)
    if as_json:
        always_loaded = [asdict(cost) for cost in catalog.always_loaded]
        loads = [asdict(load) for load in catalog.loads]
        files = [file._asdict() for file in skipped.find(catalog, options)]
        further = {"always_loaded": always_loaded, "loads": loads, "skipped": files}
        print_json(problems_json(problems) | further)
    else:
        _print_findings(problems, most=len(problems) if prints_all else _MAX_INFO_PER_CODE)
        if since is None:
            _print_loads(catalog)
            for line in skipped.summary(skipped.find(catalog, options)):
                say(line)
        say(_summary_line(problems, since))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        prefix = Git(options.root).prefix
        for problem in problems:
            for place in problem.places:
                say(_annotation(problem, place, prefix), err=as_json)
    if any(problem.severity in ("error", "warning") for problem in problems):
        sys.exit(FOUND)


def _print_findings(findings: list[Finding], most: int) -> None:
    """Print every error and warning, and at most `most` info findings of each code."""
    for (severity, code), group in groupby(findings, lambda one: (one.severity, one.code)):
        same_code = list(group)
        shown = same_code[:most] if severity == "info" else same_code
        for finding in shown:
            print_problems([finding])
            click.secho(printable(f"    {finding.ignore}"), dim=True)
        if more := len(same_code) - len(shown):
            say(f"info: and {more:,} more like these, which --all prints. [{code}]")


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
