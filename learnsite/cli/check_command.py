"""`learnsite check`: report problems, and what agents always load."""

from __future__ import annotations

import os
import sys
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import json_option, print_json, print_problems, project, say
from learnsite.model.problem import Problem

if TYPE_CHECKING:
    from learnsite.model.catalog import Catalog

# The worst come last, where a terminal leaves them in view.
_PRINTING_ORDER = ("info", "warning", "error")
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
# What GitHub's workflow commands cannot hold as it is.
_SPECIAL_IN_MESSAGE = "%\r\n"
_SPECIAL_IN_PROPERTY = "%\r\n:,"


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Report the health of the repository's knowledge. Exits 1 on a warning or an error."""
    from learnsite.catalog import health
    from learnsite.catalog.records import problems_json
    from learnsite.source.git import Git

    options = project().options
    catalog, problems = health.examine(options)
    if as_json:
        always_loaded = [asdict(cost) for cost in catalog.always_loaded]
        loads = [asdict(load) for load in catalog.loads]
        print_json(problems_json(problems) | {"always_loaded": always_loaded, "loads": loads})
    else:
        _print_report(catalog, problems)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        prefix = Git(options.root).prefix
        for problem in problems:
            say(_annotation(problem, prefix), err=as_json)
    if any(problem.severity in ("error", "warning") for problem in problems):
        sys.exit(FOUND)


def _print_report(catalog: Catalog, problems: list[Problem]) -> None:
    from learnsite.model.catalog import AGENTS
    from learnsite.text.words import count

    print_problems(sorted(problems, key=lambda problem: _PRINTING_ORDER.index(problem.severity)))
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
    found = Counter(problem.severity for problem in problems)
    errors = count(found["error"], "error")
    warnings = count(found["warning"], "warning")
    say(f"{errors}, {warnings}, {found['info']} for information.")


def _annotation(problem: Problem, prefix: str) -> str:
    """Return the workflow command that makes GitHub show a problem at its line."""
    level = _GITHUB_LEVELS[problem.severity]
    file = _escaped(f"{prefix}/{problem.path}".lstrip("/"), _SPECIAL_IN_PROPERTY)
    message = _escaped(f"{problem.message} {problem.remedy}", _SPECIAL_IN_MESSAGE)
    return f"::{level} file={file},line={problem.line},title={problem.code}::{message}"


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in special})
