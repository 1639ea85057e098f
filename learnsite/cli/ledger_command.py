from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import (
    dry_run_option,
    json_option,
    print_json,
    print_problems,
    project,
    say,
)

if TYPE_CHECKING:
    from learnsite.systems.ledger.commands import Ledger

_FIELDS = """
    ts_utc session_id role event_type text reason_summary context_track classification_basis feedback_tag
    checkpoint_type checkpoint_ref checkpoint_range delta_link_id leakage_audit_result outcome_tag lane_id
"""
folder_option = click.option(
    "--dir", "folder", metavar="PATH", help="The ledger's folder. [default: .learning-ledger]"
)


@click.group()
def command() -> None:
    """Log, maintain, query and audit the learning ledger."""


def _open(folder: str | None) -> Ledger:
    from learnsite.systems.ledger.commands import Ledger

    return Ledger(project().options, folder)


def _field_options(function: Callable[..., None]) -> Callable[..., None]:
    for name in reversed(_FIELDS.split()):
        function = click.option(f"--{name.replace('_', '-')}")(function)
    return click.option("--turn-id", type=int)(function)


def _standard_input() -> Iterator[tuple[str, Any]]:
    from learnsite.systems.inputs import parse

    for number, line in enumerate(sys.stdin.buffer, 1):
        if line.strip():
            yield f"line {number}", parse(line, f"line {number}")


@command.command()
@_field_options
@folder_option
@dry_run_option
@json_option
def log(folder: str | None, dry_run: bool, as_json: bool, **fields: str | int | None) -> None:
    """Log one event from flags, or with none, many as JSON lines on standard input."""
    event = {name: value for name, value in fields.items() if value is not None}
    ledger = _open(folder)
    logged = ledger.log([("the event", event)] if event else _standard_input(), write=not dry_run)
    if as_json:
        print_json(
            {
                "written": not dry_run,
                "logged": logged,
                "problems": list(map(asdict, ledger.problems)),
            }
        )
    for path, number in () if as_json else logged.items():
        say(f"{'Would log' if dry_run else 'Logged'} {number} in {path}")
    if not as_json:
        print_problems(ledger.problems, err=True)


@command.command()
@click.option("--now", metavar="TIME", help="Act as if it were this time.")
@click.option(
    "--keep-raw-days", type=int, metavar="N", help="Keep raw days this long, for the next 30 days."
)
@click.option("--reason", help="Why the raw days are needed for longer.")
@folder_option
@dry_run_option
@json_option
def maintain(
    now: str | None,
    keep_raw_days: int | None,
    reason: str | None,
    folder: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Compress past days, build aggregates and snapshots, then prune."""
    ledger = _open(folder)
    done = ledger.maintain(now, keep_raw_days, reason, write=not dry_run)
    if as_json:
        print_json(
            {
                "written": not dry_run,
                "wrote": done.written,
                "pruned": done.pruned,
                "problems": list(map(asdict, ledger.problems)),
            }
        )
        return
    verbs = ("Would write", "Would prune") if dry_run else ("Wrote", "Pruned")
    lines = [
        f"{verb} {path}"
        for verb, paths in zip(verbs, (done.written, done.pruned), strict=True)
        for path in paths
    ]
    say("\n".join(lines) or "Nothing to change.")
    print_problems(ledger.problems, err=True)


@command.command()
@click.option("--since", metavar="TIME")
@click.option("--until", metavar="TIME", help="A day alone includes that day.")
@click.option("--track", "tracks", multiple=True, type=click.Choice(["execution", "reflection"]))
@click.option("--type", "types", multiple=True, metavar="TYPE")
@click.option("--checkpoint", metavar="A..B", help="Events that name a commit in this range.")
@folder_option
@json_option
def query(folder: str | None, as_json: bool, **filters: Any) -> None:
    """Print events from all tiers, oldest first."""
    ledger = _open(folder)
    events, notes = ledger.query(**filters)
    if as_json:  # streamed, since a day may hold more than fits in memory
        sys.stdout.write('{"version": 1, "events": [')
        sys.stdout.writelines(f"{',' * bool(index)}\n{event}" for index, event in enumerate(events))
        click.echo(f'\n], "notes": {json.dumps(notes)}}}')
    else:
        for event in map(json.loads, events):
            keys = ("ts_utc", "context_track", "event_type", "reason_summary", "outcome_tag")
            say("  ".join(" ".join(str(event[key]).split()) for key in keys if event.get(key)))
        for note in notes:
            say(f"Summary: {note}")
    print_problems(ledger.problems, err=True)


@command.command()
@folder_option
@json_option
def audit(folder: str | None, as_json: bool) -> None:
    """Check storage, and that reflections are linked and hold no raw text. Exits 1 on a failure."""
    problems = _open(folder).audit()
    failures = sum(problem.severity != "info" for problem in problems)
    if as_json:
        print_json({"problems": list(map(asdict, problems))})
    else:
        print_problems(problems)
        say(f"{failures} failed." if failures else "The audit passed.")
    if failures:
        sys.exit(FOUND)
