"""`learnsite sync`: bring the managed blocks up to date."""

from __future__ import annotations

import sys

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import dry_run_option, finish, json_option, project


@click.command()
@click.option(
    "--check",
    is_flag=True,
    help="Write nothing; name each stale block, and exit 1 if there is one.",
)
@click.option("--diff", is_flag=True, help="Write nothing; print the changes.")
@click.option(
    "--reset", is_flag=True, help="Rewrite blocks in their specified form, dropping all curation."
)
@dry_run_option
@json_option
def command(check: bool, diff: bool, reset: bool, dry_run: bool, as_json: bool) -> None:
    """Bring the managed blocks up to date."""
    from learnsite.source.worktree import WorkTree
    from learnsite.systems.sync import sync, sync_if_needed

    options = project().options
    write = not (check or diff or dry_run)
    if reset:
        plan = sync(options, write=write, reset=True)
    else:
        plan = sync_if_needed(options, WorkTree(options.root), write=write)
    lines = [change.diff() for change in plan.changes] if diff else []
    if check and plan.changes:
        lines.append("These blocks are stale. Run `learnsite sync`, and commit the result.")
    finish(plan, written=write, as_json=as_json, lines=lines)
    if check and plan.changes:
        sys.exit(FOUND)
