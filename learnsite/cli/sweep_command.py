"""`learnsite sweep`: gather the lessons of canon's tickets."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import dry_run_option, json_option, project, report_plan

# The label of each list of tickets in the text report.
_LABELS = {
    "added": "Added",
    "updated": "Updated",
    "archived": "Archived",
    "pruned": "Pruned",
    "newer": "Source is newer than the row (`sweep ID --refresh` takes it)",
    "differs": (
        "The Finding differs from its source, and was kept "
        "(`sweep ID --refresh` takes the source's)"
    ),
    "absent": "Source is absent, row kept (`--prune` removes it)",
    "already_archived": "Already archived, and left there",
}


@click.command(cls=Command)
@click.argument("ticket", metavar="[ID]", required=False)
@click.option(
    "--full", is_flag=True, help="Sweep every ticket: add missing rows, and report stale ones."
)
@click.option(
    "--finding",
    metavar="TEXT",
    help="The row's lesson, instead of the one in the ticket.",
)
@click.option(
    "--refresh",
    is_flag=True,
    help="Replace the lesson in an existing row with the ticket's; with --full, in every row.",
)
@click.option(
    "--prune",
    is_flag=True,
    help="With `--full`, remove each row whose ticket has no `learnings.md` here.",
)
@dry_run_option
@json_option
@example("Sweep every ticket:", "sweep --full")
@example(
    "Sweep one, with your own wording:",
    'sweep t-e7a3 --finding "Test retries against a slow fake."',
)
def command(
    ticket: str | None,
    full: bool,
    finding: str | None,
    refresh: bool,
    prune: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Gather the lessons of tickets into LEARNINGS.md (canon).

    canon is a workflow for agents that keeps tickets in `.tickets/`, where each may leave a
    `learnings.md`. This command gives each a row in `LEARNINGS.md`. Give the ID of one
    ticket, or `--full`.

    A row may be the only copy of its lesson, so try `--refresh` and `--prune` with `--dry-run`
    first.
    """
    from learnsite.systems.canon.commands import SweepRequest, sweep
    from learnsite.text import secrets
    from learnsite.text.privacy import marks

    if full == (ticket is not None):
        raise click.UsageError("Give either a ticket id or --full.")
    if finding is not None and (full or refresh or not finding.strip()):
        raise click.UsageError(
            "--finding takes some text and one ticket id, and does not go with --refresh."
        )
    if prune and not full:
        raise click.UsageError("--prune needs --full.")
    marks.refuse(finding or "", "--finding")
    finding = secrets.redact(finding or "")
    request = SweepRequest(ticket=ticket, finding=finding, refresh=refresh, prune=prune)
    plan, report = sweep(project().options, request, write=not dry_run)
    fields = asdict(report)
    report_plan(
        plan,
        written=not dry_run,
        as_json=as_json,
        lines=_report_lines(ticket, fields),
        fields=fields,
    )


def _report_lines(ticket: str | None, report: dict[str, Any]) -> list[str]:
    """Return the lines of the text report."""
    if ticket and report["absent"]:
        return [f"{ticket} has no learnings.md, so there is nothing to sweep."]
    lines = []
    for name, label in _LABELS.items():
        if report[name]:
            lines.append(f"{label}: {', '.join(report[name])}")
    if report["advisory"]:
        lines.append(report["advisory"])
    return lines
