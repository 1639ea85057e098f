from __future__ import annotations

import sys
from dataclasses import asdict

import click

from learnsite.cli import FAILED, FOUND
from learnsite.cli.shared import dry_run_option, json_option, print_json, print_problems, project, say


@click.command()
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a block is stale.")
@click.option("--diff", is_flag=True, help="Write nothing; print the changes.")
@dry_run_option
@json_option
def command(check: bool, diff: bool, dry_run: bool, as_json: bool) -> None:
    """Bring the managed blocks up to date."""
    from learnsite.workflows.sync import sync

    write = not (check or diff or dry_run)
    plan = sync(project().options, write=write)
    if as_json:
        changes = [{"path": change.path, "blocks": change.blocks, "diff": change.diff()} for change in plan.changes]
        print_json({"written": write, "changes": changes, "problems": list(map(asdict, plan.problems))})
    else:
        verb = "Updated" if write else "Stale:" if check else "Would update"
        for change in plan.changes:
            say(f"{verb} {change.path} ({', '.join(change.blocks)})", err=diff)
            if diff:
                say(change.diff())
        print_problems(plan.problems, err=True)
        if not plan.changes and not plan.refused:
            say("All blocks are up to date.", err=diff)
    if plan.refused or (check and plan.changes):
        sys.exit(FAILED if plan.refused else FOUND)
