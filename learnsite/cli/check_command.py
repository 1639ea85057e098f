from __future__ import annotations

import os
import sys
from collections import Counter
from dataclasses import asdict

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import json_option, print_json, print_problems, project, say
from learnsite.model.problem import Problem

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Report the health of the repository's knowledge. Exits 1 on a warning or an error."""
    from learnsite.catalog import health
    from learnsite.catalog.records import problems_json
    from learnsite.source.git import Git
    from learnsite.text.words import count

    options = project().options
    catalog, problems = health.examine(options)
    found = Counter(problem.severity for problem in problems)
    if as_json:
        print_json(
            problems_json(problems) | {"always_loaded": list(map(asdict, catalog.always_loaded))}
        )
    else:
        # The worst last, where a terminal leaves them in view.
        print_problems(sorted(problems, key=lambda problem: -list(_LEVELS).index(problem.severity)))
        for cost in catalog.always_loaded:
            part = f"{cost.path}:{cost.line}: {cost.block or 'outside blocks'}"
            say(
                f"always loaded: {part}: {count(cost.lines, 'line')}, about {count(cost.tokens, 'token')}"
            )
        say(
            f"{count(found['error'], 'error')}, {count(found['warning'], 'warning')}, {found['info']} for information."
        )
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for problem in problems:
            say(_annotation(problem, Git(options.root).prefix), err=as_json)
    if found["error"] or found["warning"]:
        sys.exit(FOUND)


def _annotation(problem: Problem, prefix: str) -> str:
    def escaped(text: str, more: str = "") -> str:
        return "".join(
            f"%{ord(character):02X}" if character in f"%\r\n{more}" else character
            for character in text
        )

    file = escaped(f"{prefix}/{problem.path}".lstrip("/"), ":,")
    text = escaped(f"{problem.message} {problem.remedy}")
    return f"::{_LEVELS[problem.severity]} file={file},line={problem.line},title={problem.code}::{text}"
