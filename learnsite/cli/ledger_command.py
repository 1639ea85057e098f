"""`learnsite ledger`: its subcommands log, maintain, query and audit."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator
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
from learnsite.errors import UsageError

if TYPE_CHECKING:
    from learnsite.systems.ledger.commands import Ledger

# The fields of an event that are texts. Each has a flag.
_TEXT_FIELDS = (
    "ts_utc",
    "session_id",
    "role",
    "event_type",
    "text",
    "reason_summary",
    "context_track",
    "classification_basis",
    "feedback_tag",
    "checkpoint_type",
    "checkpoint_ref",
    "checkpoint_range",
    "delta_link_id",
    "leakage_audit_result",
    "outcome_tag",
    "lane_id",
)
_PRINTED_FIELDS = ("ts_utc", "context_track", "event_type", "reason_summary", "outcome_tag")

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
    for name in reversed(_TEXT_FIELDS):
        function = click.option(f"--{name.replace('_', '-')}")(function)
    return click.option("--turn-id", type=int)(function)


def _standard_input() -> Iterator[tuple[str, Any]]:
    """Yield the value of each line, after the words for where it was given."""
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
        problems = list(map(asdict, ledger.problems))
        print_json({"written": not dry_run, "logged": logged, "problems": problems})
        return
    verb = "Would log" if dry_run else "Logged"
    for path, number in logged.items():
        say(f"{verb} {number} in {path}")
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
    from learnsite.systems.ledger.commands import BadExtension

    ledger = _open(folder)
    try:
        done = ledger.maintain(now, keep_raw_days, reason, write=not dry_run)
    except BadExtension as error:
        days = f"{error.shortest} to {error.longest}"
        message = f"--keep-raw-days takes {days}, and goes together with --reason."
        raise UsageError(message) from None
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
    wrote = "Would write" if dry_run else "Wrote"
    pruned = "Would prune" if dry_run else "Pruned"
    lines = [f"{wrote} {path}" for path in done.written]
    lines += [f"{pruned} {path}" for path in done.pruned]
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
    if as_json:
        _stream_json(events, notes)
    else:
        for event in map(json.loads, events):
            values = (str(event[key]) for key in _PRINTED_FIELDS if event.get(key))
            say("  ".join(" ".join(value.split()) for value in values))
        for note in notes:
            say(f"Summary: {note}")
    print_problems(ledger.problems, err=True)


def _stream_json(events: Iterable[str], notes: list[str]) -> None:
    """Print the report one event at a time, since a day may hold more than fits in memory."""
    sys.stdout.write('{"version": 1, "events": [')
    separator = ""
    for event in events:
        sys.stdout.write(f"{separator}\n{event}")
        separator = ","
    click.echo(f'\n], "notes": {json.dumps(notes)}}}')


@command.command()
@folder_option
@json_option
def audit(folder: str | None, as_json: bool) -> None:
    """Check storage, and that reflections are linked and hold no raw text. Exits 1 on a failure."""
    problems = _open(folder).audit()
    failures = [problem for problem in problems if problem.severity != "info"]
    if as_json:
        print_json({"problems": list(map(asdict, problems))})
    else:
        print_problems(problems)
        say(f"{len(failures)} failed." if failures else "The audit passed.")
    if failures:
        sys.exit(FOUND)
