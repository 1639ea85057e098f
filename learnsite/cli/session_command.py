"""`learnsite session`."""

from __future__ import annotations

import sys
from typing import BinaryIO

import click

from learnsite.cli import FAILED, FOUND
from learnsite.cli.shared import (
    catalog_of,
    dry_run_option,
    json_option,
    print_json,
    print_problems,
    project,
)


@click.group()
def command() -> None:
    """Close a session into the vault."""


@command.command()
@click.option(
    "--from",
    "given",
    required=True,
    type=click.File("rb"),
    help="The session as JSON; - for standard input.",
)
@dry_run_option
@json_option
def close(given: BinaryIO, dry_run: bool, as_json: bool) -> None:
    """Write a session's signals as notes, check them, and print the receipt, which is JSON in any
    case.
    """
    from learnsite.systems.vault import commands as session

    opened = project()
    plan, receipt = session.close(
        opened.options,
        given.read(),
        lambda: catalog_of(opened),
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
