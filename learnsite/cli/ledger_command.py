"""`learnsite ledger`, with the subcommands `query`, `log`, `maintain` and `audit`."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli import FOUND
from learnsite.cli.help import Group, example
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

# An event's string fields. Each becomes an option of `ledger log`, with this help.
_TEXT_FIELDS = {
    "session_id": "The session's id. Required.",
    "role": "Who acted: user, assistant or worker. Required.",
    "event_type": "One of prompt, response, feedback, decision, checkpoint, commit, test, "
    "authorization, gate, evidence, retry, cancellation, side_effect or exception. Required.",
    "text": "What was said or done. It is never published. Required.",
    "reason_summary": "Why it matters. Required.",
    "context_track": "execution (what was done) or reflection (what was concluded). Required.",
    "ts_utc": "When, in ISO 8601. By default, now.",
    "classification_basis": "Why it is on that track.",
    "feedback_tag": "For feedback: approve, correct, interrupt, revert, redirect or praise.",
    "checkpoint_type": "The point that the work reached: commit, test, plan or release.",
    "checkpoint_ref": "The id of that commit, test run or step.",
    "checkpoint_range": "The commits that it covers, as A..B.",
    "delta_link_id": "For a reflection: the event or checkpoint that it came from.",
    "leakage_audit_result": "Whether a reflection is free of raw text and secrets: "
    "pass, fail, needs_review or not_applicable.",
    "outcome_tag": "How it ended: accepted, reworked, reverted, blocked or deferred.",
    "lane_id": "Which of several parallel workers it came from.",
}
_PRINTED_FIELDS = ("ts_utc", "context_track", "event_type", "reason_summary", "outcome_tag")

folder_option = click.option(
    "--dir", "folder", metavar="PATH", help="The folder, if not `.learning-ledger`."
)


@click.group(cls=Group)
def command() -> None:
    """Keep a log of what agents did and concluded (learning ledger).

    The learning ledger is a skill that logs events, such as prompts, decisions and test runs, in
    `.learning-ledger/`. Each event has a track: execution (what was done) or reflection (what was
    concluded).
    """


def _open(folder: str | None) -> Ledger:
    from learnsite.systems.ledger.commands import Ledger

    return Ledger(project().options, folder)


def _field_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add an option for each field of an event."""
    turn_option = click.option("--turn-id", type=int, metavar="N", help="Its turn in the session.")
    function = turn_option(function)
    for name, meaning in reversed(_TEXT_FIELDS.items()):
        function = click.option(f"--{name.replace('_', '-')}", help=meaning)(function)
    return function


def _events_from_stdin() -> Iterator[tuple[str, Any]]:
    """Yield a label for errors, such as "line 3", and the JSON value of each non-blank line."""
    from learnsite.systems.json_input import parse

    for number, line in enumerate(sys.stdin.buffer, 1):
        if line.strip():
            yield f"line {number}", parse(line, f"line {number}")


@command.command()
@click.option("--since", metavar="TIME", help="Only from this day or time on, in ISO 8601.")
@click.option("--until", metavar="TIME", help="Only up to this time, or to the end of this day.")
@click.option(
    "--track",
    "tracks",
    multiple=True,
    type=click.Choice(["execution", "reflection"]),
    metavar="TRACK",
    help="Only execution (what was done) or reflection (what was concluded).",
)
@click.option(
    "--type",
    "types",
    multiple=True,
    metavar="TYPE",
    help="Only this type of event, such as decision; can be repeated.",
)
@click.option("--checkpoint", metavar="A..B", help="Only events that name a commit in this range.")
@folder_option
@json_option
@example("List the decisions:", "ledger query --type decision")
@example(
    "See what was concluded since a day:", "ledger query --since 2026-12-01 --track reflection"
)
def query(folder: str | None, as_json: bool, **filters: Any) -> None:
    """Print events, oldest first.

    It reads both recent and archived days, and says which days have only a summary left.
    """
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


@command.command()
@_field_options
@folder_option
@dry_run_option
@json_option
@example(
    "Log a decision:",
    "ledger log --session-id s-41 --role assistant",
    "--event-type decision --context-track execution",
    '--text "Froze the clock." --reason-summary "Flaky test"',
)
@example("Log many events:", "ledger log < events.ndjson")
def log(folder: str | None, dry_run: bool, as_json: bool, **fields: str | int | None) -> None:
    """Add events to the ledger.

    The options describe one event. Without them, it reads events from standard input, one JSON
    object per line, and logs all or none. Credentials in known formats are masked.
    """
    event = {name: value for name, value in fields.items() if value is not None}
    ledger = _open(folder)
    logged = ledger.log(
        [("the event", event)] if event else _events_from_stdin(), write=not dry_run
    )
    if as_json:
        problems = list(map(asdict, ledger.problems))
        print_json({"written": not dry_run, "logged": logged, "problems": problems})
        return
    verb = "Would log" if dry_run else "Logged"
    for path, number in logged.items():
        say(f"{verb} {number} in {path}")
    print_problems(ledger.problems, err=True)


@command.command()
@click.option("--now", metavar="TIME", help="Act as if it were this time, in ISO 8601.")
@click.option(
    "--keep-raw-days",
    type=int,
    metavar="N",
    help="For the next 30 days, keep each day's uncompressed file this long. Needs `--reason`.",
)
@click.option("--reason", help="Why those files are needed for longer.")
@folder_option
@dry_run_option
@json_option
@example("See what it would write and delete:", "ledger maintain --dry-run")
@example("Do it:", "ledger maintain")
def maintain(
    now: str | None,
    keep_raw_days: int | None,
    reason: str | None,
    folder: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Compress past days, summarise weeks, and delete expired files.

    A day's raw file is kept for 7 days, and its compressed file for 35. The newest four weeks keep
    a summary with events, and every week keeps its counts. A file is deleted only after its
    replacement is read back.
    """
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
@example("Audit the ledger:", "ledger audit")
def audit(folder: str | None, as_json: bool) -> None:
    """Check the ledger against its rules.

    Events must be stored inside the project. A reflection must name the event that it came from,
    and must not contain its text or a credential. Exits 1 on a failure.
    """
    problems = _open(folder).audit()
    failures = [problem for problem in problems if problem.severity != "info"]
    if as_json:
        print_json({"problems": list(map(asdict, problems))})
    else:
        print_problems(problems)
        say(f"{len(failures)} failed." if failures else "The audit passed.")
    if failures:
        sys.exit(FOUND)
