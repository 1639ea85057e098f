"""`learnsite session`: write a session's findings into a vault."""

from __future__ import annotations

import sys
from typing import BinaryIO

import click

from learnsite.cli import FAILED, FOUND
from learnsite.cli.help import Group, example
from learnsite.cli.shared import (
    dry_run_option,
    json_option,
    load_catalog,
    print_json,
    print_problems,
    project,
)


@click.group(cls=Group)
def command() -> None:
    """Save a session's findings as linked notes (session-learn).

    session-learn is a skill that keeps a vault: a wiki of small, linked notes, with their sources,
    a log and a queue of open questions.
    """


@command.command()
@click.option(
    "--from",
    "given",
    required=True,
    type=click.File("rb"),
    metavar="FILE",
    help="The session as JSON, with a `session_id` and `signals`; `-` for standard input.",
)
@dry_run_option
@json_option
@example("Record a session that an agent has summed up:", "session close --from session.json")
def close(given: BinaryIO, dry_run: bool, as_json: bool) -> None:
    """Write a session's findings into the vault, and check them.

    A finding is called a signal. It has a `type` (concept, entity, correction, pattern, idea,
    decision or gap), a `title`, a `body` and `evidence`. A claim without evidence becomes an open
    question.

    Prints a receipt, which is JSON even without `--json`. Exits 1 unless everything was written and
    checked, or 3 if a write was refused.
    """
    from learnsite.systems.vault import commands as session

    opened = project()
    plan, receipt = session.close(
        opened.options,
        given.read(),
        lambda: load_catalog(opened),
        where="--from",
        write=not dry_run,
    )
    print_json(receipt | {"written": not dry_run})
    errors = [problem for problem in plan.problems if problem.severity == "error"]
    print_problems(errors, err=True)
    if plan.refused or receipt["status"] == session.BLOCKED_PERMISSION:
        sys.exit(FAILED)
    if receipt["status"] != session.COMMITTED:
        sys.exit(FOUND)
