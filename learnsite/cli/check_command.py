from __future__ import annotations

import sys
from collections import Counter

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import json_option, print_json, print_problems, project, say


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Report problems. Exits 1 on a warning or an error."""
    from learnsite.text.words import count
    from learnsite.workflows.load import load
    from learnsite.workflows.records import problems_json

    problems = load(project().options).catalog.problems
    found = Counter(problem.severity for problem in problems)
    if as_json:
        print_json(problems_json(problems))
    else:
        print_problems(problems)
        say(f"{count(found['error'], 'error')}, {count(found['warning'], 'warning')}, {found['info']} for information.")
    if found["error"] or found["warning"]:
        sys.exit(FOUND)
