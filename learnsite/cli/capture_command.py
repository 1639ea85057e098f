from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from learnsite.cli.shared import dry_run_option, finish, json_option, print_json, project

if TYPE_CHECKING:
    from learnsite.systems.atl.commands import Batch, Captured


@click.command()
@click.option(
    "--transcripts",
    metavar="A,B",
    help="Read these. By default, this project's new Claude Code transcripts.",
)
@click.option(
    "--from",
    "given",
    type=click.File("rb"),
    help="A JSON list of judged learnings; - for standard input.",
)
@click.option(
    "--pending", is_flag=True, help="Only print the unprocessed markers, as --from takes them."
)
@click.option(
    "--agent",
    default="main",
    show_default=True,
    help="Whose journal takes a learning that names no agent.",
)
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The state file, in place of atl's.",
)
@click.option("--push", is_flag=True, help="Commit the files written, and push.")
@dry_run_option
@json_option
def command(
    transcripts: str | None,
    given: BinaryIO | None,
    pending: bool,
    agent: str,
    state: Path | None,
    push: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Record learnings in the journal, the wiki, children and skills."""
    from learnsite.systems.atl import commands as capture

    if given and (transcripts or pending):
        raise click.UsageError("--from goes with neither --transcripts nor --pending.")
    options = project().options
    files = (
        [Path(name.strip()).expanduser() for name in transcripts.split(",") if name.strip()]
        if transcripts
        else None
    )
    batch = (
        capture.handed_in(options, given.read(), state)
        if given
        else capture.pending(options, files, state)
    )
    if pending and as_json:
        print_json({"learnings": batch.learnings})
    elif pending:
        click.echo(json.dumps(batch.learnings, indent=2))
    else:
        done = capture.capture(options, batch, agent, write=not dry_run, push=push)
        fields = {
            "journalled": done.outcome.journalled,
            "proposals": [
                {"id": proposal.id, "text": proposal.text} for proposal in done.outcome.proposed
            ],
            "warnings": done.outcome.warnings,
            "push": done.push,
        }
        lines = [] if done.plan.refused and not done.plan.changes else _report(batch, done, dry_run)
        finish(done.plan, written=not dry_run, as_json=as_json, lines=lines, fields=fields)


def _report(batch: Batch, done: Captured, dry_run: bool) -> list[str]:
    new, changed = Counter(done.outcome.created.values()), Counter(done.outcome.updated.values())
    proposed = [f"    • {proposal.id} {proposal.text}" for proposal in done.outcome.proposed]
    return [
        f"📝 Learnings {'to save' if dry_run else 'saved'} (mode: {'manual' if batch.transcripts is None else 'hook'})",
        f"  Markers processed: {len(batch.learnings)} across {batch.transcripts or 0} transcripts",
        f"  Journal: {done.outcome.journalled} new ({', '.join(done.journals) or 'no file changed'})",
        f"  Wiki: {changed['wiki']} pages updated, {new['wiki']} new pages",
        f"  Agent children: {changed['child'] + new['child']} updated",
        f"  Skill learnings: {changed['skill-learning'] + new['skill-learning']} updated",
        "  Structural changes, deferred to `learnsite review`:",
        *(proposed or ["    • (none)"]),
        f"  State file: {done.state}",
        f"  Push: {done.push}",
        *(f"  {warning}" for warning in done.outcome.warnings),
    ]
