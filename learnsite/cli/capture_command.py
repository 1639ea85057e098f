"""`learnsite capture`: record what agents have learned."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import dry_run_option, json_option, print_json, project, report_plan

if TYPE_CHECKING:
    from learnsite.systems.atl.commands import Batch, Captured


@click.command(cls=Command)
@click.option(
    "--transcripts",
    metavar="A,B",
    help="Read these transcript files. By default, the project's new ones.",
)
@click.option(
    "--from",
    "given",
    type=click.File("rb"),
    metavar="FILE",
    help="Read a JSON list of lessons instead of transcripts; `-` for standard input. "
    "Each has a `body`, and may have a `topic`, `kind`, `agent` or `skill`.",
)
@click.option(
    "--pending",
    is_flag=True,
    help="Only print the unrecorded markers, in the format of `--from`.",
)
@click.option(
    "--agent",
    default="main",
    show_default=True,
    metavar="NAME",
    help="The agent to use for a lesson that names none.",
)
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The file that tracks recorded markers. By default, atl's own.",
)
@click.option("--push", is_flag=True, help="Commit the files written, and push.")
@dry_run_option
@json_option
@example("Record the new markers:", "capture")
@example("Record lessons from a file:", "capture --from lessons.json")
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
    """Save the lessons that agents flagged in their replies (atl).

    atl is a set of agents and skills that keeps a journal and a wiki in `.atl/`. An agent flags a
    lesson with a marker: a `<!-- learning: ... -->` comment in its reply. This command finds the
    new markers in Claude Code's transcripts.

    Each lesson goes into the journal. Depending on its fields, it also goes into the wiki, a
    skill's learnings, or an agent's `children/` folder.
    """
    from learnsite.systems.atl import commands

    if given and (transcripts or pending):
        raise click.UsageError("--from goes with neither --transcripts nor --pending.")
    options = project().options
    if given:
        batch = commands.handed_in(options, given.read(), "--from", state)
    else:
        batch = commands.pending(options, _split_paths(transcripts), state)
    if pending:
        _print_pending(batch, as_json)
        return
    done = commands.capture(options, batch, agent, write=not dry_run, push=push)
    wrote_nothing = done.plan.refused and not done.plan.changes
    lines = [] if wrote_nothing else _report_lines(batch, done, dry_run)
    report_plan(
        done.plan, written=not dry_run, as_json=as_json, lines=lines, fields=_json_fields(done)
    )


def _split_paths(typed: str | None) -> list[Path] | None:
    if not typed:
        return None
    names = (name.strip() for name in typed.split(","))
    return [Path(name).expanduser() for name in names if name]


def _print_pending(batch: Batch, as_json: bool) -> None:
    if as_json:
        print_json({"learnings": batch.learnings})
    else:
        click.echo(json.dumps(batch.learnings, indent=2))


def _json_fields(done: Captured) -> dict[str, object]:
    """Return the fields that `capture` adds to the JSON report."""
    proposals = [{"id": proposal.id, "text": proposal.text} for proposal in done.outcome.proposed]
    return {
        "journalled": done.outcome.journalled,
        "proposals": proposals,
        "warnings": done.outcome.warnings,
        "push": done.push,
    }


def _report_lines(batch: Batch, done: Captured, dry_run: bool) -> list[str]:
    """Return the lines of the text report."""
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
