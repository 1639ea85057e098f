"""`learnsite capture`: record what agents have learned."""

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
    from learnsite.systems.atl import commands

    if given and (transcripts or pending):
        raise click.UsageError("--from goes with neither --transcripts nor --pending.")
    options = project().options
    if given:
        batch = commands.handed_in(options, given.read(), "--from", state)
    else:
        batch = commands.pending(options, _paths(transcripts), state)
    if pending:
        _print_pending(batch, as_json)
        return
    done = commands.capture(options, batch, agent, write=not dry_run, push=push)
    wrote_nothing = done.plan.refused and not done.plan.changes
    lines = [] if wrote_nothing else _report(batch, done, dry_run)
    finish(done.plan, written=not dry_run, as_json=as_json, lines=lines, fields=_fields(done))


def _paths(typed: str | None) -> list[Path] | None:
    if not typed:
        return None
    names = (name.strip() for name in typed.split(","))
    return [Path(name).expanduser() for name in names if name]


def _print_pending(batch: Batch, as_json: bool) -> None:
    if as_json:
        print_json({"learnings": batch.learnings})
    else:
        click.echo(json.dumps(batch.learnings, indent=2))


def _fields(done: Captured) -> dict[str, object]:
    """Return what the JSON report says besides the changes."""
    proposals = [{"id": proposal.id, "text": proposal.text} for proposal in done.outcome.proposed]
    return {
        "journalled": done.outcome.journalled,
        "proposals": proposals,
        "warnings": done.outcome.warnings,
        "push": done.push,
    }


def _report(batch: Batch, done: Captured, dry_run: bool) -> list[str]:
    """Return the lines of the report for people."""
    created = Counter(done.outcome.created.values())
    updated = Counter(done.outcome.updated.values())
    written = created + updated
    saved = "to save" if dry_run else "saved"
    mode = "manual" if batch.origin else "hook"
    journals = ", ".join(done.journals) or "no file changed"
    proposed = [f"    • {proposal.id} {proposal.text}" for proposal in done.outcome.proposed]
    lines = [
        f"📝 Learnings {saved} (mode: {mode})",
        f"  Markers processed: {len(batch.learnings)} across {batch.transcripts} transcripts",
        f"  Journal: {done.outcome.journalled} new ({journals})",
        f"  Wiki: {updated['wiki']} pages updated, {created['wiki']} new pages",
        f"  Agent children: {written['child']} updated",
        f"  Skill learnings: {written['skill-learning']} updated",
        "  Structural changes, deferred to `learnsite review`:",
        *(proposed or ["    • (none)"]),
        f"  State file: {done.state}",
        f"  Push: {done.push}",
    ]
    return lines + [f"  {warning}" for warning in done.outcome.warnings]
